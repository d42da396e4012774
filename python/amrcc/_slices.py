"""Planes, lines and profiles of a field, as numbers, tables and pictures."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from . import _core
from ._enumerations import Palette
from ._field import Field
from ._values import DOUBLE, INT, Number, Raw

_BYTE = Number(np.uint8, "a byte")


class Slice(check.NotCopied):
    """Values on a line or a plane. `values` is indexed by the second axis, the first, and then the component."""

    class Axis(NamedTuple):
        """`number` is that of the axis in the mesh."""

        number: int
        lower: float
        upper: float
        positions: NDArray[np.float64]

    def __init__(self, handle: _core.Slice, field: Field) -> None:
        self._handle = handle
        self.name = field.name()
        self.components = field.components
        self.axes = tuple(self.Axis(number, lower, upper, np.frombuffer(positions))
                          for number, lower, upper, positions in handle.axes())
        self._shape = (*(len(axis.positions) for axis in self.axes[::-1]), *field._kind.element.shape)
        self.values: NDArray[np.float64] = np.frombuffer(handle.take_values()).reshape(self._shape)

    def _contents(self, who: str) -> tuple[str, Raw]:
        return (check.text(self.name, f"{who}: the slice's 'name'"),
                DOUBLE.encode(self.values, f"{who}: the slice's 'values'", self._shape))


def slice(field: Field, axis: int | None = None, position: float | None = None, level: int | None = None) -> Slice:
    """The plane, or in 2D the line, that crosses `axis` at `position`, or else the whole of a 2D field.

    `level` is by default the finest that has blocks. As in C++, `slice(field, level)` is a whole 2D field too.
    """
    check.instance(Field, field, "slice: 'field'")
    if position is None and field.mesh.dimensions == 2 and (axis is None or level is None):
        cut, level = None, level if axis is None else axis
    else:
        cut = check.integer(axis, "slice: 'axis'"), check.real(position, "slice: 'position'")
    return Slice(_core.slice(field._handle, cut, check.optional(check.integer, level, "slice: 'level'")), field)


def plane_averages(field: Field, axis: int, positions: ArrayLike) -> Slice:
    """The mean over the plane that crosses `axis` at each position."""
    return Slice(_core.plane_averages(check.instance(Field, field, "plane_averages: 'field'")._handle,
                                      check.integer(axis, "plane_averages: 'axis'"),
                                      DOUBLE.encode(positions, "plane_averages: 'positions'", (None,))), field)


def write_csv(file: check.PathLike, slice: Slice, *, overwrite: bool = False) -> None:
    """Writes a row for each point, with its coordinates and then its components."""
    check.instance(Slice, slice,
                   "write_csv: 'slice'")._handle.write_csv(check.path(file, "write_csv: 'file'"),
                                                           *slice._contents("write_csv"),
                                                           check.flag(overwrite, "write_csv: 'overwrite'"))


class Mark:
    """A labelled point on a picture, at a position along the slice's two axes."""

    class Symbol(enum.IntEnum):
        """Its shape."""

        triangle = 0
        star = 1

    def __init__(self, position: ArrayLike, label: str = "", symbol: Symbol | str = Symbol.triangle) -> None:
        self.position = check.entries(DOUBLE, position, "Mark: 'position'", 2)
        self.label = check.text(label, "Mark: 'label'")
        self.symbol = check.choice(Mark.Symbol, symbol, "Mark: 'symbol'")


def write_png(file: check.PathLike, slice: Slice, *, pixels: int = 800, component: int = 0,
              range: tuple[float, float] | None = None, outline_blocks: bool = True,
              arrows: tuple[int, int] | None = None, nan_colour: tuple[int, int, int] = (255, 0, 255),
              transposed: bool = False, overwrite: bool = False, title: str = "", time: float | None = None,
              time_unit: str = "", length_unit: str = "", value_unit: str = "", arrow_unit: str = "",
              marks: Sequence[Mark] = (), value_name: str = "", first_axis_name: str = "", second_axis_name: str = "",
              palette: Palette | str = Palette.blue) -> None:
    """Draws a plane as C++ does, with axes, a title and a colour bar. It needs no Matplotlib."""
    def what(name: str) -> str:
        return f"write_png: '{name}'"

    texts = dict(title=title, time_unit=time_unit, length_unit=length_unit, value_unit=value_unit,
                 arrow_unit=arrow_unit, value_name=value_name, first_axis_name=first_axis_name,
                 second_axis_name=second_axis_name)
    flags = dict(outline_blocks=outline_blocks, transposed=transposed, overwrite=overwrite)
    options: dict[str, object] = {
        **{name: check.text(value, what(name)) for name, value in texts.items()},
        **{name: check.flag(value, what(name)) for name, value in flags.items()},
        "pixels": check.integer(pixels, what("pixels")),
        "component": check.integer(component, what("component")),
        "range": None if range is None else check.entries(DOUBLE, range, what("range"), 2),
        "arrows": None if arrows is None else check.entries(INT, arrows, what("arrows"), 2),
        "nan_colour": check.entries(_BYTE, nan_colour, what("nan_colour"), 3),
        "time": check.optional(check.real, time, what("time")),
        "marks": [(mark.position, mark.label, mark.symbol) for mark in check.instances(Mark, marks, what("marks"))],
        "palette": check.choice(Palette, palette, what("palette")),
    }
    check.instance(Slice, slice, what("slice"))
    slice._handle.write_png(check.path(file, what("file")), *slice._contents("write_png"), options)
