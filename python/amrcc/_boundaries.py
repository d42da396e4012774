"""Boundary conditions, constant or from a function."""

from typing import overload

import numpy as np

from . import _arguments as check
from . import _core
from ._enumerations import Side
from ._field import Boundary, Field
from ._values import Number

_WHOLE = Number(np.int64)


class WallOf(check.NotCopied):
    """Names the condition that an [[amr::boundary]] function sets, as the first argument of its launch."""

    __slots__ = ("_handle", "_field", "_component")

    def __init__(self, who: str, field: Field, axis: object, side: object, component: object) -> None:
        if field._kind.is_lent:
            raise _core.Error(f"{who}: the boundary conditions of a solver's own field cannot be set")
        self._field = field
        self._component = check.optional(check.integer, component, f"{who}: 'component'")
        self._handle = _core.Wall(field._handle, check.integer(axis, f"{who}: 'axis'"),
                                  check.choice(Side, side, f"{who}: 'side'"), who == "dirichlet", self._component)

    def __repr__(self) -> str:
        return f"<boundary of {'' if self._component is None else 'one component of '}{self._field!r}>"


def _condition(who: str, name: str, first: object, axis: object, side: object, component: object) -> Boundary | WallOf:
    if isinstance(first, Field) or any(each is not None for each in (axis, side, component)):
        return WallOf(who, check.instance(Field, first, f"{who}: 'field'"), axis, side, component)
    if isinstance(first, (int, np.integer)) and abs(int(first)) < 1 << 63:
        return Boundary(who == "dirichlet", int(_WHOLE.convert(first, f"{who}: '{name}'")))
    return Boundary(who == "dirichlet", check.real(first, f"{who}: '{name}'"))


@overload
def dirichlet(value: float) -> Boundary: ...
@overload
def dirichlet(value: Field, axis: int, side: Side | str, component: int | None = None) -> WallOf: ...


def dirichlet(value: float | Field, axis: int | None = None, side: Side | str | None = None,
              component: int | None = None) -> Boundary | WallOf:
    """With a number, the condition for `set_boundary` that the field equals it on the boundary.

    With a field, an axis and a side, the first argument of a boundary function that gives those values.
    """
    return _condition("dirichlet", "value", value, axis, side, component)


@overload
def neumann(gradient: float) -> Boundary: ...
@overload
def neumann(gradient: Field, axis: int, side: Side | str, component: int | None = None) -> WallOf: ...


def neumann(gradient: float | Field, axis: int | None = None, side: Side | str | None = None,
            component: int | None = None) -> Boundary | WallOf:
    """With a number, the condition for `set_boundary` that the derivative along the axis equals it, on either side.

    With a field, an axis and a side, the first argument of a boundary function that gives those derivatives.
    """
    return _condition("neumann", "gradient", gradient, axis, side, component)
