"""The functions of a kernel file, as the host calls them."""

import enum
import inspect
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._boundaries import WallOf
from ._field import Field
from ._mesh import Mesh, Region
from ._particles import Particles
from ._structs import Record
from ._values import Raw, ValueType, refusal


class Kind(enum.IntEnum):
    """As the core numbers them."""

    mesh = 0
    region = 1
    wall = 2
    field = 3
    particles = 4
    value = 5
    table = 6


@dataclass(frozen=True)
class Slot:
    """A parameter of a launch."""

    kind: Kind
    name: str
    type: ValueType | None = None
    dimensions: int = 0
    default: Raw | None = None

    @property
    def held(self) -> tuple[int, str]:
        """The bytes that a field has at a point, and the type of its numbers."""
        assert self.type is not None
        return self.type.bytes, self.type.dtype.str

    def describe(self) -> str:
        if self.type is None:
            return f"{self.dimensions}D {self.kind.name.capitalize()}"
        count = self.type.bytes // self.type.dtype.itemsize
        element = f"{count} x {self.type.dtype.name}" if count > 1 else self.type.dtype.name
        return {
            Kind.wall: f"dirichlet(field, axis, side) or neumann(field, axis, side) for {self.dimensions}D {element}",
            Kind.field: f"{self.dimensions}D Field of {element}",
            Kind.particles: f"Particles of {self.type.name}",
            Kind.table: f"table of {self.type.name}",
        }.get(self.kind, self.type.name)

    def prepare(self, given: Any, who: str) -> object:
        """Turns a value into bytes, and raises unless anything else is what the launch wants."""
        what = f"{who}: '{self.name}'"
        if self.kind in (Kind.value, Kind.table) and self.type is not None:
            return np.ascontiguousarray(self.type.encode(given, what, (None,) if self.kind == Kind.table else ()))
        if self._accepts(given):
            return given
        if isinstance(given, Particles) and self.type is not None and given._record.name == self.type.name:
            raise TypeError(f"{what} holds the {self.type.name} of another version of the kernel file. Make them anew")
        article = "" if self.kind in (Kind.wall, Kind.particles) else "a "
        raise refusal(what, article + self.describe(), given)

    def _accepts(self, given: object) -> bool:
        if self.kind == Kind.mesh:
            return isinstance(given, Mesh) and given.dimensions == self.dimensions
        if self.kind == Kind.region:
            return isinstance(given, Region) and given._mesh.dimensions == self.dimensions
        if self.kind == Kind.particles:
            return isinstance(given, Particles) and self.type is not None and given._record.layout is self.type.layout
        if self.kind == Kind.wall and isinstance(given, WallOf):
            own, count = given._field, given._field.components if given._component is None else 1
        elif self.kind == Kind.field and isinstance(given, Field):
            own, count = given, given.components
        else:
            return False
        return own.mesh.dimensions == self.dimensions and (count * own.dtype.itemsize, own.dtype.str) == self.held


@dataclass(frozen=True)
class Overload:
    """One function of the file, or one instantiation of a template."""

    name: str
    kind: str
    code: _core.Export
    dimensions: int
    slots: list[Slot]
    result: ValueType | None
    template_arguments: list[tuple[str, str]]  # each with its default
    documentation: str
    launches: dict[bool, tuple[list[Slot], _core.Launch]] = field(default_factory=dict)  # by whether it is confined

    def __post_init__(self) -> None:
        if self.kind in ("prolong", "restrict"):
            return
        kinds = {slot.kind for slot in self.slots}
        if self.kind == "boundary":
            firsts = {False: [Slot(Kind.wall, self._unused("boundary"), self.result, self.dimensions)]}
        elif Kind.particles in kinds:
            firsts = {False: []}
        else:
            firsts = {
                False: [] if Kind.field in kinds else [Slot(Kind.mesh, self._unused("mesh"), None, self.dimensions)],
                True: [Slot(Kind.region, self._unused("region"), None, self.dimensions)]}
        result = Slot(Kind.value, "", self.result) if self.kind == "reduction" else None
        for is_confined, first in firsts.items():
            self.launches[is_confined] = first + self.slots, _core.Launch(self.code, first + self.slots, result)

    def _unused(self, name: str) -> str:
        return self._unused(f"{name}_") if any(slot.name == name for slot in self.slots) else name

    def signature(self) -> inspect.Signature:
        return inspect.Signature([
            inspect.Parameter(slot.name, inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=slot.describe(),
                              default=inspect.Parameter.empty if slot.default is None or slot.type is None else
                              slot.type.read(slot.default.copy()))
            for slot in (self.launches[False][0] if self.launches else [])])

    def prepare(self, given: tuple[Any, ...], named: dict[str, Any]) -> tuple[_core.Launch, tuple[object, ...], int]:
        """Also says how close the values are to the types that are wanted."""
        if not self.launches:
            raise TypeError(f"{self.name} is not launched. Give it to a Field, as {self.kind}=")
        slots, launch = self.launches[True in self.launches and bool(given) and isinstance(given[0], Region)]
        names = [slot.name for slot in slots]
        usage = f"It takes ({', '.join(names)})"
        if len(given) > len(slots):
            raise TypeError(f"{self.name} was given {len(given)} arguments. {usage}")
        for name in named.keys() - names[len(given):]:
            raise TypeError(
                f"{self.name}: '{name}' {'was given twice' if name in names else 'is no parameter'}. {usage}")
        values = dict(zip(names, given), **named)
        for slot in slots:
            if slot.name not in values and slot.default is None:
                raise TypeError(f"{self.name}: '{slot.name}' is missing. {usage}")
        prepared = tuple(
            slot.prepare(values[slot.name], self.name) if slot.name in values else slot.default for slot in slots)
        exact = sum(_closeness(values.get(slot.name), slot.type) for slot in slots if slot.type is not None)
        return launch, prepared, exact

    def may_collide_with(self, other: "Overload") -> bool:
        """Whether the core could accept one call for both."""
        def outline(overload: Overload) -> tuple[list[object], range]:
            fields = [(slot.type.layout if slot.kind == Kind.particles else slot.held, slot.dimensions)
                      for slot in overload.slots if slot.kind < Kind.value and slot.type is not None]
            needed = [slot for slot in overload.slots if slot.default is None]
            structs = [slot.type.name for slot in needed if slot.kind == Kind.value and isinstance(slot.type, Record)
                       if not any(each.type is slot.type and each.default is not None for each in everything)]
            return ([overload.dimensions, *sorted(fields, key=repr), *sorted(structs)],
                    range(len(needed), len(overload.slots) + 1))

        everything = self.slots + other.slots
        (own_fields, own_counts), (other_fields, other_counts) = outline(self), outline(other)
        return own_fields == other_fields and not set(own_counts).isdisjoint(other_counts)


def _closeness(value: object, wanted: ValueType) -> int:
    """It is 2 for the very type, and 1 for a number of the same kind. Python's numbers count as int and double."""
    if wanted.own_class is not None:
        return 2 * isinstance(value, wanted.own_class)
    if isinstance(value, (np.ndarray, np.generic)):
        own = value.dtype
    else:
        own = np.dtype({bool: "?", int: "i4", float: "f8"}.get(type(value), "O"))
    return int(own == wanted.dtype) + int(own.kind == wanted.dtype.kind)


def _is_spelt(argument: object, spelling: str) -> bool:
    """Whether Python's value is that argument of a template."""
    if isinstance(argument, enum.Enum):
        argument = argument.name
    elif isinstance(argument, (bool, np.bool_, int, np.integer)):
        argument = str(argument).lower()
    elif hasattr(argument, "_record"):
        argument = argument._record.name
    elif isinstance(argument, (type, np.dtype)):
        names = {"float32": "float", "float64": "double", "int32": "int", "int64": "long", "bool": "bool"}
        argument = "int" if argument is int else names.get(np.dtype(argument).name)
    plain = re.sub(r"^\([\w ]+\)|(?<=\d)[UL]+$| ", "", spelling)
    return isinstance(argument, str) and f"::{plain}".endswith(f"::{argument.replace(' ', '')}")


class Function:
    """Launches a function of a kernel file. `function[4]` chooses among the instantiations of a template."""

    def __init__(self, name: str, overloads: list[Overload]) -> None:
        self.__name__ = name
        self._overloads = overloads
        self._chosen: dict[object, Function] = {}
        distinct = [
            each for each in overloads
            if not any(each is not other and each.may_collide_with(other) for other in overloads)]
        self._attempts = [each.launches[is_confined][1].attempt for is_confined in (False, True) for each in distinct
                          if is_confined in each.launches]
        self.__doc__ = "\n\n".join(f"{each.name}{each.signature()}\n\n{each.documentation}" for each in overloads)
        if len(overloads) == 1:
            self.__signature__ = overloads[0].signature()

    def __repr__(self) -> str:
        return f"<function {' or '.join(each.name for each in self._overloads)}>"

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        for attempt in self._attempts:
            result = attempt(given, named, False)
            if result is not NotImplemented:
                return result
        launch, prepared = self._resolve(given, named)
        result = launch.attempt(prepared, {}, True)
        if result is NotImplemented:
            raise TypeError(f"{self.__name__}: an argument is not a whole Field, Mesh, Region or Particles")
        return result

    def _resolve(self, given: tuple[Any, ...], named: dict[str, Any]) -> tuple[_core.Launch, tuple[object, ...]]:
        suited, errors = [], []
        for overload in self._overloads:
            try:
                launch, prepared, exact = overload.prepare(given, named)
            except (TypeError, ValueError) as error:
                if len(self._overloads) == 1:
                    raise
                errors.append(str(error))
                continue
            defaults = sum(_is_spelt(default, argument) for argument, default in overload.template_arguments if default)
            suited.append(((exact, not overload.template_arguments, defaults),
                           f"{overload.name}{overload.signature()}", launch, prepared))
        if not suited:
            raise TypeError("\n  ".join([f"no version of {self.__name__} takes these arguments:", *errors]))
        best = [each for each in suited if each[0] == max(rank for rank, *_ in suited)]
        if len(best) > 1:
            advice = f"Choose among templates with {self.__name__}[...], and among numbers with NumPy's types:"
            raise TypeError("\n  ".join([
                f"these arguments suit several equally well. {advice}", *(each[1] for each in best)]))
        return best[0][2:]

    def __getitem__(self, key: Any) -> "Function":
        # 1 and True are equal, and so are the members of two enumerations.
        arguments = key if isinstance(key, tuple) else (key,)
        known = (arguments, *map(type, arguments))
        if known not in self._chosen:
            overloads = [each for each in self._overloads if len(arguments) <= len(each.template_arguments) and all(
                _is_spelt(argument, spelling) for argument, (spelling, _) in zip(arguments, each.template_arguments))]
            if not overloads:
                raise TypeError(f"{self.__name__} has no instantiation for {key!r}. The file has "
                                f"{', '.join(each.name for each in self._overloads)}")
            self._chosen[known] = Function(self.__name__, overloads)
        return self._chosen[known]

    def _transfer_for(self, kind: str, element: ValueType, dimensions: int) -> _core.Export:
        own = [each for each in self._overloads if each.kind == kind]
        if not own:
            raise refusal(f"Field: '{kind}'", f"an [[amr::{kind}]] function", self)
        suited = [
            each for each in own
            if each.dimensions == dimensions and each.slots[0].held == (element.bytes, element.dtype.str)]
        if len(suited) > 1:
            raise TypeError(f"Field: '{kind}' could be any of {self!r}. Choose with {self.__name__}[...]")
        # The runtime says why one does not suit.
        return (suited or own)[0].code
