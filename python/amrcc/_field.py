"""Fields."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as check
from . import _core
from ._enumerations import Centring, Side, Transfer
from ._mesh import Mesh, Region
from ._values import DOUBLE, Array, Number, ValueType, refusal, shape_of

if TYPE_CHECKING:
    from ._functions import Function

_MOST_COMPONENTS = 1 << 20


def element_type(dtype: DTypeLike, components: int, who: str) -> ValueType:
    """What a field holds at one point."""
    try:
        number = np.dtype(dtype).newbyteorder("=")
    except (TypeError, ValueError):
        number = np.dtype(object)
    if number not in (np.float32, np.float64, np.int32, np.int64):
        raise refusal(f"{who}: 'dtype'", "float32, float64, int32 or int64", dtype)
    if not 1 <= check.integer(components, f"{who}: 'components'") <= _MOST_COMPONENTS:
        raise ValueError(f"{who}: 'components' is {components}, but must be from 1 to {_MOST_COMPONENTS}")
    scalar = Number(number.name)
    return scalar if components == 1 else Array(scalar, int(components), f"{components} x {scalar.name}")


def core_element(element: ValueType) -> _core.Element:
    return _core.Element(element.dtype.kind == "i", element.dtype.itemsize, element.bytes // element.dtype.itemsize)


@dataclass(frozen=True)
class Boundary:
    """A constant boundary condition, as `dirichlet(value)` and `neumann(gradient)` return it."""

    is_dirichlet: bool
    value: int | float


@dataclass(frozen=True)
class FieldOptions:
    """What a field was made with."""

    centring: Centring
    transfer: Transfer
    prolong: "Function | None"
    restrict: "Function | None"


@dataclass(frozen=True)
class _Kind:
    """What a field shares with those that are made like it."""

    mesh: Mesh
    element: ValueType
    options: FieldOptions
    is_lent: bool = field(default=False, compare=False)


class Field(check.NotCopied):
    """Holds a value at each point of a mesh, on all levels. It starts at zero, and follows every regrid.

    `dtype` is float64 by default, or else float32, int32 or int64. With several `components` it is a field of
    std::array. `prolong` and `restrict` are functions of a kernel file, in place of the built-in `transfer`.

    In place of the mesh, a `Region` confines the field, and another field gives one with the same type, options and
    present boundary conditions, but not its values.
    """

    __slots__ = ("_handle", "_kind", "__weakref__")

    def __init__(self, mesh: "Mesh | Region | Field", name: str, *, dtype: DTypeLike = None, components: int = 1,
                 centring: Centring | str = Centring.cell, transfer: Transfer | str = Transfer.high_order,
                 prolong: "Function | None" = None, restrict: "Function | None" = None) -> None:
        name = check.text(name, "Field: 'name'")
        element = element_type(dtype, components, "Field")
        options = FieldOptions(check.choice(Centring, centring, "Field: 'centring'"),
                               check.choice(Transfer, transfer, "Field: 'transfer'"), prolong, restrict)
        if isinstance(mesh, Field):
            defaults = FieldOptions(Centring.cell, Transfer.high_order, None, None)
            if dtype is not None or components != 1 or options != defaults:
                raise TypeError("Field: one that is made like another takes only a name. Make it from the mesh instead")
            self._kind: _Kind = _Kind(mesh.mesh, mesh._kind.element, mesh._kind.options)
            self._handle: _core.Field = mesh._handle.like(mesh.mesh._handle, name)
            return
        if not isinstance(mesh, (Mesh, Region)):
            raise refusal("Field: 'mesh'", "a Mesh, a Region or a Field", mesh)
        whole, region = (mesh._mesh, mesh._handle) if isinstance(mesh, Region) else (mesh, None)
        self._kind = _Kind(whole, element, options)
        self._handle = _core.Field(whole._handle, region, name, core_element(element), options.centring,
                                   options.transfer, self._transfer_code(prolong, "prolong"),
                                   self._transfer_code(restrict, "restrict"))

    def _transfer_code(self, function: "Function | None", kind: str) -> _core.Export | None:
        if function is None:
            return None
        if not hasattr(function, "_transfer_for"):
            raise refusal(f"Field: '{kind}'", f"an [[amr::{kind}]] function of a kernel file", function)
        return function._transfer_for(kind, self._kind.element,
                                      2 if self.mesh.options().layers else self.mesh.dimensions)

    def _lent(self, handle: _core.Field) -> "Field":
        """A field of a solver's that is like this one."""
        lent = object.__new__(Field)
        lent._handle, lent._kind = handle, _Kind(self.mesh, self._kind.element, self.options(), is_lent=True)
        return lent

    def __repr__(self) -> str:
        name = "of a solver" if self._kind.is_lent else repr(self.name())
        return f"<{self.mesh.dimensions}D Field {name} of {self._kind.element.name}>"

    @property
    def mesh(self) -> Mesh:
        """The mesh on which it lies."""
        return self._kind.mesh

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its numbers."""
        return self._kind.element.dtype

    @property
    def components(self) -> int:
        """How many numbers it has at a point."""
        return self._kind.element.bytes // self.dtype.itemsize

    def name(self) -> str:
        """The name that it has in messages and files."""
        return self._handle.name()

    def options(self) -> FieldOptions:
        """The options of the constructor."""
        return self._kind.options

    def set_boundary(self, axis: int, side: Side | str, boundary: Boundary, component: int | None = None) -> None:
        """Sets `dirichlet(value)` or `neumann(gradient)` on one side of the domain. The default is `neumann(0)`."""
        if not isinstance(boundary, Boundary):
            raise refusal("set_boundary: 'boundary'", "dirichlet(value) or neumann(gradient)", boundary)
        self._handle.set_boundary(check.integer(axis, "set_boundary: 'axis'"),
                                  check.choice(Side, side, "set_boundary: 'side'"), boundary.is_dirichlet,
                                  boundary.value, check.optional(check.integer, component, "set_boundary: 'component'"))

    def _points(self, level: int) -> tuple[int, ...]:
        periodic = self.mesh.options().periodic
        return tuple(cells + (self.options().centring.is_nodal_along(axis) and not periodic[axis])
                     for axis, cells in enumerate(self.mesh.cells(level)))[::-1]

    def to_array(self, level: int) -> NDArray[Any]:
        """A copy of the whole domain as a uniform grid at that level: [y, x] or [z, y, x], and then the component."""
        values = self._handle.to_array(check.integer(level, "to_array: 'level'"))
        return np.frombuffer(values, self.dtype).reshape(*self._points(level), *self._kind.element.shape)

    def from_array(self, values: ArrayLike, level: int) -> None:
        """Sets the field from an array with the shape of `to_array(level)`, which is interpolated to each block."""
        level = check.integer(level, "from_array: 'level'")
        named = getattr(values, "dims", ())
        axes = tuple("zyx"[-self.mesh.dimensions:])
        if set(axes) <= set(named):
            values = values.transpose(*axes, ...)  # type: ignore[union-attr]
        what = f"from_array of field {self.name()!r} at level {level}: 'values'"
        self._handle.from_array(self._kind.element.encode(values, what, self._points(level)), level)

    def at(self, position: ArrayLike) -> Any:
        """The value at a position (x, y) or (x, y, z), interpolated linearly. Rows of positions give an array."""
        axes = self.mesh.dimensions
        shape = shape_of(position, "at: 'position'")
        is_one = len(shape) < 2 and shape != (0,)
        values = self._handle.at(DOUBLE.encode(position, "at: 'position'", (axes,) if is_one else (None, axes)))
        element = self._kind.element
        return element.read_buffer(values) if is_one else np.frombuffer(values, self.dtype).reshape(-1, *element.shape)

    def plot(self, axis: int | None = None, position: float | None = None, *, level: int | None = None,
             component: int = 0, outline_blocks: bool = True, colorbar: bool = True, ax: Any = None,
             **style: Any) -> Any:
        """Draws the field with Matplotlib, with its blocks and a colour bar, and returns the Axes.

        It shows the plane or the line that crosses `axis` at `position`, which is the middle by default. Without an
        axis it shows the whole of a 2D field, or the middle z of a 3D one. `level` is the finest that has blocks and
        at most 2,048 cells along an axis. Other keywords, such as `cmap`, go to Matplotlib. All ranks call it together.
        """
        from ._plot import plot_field
        return plot_field(self, axis, position, level, component, outline_blocks, colorbar, ax, style)


def check_alike(first: Field, other: object, what: str) -> Field:
    """For what C++ ensures by the fields' types."""
    if not isinstance(other, Field) or other._kind.element.layout is not first._kind.element.layout or (
            other.mesh.dimensions != first.mesh.dimensions):
        raise refusal(what, f"a {first.mesh.dimensions}D Field of {first._kind.element.name}", other)
    return other


def swap(a: Field, b: Field) -> None:
    """Exchanges the values of two fields. Each keeps its name, its options and its boundary conditions."""
    if not (isinstance(a, Field) and isinstance(b, Field) and a._kind.element.layout is b._kind.element.layout):
        check_alike(check.instance(Field, a, "swap: 'a'"), b, "swap: 'b'")
    a._handle.swap(b._handle)


def keep_divergence(x: Field, y: Field, z: Field | None = None) -> None:
    """From now on these face fields are prolonged together, so that each fine cell has the divergence of its parent."""
    fields = [check.instance(Field, x, "keep_divergence: 'x'"), check_alike(x, y, "keep_divergence: 'y'")]
    if x.mesh.dimensions == 3:
        fields.append(check_alike(x, z, "keep_divergence: 'z'"))
    elif z is not None:
        raise refusal("keep_divergence: 'z'", "left out in 2D", z)
    _core.keep_divergence([each._handle for each in fields])
