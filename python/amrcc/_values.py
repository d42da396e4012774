"""Checks Python's values against C++ types, and lays them out as bytes."""

import enum
import hashlib
import reprlib
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Its last axis runs through the bytes of one value.
Raw = NDArray[np.uint8]
# None stands for any length.
Shape = tuple[int | None, ...]


def describe(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with the shape {value.shape}"
    return repr(value) if hasattr(value, "_handle") else reprlib.repr(value)


def refusal(what: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {wanted}, not {describe(value)}")


def _as_array(value: Any, what: str) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        raise ValueError(f"{what} has rows of different lengths") from None


def shape_of(value: object, what: str) -> tuple[int, ...]:
    return _as_array(value, what).shape


def check_shape(found: tuple[int, ...], shape: Shape, what: str) -> None:
    if len(found) != len(shape) or any(wanted not in (None, length) for length, wanted in zip(found, shape)):
        if not shape:
            raise TypeError(f"{what} must be one value, but has the shape {found}")
        raise ValueError(f"{what} must have the shape {str(shape).replace('None', 'n')}, but has {found}")


def raw_of(array: NDArray[Any]) -> Raw:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).reshape(*array.shape, array.itemsize)


def layout_of(*parts: object) -> str:
    """The same object for equal parts."""
    return sys.intern(hashlib.sha256(repr(parts).encode()).hexdigest())


class ValueType:
    """A type of which only the size is known, such as a union, and the base of all others. The core reads it."""

    def __init__(self, name: str, size: int, alignment: int) -> None:
        self.name = name
        self.bytes = size
        self.alignment = alignment
        self.layout = layout_of(name, size)
        self.dtype: np.dtype[Any] = np.dtype((np.void, size))  # of its entries, if it is an array
        self.shape: tuple[int, ...] = ()
        self.plain_dtype: np.dtype[Any] | None = None  # the same, if an array of that needs no check
        self.number = ("V", 0)  # the kind and the size of its entries, if those are plain numbers
        self.own_class: type | None = None  # whose instances hold a valid value in `_bytes`

    def encode(self, value: Any, what: str, shape: Shape = ()) -> Raw:
        """Lays out one value, or an array of that shape. `what` names it in an error."""
        if not shape:
            return self.encode_one(value, what)
        if isinstance(value, (str, bytes)) or not (isinstance(value, Sequence) or np.ndim(value) > 0):
            raise refusal(what, f"a sequence of {self.name}", value)
        check_shape((len(value),), shape[:1], what)
        rows = [self.encode(entry, f"{what}[{at}]", shape[1:]) for at, entry in enumerate(value)]
        return np.stack(rows) if rows else np.zeros((0, *(length or 0 for length in shape[1:]), self.bytes), np.uint8)

    def encode_one(self, value: Any, what: str) -> Raw:
        if not isinstance(value, (bytes, np.void)) or len(bytes(value)) != self.bytes:
            raise refusal(what, f"the {self.bytes} bytes of a {self.name}", value)
        return np.frombuffer(bytes(value), np.uint8)

    def read(self, raw: Raw) -> Any:
        """An array or a struct shares the memory."""
        return raw.tobytes()

    def read_buffer(self, buffer: bytearray) -> Any:
        return self.read(np.frombuffer(buffer, np.uint8))

    def register(self) -> None:
        """Lets its values be unpickled."""
        _loaded_types[self.name, self.layout] = self

    def pickled(self, raw: Raw) -> tuple[Any, ...]:
        return _unpickled, (self.name, self.layout, raw.tobytes())


_loaded_types: dict[tuple[str, str], ValueType] = {}


def _unpickled(name: str, layout: str, contents: bytes) -> Any:
    if (name, layout) not in _loaded_types:
        raise TypeError(f"a {name} can be unpickled only after amrcc.load() of a kernel file that has the same one")
    return _loaded_types[name, layout].read_buffer(bytearray(contents))


class Number(ValueType):
    def __init__(self, dtype: Any, name: str = "") -> None:
        dtype = np.dtype(dtype)
        super().__init__(name or dtype.name, dtype.itemsize, dtype.alignment)
        self.dtype = self.plain_dtype = dtype
        self.layout = layout_of(dtype.str)
        if dtype.kind != "c" and dtype.itemsize <= 8:
            self.number = (dtype.kind, dtype.itemsize)

    def convert(self, value: Any, what: str, shape: Shape = ()) -> NDArray[Any]:
        """Only reals are rounded. An array of bools counts as one of numbers, but a lone bool does not."""
        kinds = {"b": "b", "i": "iu", "u": "iu", "f": "iuf", "c": "iufc"}[self.dtype.kind] + ("b" if shape else "")
        wanted = {"b": "a bool", "f": "a real number", "c": "a number"}.get(self.dtype.kind, "an integer")
        if hasattr(value, "mask") and np.ma.is_masked(value):  # type: ignore[no-untyped-call]
            raise ValueError(f"{what} has masked entries. Give them a value with filled()")
        given = _as_array(value, what)
        is_huge = given.dtype == object and "i" in kinds and all(type(entry) is int for entry in given.flat)
        if given.dtype.kind not in kinds and not is_huge and (given.size > 0 or not shape):
            raise refusal(what, f"an array with {wanted} in each place" if shape else wanted, value)
        if given.shape == (0,) and shape[:1] == (None,):
            given = given.reshape(0, *(length or 0 for length in shape[1:]))
        check_shape(given.shape, shape, what)
        if given.dtype == self.dtype or given.size == 0:
            return given.astype(self.dtype, copy=False)
        try:
            if self.dtype.kind in "iu":
                limits = np.iinfo(self.dtype)
                if int(given.min()) < limits.min or int(given.max()) > limits.max:
                    raise OverflowError
            with np.errstate(all="ignore", over="raise"):
                return given.astype(self.dtype, order="C")
        except (OverflowError, FloatingPointError):
            raise ValueError(f"{what} is beyond the range of {self.name}: {describe(value)}") from None

    def encode(self, value: Any, what: str, shape: Shape = ()) -> Raw:
        return raw_of(self.convert(value, what, shape))

    def read(self, raw: Raw) -> Any:
        return raw.view(self.dtype).item()


class Array(ValueType):
    def __init__(self, element: ValueType, count: int, name: str) -> None:
        super().__init__(name, count * element.bytes, element.alignment)
        self.element = element
        self.shape = (count, *element.shape)
        self.layout = layout_of(element.layout, count)
        self.dtype, self.plain_dtype, self.number = element.dtype, element.plain_dtype, element.number

    def encode(self, value: Any, what: str, shape: Shape = ()) -> Raw:
        entries = self.element.encode(value, what, (*shape, self.shape[0]))
        return entries.reshape(*entries.shape[:-2], self.bytes)

    def read(self, raw: Raw) -> Any:
        if self.dtype.kind == "V":
            return tuple(map(self.element.read, raw.reshape(self.shape[0], -1)))
        return raw.view(self.dtype).reshape(self.shape)


class Enumeration(ValueType):
    """Takes an enumerator, its name, or an integer that is made of their bits."""

    def __init__(self, stored: Number, name: str, own_class: type[enum.IntEnum]) -> None:
        super().__init__(name, stored.bytes, stored.alignment)
        self.stored, self.dtype = stored, stored.dtype
        self.members = own_class.__members__
        self.own_class: type[enum.IntEnum] = own_class
        self.layout = layout_of(stored.layout, [(key, int(member)) for key, member in self.members.items()])
        self._bits = 0
        for member in self.members.values():
            member._bytes = raw_of(np.array(int(member), self.dtype))  # type: ignore[attr-defined]
            self._bits |= member
        self.register()

    def encode_one(self, value: Any, what: str) -> Raw:
        # After a second load, the same enumeration has another class.
        key = value.name if isinstance(value, enum.Enum) and type(value).__name__ == self.own_class.__name__ else value
        if isinstance(key, str) and key in self.members:
            return raw_of(np.array(int(self.members[key]), self.dtype))
        if (type(key) is int or isinstance(key,
                                           (np.integer, np.bool_))) and not (self.members and int(key) & ~self._bits):
            return self.stored.encode(key, what)
        raise refusal(what, f"one of {', '.join(map(repr, self.members))}" if self.members else "an integer", value)

    def read(self, raw: Raw) -> Any:
        value = self.stored.read(raw)
        return next((member for member in self.members.values() if member == value), value)


BOOL, INT, DOUBLE = Number(np.bool_), Number(np.int32, "int"), Number(np.float64, "double")
