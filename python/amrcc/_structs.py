"""The structs of a kernel file."""

import inspect
import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from . import _core
from ._values import Enumeration, Raw, Shape, ValueType, check_shape, layout_of, refusal


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


class Struct:
    """The base of the classes for a kernel file's structs. A member that is left out has its default, as in C++."""

    __slots__ = ("_bytes",)
    _bytes: Raw
    _record: ClassVar["Record"]

    def __init__(self, /, *values: Any, **members: Any) -> None:
        record = self._record
        if values and not record.is_aggregate:
            raise TypeError(f"{record.name} has a constructor, which Python does not run. Give each member by name")
        if len(values) > len(record.members):
            raise TypeError(f"{record.name} has {len(record.members)} members, but was given {len(values)} values")
        for member, value in zip(record.members, values):
            if member.name in members or python_name(member.name) in members:
                raise TypeError(f"{record.name} was given two values for '{member.name}'")
            members[member.name] = value
        self._bytes = record.from_members(members, record.name, ())

    def __repr__(self) -> str:
        values = (f"{python_name(member.name)}={member.read(self._bytes)!r}" for member in self._record.members)
        return f"{type(self).__name__}({', '.join(values)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._record.pickled(self._bytes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Struct) and other._record.layout is self._record.layout and all(
            np.array_equal(member.read(self._bytes), member.read(other._bytes)) for member in self._record.members)


@dataclass(frozen=True)
class Member:
    name: str
    type: ValueType
    first_bit: int
    bits: int  # 0 unless it is a bit-field
    follows_others: bool  # whether its initialiser uses other members
    renewal: _core.Export | None  # runs that initialiser again

    @property
    def place(self) -> slice:
        return slice(self.first_bit // 8, (self.first_bit + (self.bits or 8 * self.type.bytes) + 7) // 8)

    def read(self, record: Raw) -> Any:
        if not self.bits:
            return self.type.read(record[self.place])
        number = int.from_bytes(record[self.place].tobytes(), "little") >> self.first_bit % 8
        return self.type.read(np.frombuffer(self._widened(number), np.uint8))

    def write(self, records: Raw, values: Raw, what: str) -> None:
        """One value serves all records."""
        if not self.bits:
            records[..., self.place] = values
            return
        if any(self._widened(int.from_bytes(row.tobytes(), "little")) != row.tobytes()
               for row in values.reshape(-1, self.type.bytes)):
            raise ValueError(f"{what} does not fit in its {self.bits} bits")
        bits = np.unpackbits(records[..., self.place], axis=-1, bitorder="little")
        first = self.first_bit % 8
        bits[..., first:first + self.bits] = np.unpackbits(values, axis=-1, count=self.bits, bitorder="little")
        records[..., self.place] = np.packbits(bits, axis=-1, bitorder="little")

    def _widened(self, number: int) -> bytes:
        number %= 1 << self.bits
        is_signed = self.type.dtype.kind == "i"
        if is_signed and number >> (self.bits - 1):
            number -= 1 << self.bits
        return number.to_bytes(self.type.bytes, "little", signed=is_signed)


class Record(ValueType):
    def __init__(self, name: str, size: int, alignment: int, members: list[Member], defaults: _core.Export | None,
                 is_aggregate: bool, comment: str) -> None:
        super().__init__(name, size, alignment)
        self.members, self.is_aggregate = members, is_aggregate
        self.layout = layout_of(name, size,
                                [(each.name, each.type.layout, each.first_bit, each.bits) for each in members])
        whole = [member for member in members if not member.bits]
        self.dtype = np.dtype({"names": [member.name for member in whole],
                               "formats": [(member.type.dtype, member.type.shape) for member in whole],
                               "offsets": [member.first_bit // 8 for member in whole], "itemsize": size})
        if len(whole) == len(members) and all(
                member.type.plain_dtype is not None or isinstance(member.type, Enumeration) for member in members):
            self.plain_dtype = self.dtype
        self._defaults = np.zeros(size, np.uint8)
        self._has_defaults = defaults is not None and defaults.write(self._defaults, alignment)
        # As a function on particles describes them: the name, offset, kind, size and count of each run of numbers.
        self.particle_members: list[tuple[str, int, int, int, int]] = []
        self.own_class: type[Struct] = self._make_class(comment)
        self.register()

    def _make_class(self, comment: str) -> type[Struct]:
        def accessor(member: Member) -> property:
            what = f"{self.name}: '{member.name}'"
            return property(lambda struct: member.read(struct._bytes),
                            lambda struct, value: member.write(struct._bytes, member.type.encode(value, what), what),
                            doc=member.type.name)

        parameters = [inspect.Parameter(python_name(member.name), inspect.Parameter.POSITIONAL_OR_KEYWORD,
                                        default=member.read(self._defaults.copy()) if self._has_defaults else
                                        inspect.Parameter.empty, annotation=member.type.name)
                      for member in self.members if member.name.isidentifier()]
        return type(self.name.partition("<")[0].rpartition("::")[2], (Struct,), {
            "dtype": self.dtype, **{python_name(member.name): accessor(member) for member in self.members},
            "__slots__": (), "_record": self, "__signature__": inspect.Signature(parameters),
            "__doc__": comment or f"The struct {self.name}."})

    def from_members(self, given: Mapping[str, Any], what: str, shape: tuple[int, ...]) -> Raw:
        """Each value is an array of that shape, or one value for all records."""
        records = np.tile(self._defaults, (*shape, 1))
        names = [python_name(member.name) for member in self.members]
        if unknown := given.keys() - {*names, *(member.name for member in self.members)}:
            raise TypeError(f"{what}: there is no member {unknown.pop()!r}. {self.name} has {', '.join(names)}")
        for member, name in zip(self.members, names):
            own = f"{what}: '{name}'"
            if name in given or member.name in given:
                value = given[name if name in given else member.name]
                is_column = bool(shape) and _depth(value) > len(member.type.shape)
                member.write(records, member.type.encode(value, own, shape if is_column else ()), own)
            elif not self._has_defaults or (given and not self.is_aggregate):
                raise TypeError(f"{own} must be given, since Python does not run the constructor of {self.name}")
            elif member.follows_others and given:
                self._renew(member, records, own)
        return records

    def _renew(self, member: Member, records: Raw, what: str) -> None:
        if member.renewal is None:
            raise TypeError(f"{what} must be given too, since its default depends on other members")
        renewed = records.reshape(-1, self.bytes).copy()
        for record in renewed:
            member.renewal.write(record, self.alignment)
        values: Any = [member.type.encode(member.read(record), what) for record in renewed] if member.bits else (
            renewed[:, member.place])
        member.write(records, np.reshape(values, (*records.shape[:-1], member.type.bytes)), what)

    def encode(self, value: Any, what: str, shape: Shape = ()) -> Raw:
        if not isinstance(value, (np.ndarray, np.void)) or value.dtype.names is None:
            return super().encode(value, what, shape)
        check_shape(value.shape, shape, what)
        return self.from_members({name: value[name] for name in value.dtype.names}, what, value.shape)

    def encode_one(self, value: Any, what: str) -> Raw:
        if isinstance(value, Struct) and value._record.layout is self.layout:
            return value._bytes
        if isinstance(value, Struct) and value._record.name == self.name:
            raise TypeError(f"{what} is a {self.name} from another version of the kernel file. Make it anew")
        if isinstance(value, Mapping):
            return self.from_members(value, what, ())
        if isinstance(value, tuple) and len(value) == len(self.members) and self.is_aggregate:
            return self.from_members({member.name: entry for member, entry in zip(self.members, value)}, what, ())
        raise refusal(what, f"a {self.name}, or a dict of its members", value)

    def read(self, raw: Raw) -> Struct:
        struct = object.__new__(self.own_class)
        struct._bytes = raw
        return struct


def _depth(value: object) -> int:
    """The number of axes of nested sequences, which may end in structs."""
    if isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
        return 1 + (_depth(value[0]) if value else 0)
    return getattr(value, "ndim", 0)
