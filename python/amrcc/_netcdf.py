"""Gridded data from other programs, and for them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._field import Field
from ._mesh import Mesh
from ._values import Number, refusal

_INDEX = Number(np.uint64, "an index")


def read(field: Field, file: check.PathLike, variable: str, *, record: int | None = None,
         missing: float | None = None) -> None:
    """Interpolates a variable of a NetCDF or HDF5 file to the points of the field, by the file's own coordinates.

    `record` chooses one of several times, and `missing` is the value of the points at which the file has none.
    """
    if not isinstance(field, Field) or field.components != 1:
        raise refusal("read: 'field'", "a Field of one component", field)
    _core.read(field._handle, check.path(file, "read: 'file'"), check.text(variable, "read: 'variable'"),
               check.optional(check.integer, record, "read: 'record'"),
               check.optional(check.real, missing, "read: 'missing'"))


class GriddedVariable(check.NotCopied):
    """A variable with that many axes on the file's own grid. It needs no mesh."""

    class Axis(NamedTuple):
        """Its positions rise. Depths were negated if `positive` is "down"."""

        name: str
        units: str
        positive: str
        positions: NDArray[np.float64]

    def __init__(self, file: check.PathLike, name: str, axes: int) -> None:
        self._handle = _core.GriddedVariable(check.path(file, "GriddedVariable: 'file'"),
                                             check.text(name, "GriddedVariable: 'name'"),
                                             check.integer(axes, "GriddedVariable: 'axes'"))

    @staticmethod
    def names_in(file: check.PathLike, axes: int) -> list[str]:
        """The names of the variables that have at least so many dimensions."""
        return _core.GriddedVariable.names_in(check.path(file, "names_in: 'file'"),
                                              check.integer(axes, "names_in: 'axes'"))

    def axes(self) -> list["GriddedVariable.Axis"]:
        """They come in the order x, y, z."""
        return [
            self.Axis(name.decode(errors="replace"), units.decode(errors="replace"), positive.decode(errors="replace"),
                      np.frombuffer(positions)) for name, units, positive, positions in self._handle.axes()]

    def attribute(self, name: str) -> str:
        """The text of an attribute, which is empty if there is none."""
        return self._handle.attribute(check.text(name, "attribute: 'name'")).decode(errors="replace")

    def read(self, first: Sequence[int], count: Sequence[int]) -> NDArray[np.float64]:
        """A box of points as [z, y, x], with NaN for no value. Both arguments are in the order x, y, z."""
        axes = len(self._handle.axes())
        lengths = check.entries(_INDEX, count, "read: 'count'", axes)
        values = self._handle.read((*check.entries(_INDEX, first, "read: 'first'", axes), 0, 0)[:3],
                                   (*lengths, 1, 1)[:3])
        return np.frombuffer(values).reshape(lengths[::-1])


class NetcdfVariable(NamedTuple):
    """A field of single numbers, with the attributes that the CF conventions give it. Empty ones are left out."""

    field: Field
    units: str = ""
    standard_name: str = ""
    long_name: str = ""


class NetcdfSeries(check.NotCopied):
    """A NetCDF-4 file that holds fields on the uniform grid of `level`, and grows by one time at each `write`."""

    def __init__(self, mesh: Mesh, file: check.PathLike, *, level: int | None = None, title: str = "",
                 geographic: bool = False, time_units: str = "seconds since 2000-01-01 00:00:00",
                 overwrite: bool = False) -> None:
        self._handle = _core.NetcdfSeries(
            check.instance(Mesh, mesh, "NetcdfSeries: 'mesh'")._handle, check.path(file, "NetcdfSeries: 'file'"), {
                "level": check.optional(check.integer, level, "NetcdfSeries: 'level'"),
                "title": check.text(title, "NetcdfSeries: 'title'"),
                "geographic": check.flag(geographic, "NetcdfSeries: 'geographic'"),
                "time_units": check.text(time_units, "NetcdfSeries: 'time_units'"),
                "overwrite": check.flag(overwrite, "NetcdfSeries: 'overwrite'")})

    def write(self, time: float, variables: Sequence[NetcdfVariable | Field]) -> None:
        """Every call lists the same variables. Each has the name of its field."""
        rows = []
        for at, given in enumerate(check.listed(variables, "write: 'variables'")):
            what = f"write: 'variables'[{at}]"
            field, *attributes = check.instance(NetcdfVariable,
                                                NetcdfVariable(given) if isinstance(given, Field) else given, what)
            rows.append((check.instance(Field, field, what)._handle, *(check.text(each, what) for each in attributes)))
        self._handle.write(check.real(time, "write: 'time'"), rows)
