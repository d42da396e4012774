"""Checks the arguments of the host interface. Each function's `what` names the parameter in an error."""

import enum
import os
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

import numpy as np

from ._values import BOOL, DOUBLE, INT, Number, refusal

T = TypeVar("T")
E = TypeVar("E", bound=enum.Enum)
PathLike = str | os.PathLike[str]

_SIZE = Number(np.uint64, "an unsigned integer")


def integer(value: object, what: str) -> int:
    return value if type(value) is int and abs(value) < 1 << 31 else int(INT.convert(value, what))


def size(value: object, what: str) -> int:
    return int(_SIZE.convert(value, what))


def real(value: object, what: str) -> float:
    return value if type(value) is float else float(DOUBLE.convert(value, what))


def flag(value: object, what: str) -> bool:
    return bool(BOOL.convert(value, what))


def entries(kind: Number, value: object, what: str, count: int | None) -> tuple[Any, ...]:
    return tuple(kind.convert(value, what, (count,)).tolist())


def optional(check: Callable[[Any, str], T], value: object, what: str) -> T | None:
    return None if value is None else check(value, what)


def instance(kind: type[T], value: object, what: str) -> T:
    if not isinstance(value, kind):
        raise refusal(what, f"a {kind.__name__}", value)
    return value


def listed(values: object, what: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise refusal(what, "a list", values)
    return list(values)


def instances(kind: type[T], values: object, what: str) -> list[T]:
    return [instance(kind, value, f"{what}[{at}]") for at, value in enumerate(listed(values, what))]


def text(value: object, what: str) -> str:
    try:
        return instance(str, value, what).encode().decode()
    except UnicodeError:
        raise ValueError(f"{what} is not valid Unicode: {value!r}") from None


def path(value: object, what: str) -> bytes:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise refusal(what, "a path", value)
    if b"\0" in os.fsencode(value):
        raise ValueError(f"{what} holds a null character: {value!r}")
    return os.fsencode(value)


def choice(kind: type[E], value: object, what: str) -> E:
    """An enumerator, or its name."""
    if isinstance(value, kind):
        return value
    if isinstance(value, str) and value in kind.__members__:
        return kind[value]
    raise refusal(what, f"a {kind.__name__}, or one of {', '.join(map(repr, kind.__members__))}", value)


def function(value: T, what: str) -> T:
    if not hasattr(value, "__call__"):
        raise refusal(what, "a function", value)
    return value


class NotCopied:
    """A copy of one of these would share its state with the original."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")
