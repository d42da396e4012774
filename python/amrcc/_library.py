"""Turns amrcc's description of a kernel file into Python's objects."""

import enum
import os
import re
import types
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._enumerations import Centring, Side
from ._functions import Function, Kind, Overload, Slot
from ._structs import Member, Record, python_name
from ._values import Array, Enumeration, Number, Raw, ValueType

_DTYPE_KINDS = {"boolean": "b", "signed": "i", "unsigned": "u", "real": "f"}
_NUMBER_KINDS = ("signed_integer", "unsigned_integer", "real")
_OWN_ENUMERATIONS: dict[str, type[enum.IntEnum]] = {"amr::Centring": Centring, "amr::Side": Side}


class Namespace(types.SimpleNamespace):
    """The functions, structs, enumerations, constants and namespaces of a kernel file, as attributes.

    A struct that is a template is found by its whole name, as in `kernels["heat::Pair<float>"]`.
    """

    def __repr__(self) -> str:
        return f"<kernels {', '.join(sorted(vars(self)))}>"

    def __getattr__(self, name: str) -> Any:
        inner = [
            f"{key}.{name}" for key, value in vars(self).items()
            if isinstance(value, Namespace) and name in vars(value)]
        raise AttributeError(f"the kernel file has no {name!r} here. " + (
            f"It has {inner[0]}" if inner else f"There are: {', '.join(sorted(vars(self)))}"))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"{name!r} is compiled into the kernels. Pass it as an argument, or load other `definitions`")

    def __getitem__(self, name: str) -> Any:
        found = self
        for part in _parts_of(name):
            found = getattr(found, part)
        return found


def _parts_of(name: str) -> list[str]:
    head, bracket, arguments = name.partition("<")
    *outer, last = head.split("::")
    return [*map(python_name, outer), python_name(last + bracket + arguments.replace(" ", ""))]


class _Reader:
    def __init__(self, library: Path, description: dict[str, Any]) -> None:
        self.exports = _core.open_library(os.fsencode(library))
        self.types: list[ValueType] = []
        for described in description["types"]:
            self.types.append(self._type(described))

    def _export(self, number: int | None) -> _core.Export | None:
        return None if number is None else self.exports[number]

    def _type(self, described: dict[str, Any]) -> ValueType:
        kind, name, size, alignment = (described[key] for key in ("kind", "name", "bytes", "alignment"))
        element = None if described["element"] is None else self.types[described["element"]]
        if kind in _DTYPE_KINDS and size <= 8:
            return Number(f"{_DTYPE_KINDS[kind]}{size}", name)
        if kind == "complex" and element is not None and element.dtype.kind == "f":
            return Number(f"c{size}", name)
        if name == "long double":
            return Number(np.longdouble, name)
        if kind == "array" and element is not None and described["count"] > 0:
            return Array(element, described["count"], name)
        if kind == "enumeration" and isinstance(element, Number):
            values = {
                python_name(key): np.uint64(bits).astype(element.dtype).item() for key, bits in described["enumerators"]
                if not re.fullmatch("_.*_|mro", key)}
            made: Any = enum.IntEnum(name.rpartition("::")[2], values)  # type: ignore[misc]
            enumeration = Enumeration(element, name, _OWN_ENUMERATIONS.get(name, made))
            setattr(made, "__reduce_ex__", lambda member, protocol: enumeration.pickled(member._bytes))
            return enumeration
        if kind != "record":
            return ValueType(name, size, alignment)
        members = [
            Member(each["name"], self.types[each["type"]], each["first_bit"], each["bits"], each["follows_others"],
                   self._export(each["renewal"])) for each in described["members"]]
        return Record(name, size, alignment, members, self._export(described["defaults"]), described["is_aggregate"],
                      described["comment"])

    def value(self, of: ValueType, number: int) -> Raw:
        raw = np.zeros(of.bytes, np.uint8)
        self.exports[number].write(raw, of.alignment)
        raw.flags.writeable = False
        return raw

    def _slot(self, described: dict[str, Any]) -> Slot:
        own = self.types[described["type"]]
        if described["kind"] == "particles" and isinstance(own, Record):
            own.particle_members = [(name, offset, _NUMBER_KINDS.index(kind), size, count)
                                    for name, offset, kind, size, count in described["members"]]
        return Slot(Kind[described["kind"]], python_name(described["name"]), own, described["dimensions"],
                    None if described["default"] is None else self.value(own, described["default"]))

    def overload(self, described: dict[str, Any]) -> Overload:
        return Overload(described["name"], described["kind"], self.exports[described["code"]], described["dimensions"],
                        [self._slot(each) for each in described["parameters"]],
                        None if described["result"] is None else self.types[described["result"]],
                        described["template_arguments"], "\n".join([described["comment"], *described["uses"]]).strip())


def _bind(scope: object, name: str, value: object) -> None:
    if isinstance(scope, Namespace):
        vars(scope)[name] = value
    else:
        setattr(scope, name, value)


def open_library(library: Path, description: dict[str, Any]) -> Namespace:
    reader = _Reader(library, description)
    named: dict[str, object] = {
        each.name: each.own_class for each in reader.types
        if each.own_class is not None and not re.match(r"(amr|std|__gnu_cxx)::|.*\(", each.name)}
    named.update((name, own_class) for name, number in description["aliases"].items()
                 if (own_class := reader.types[number].own_class) is not None)
    for constant in description["constants"]:
        own = reader.types[constant["type"]]
        named[constant["name"]] = own.read(reader.value(own, constant["value"]))
    overloads = defaultdict(list)
    for described in description["functions"]:
        overloads[described["name"].partition("<")[0]].append(reader.overload(described))
    named.update((name, Function(name, own)) for name, own in overloads.items())

    root = Namespace()
    # A struct comes before the types within it.
    for name in sorted(named, key=len):
        *outer, last = _parts_of(name)
        scope: Any = root
        for part in outer:
            if part not in vars(scope):
                _bind(scope, part, Namespace())
            scope = getattr(scope, part)
        _bind(scope, last, named[name])
    return root
