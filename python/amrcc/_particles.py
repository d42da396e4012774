"""Particles."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._enumerations import Side
from ._mesh import Mesh
from ._structs import Struct
from ._values import refusal, shape_of


@dataclass(frozen=True)
class ParticleBoundary:
    """What `absorbing()` and `reflecting(...)` return."""

    vectors: tuple[str, ...] | None


def absorbing() -> ParticleBoundary:
    """An open boundary: a particle that crosses it is removed."""
    return ParticleBoundary(None)


def reflecting(*vectors: str) -> ParticleBoundary:
    """A particle that crosses the boundary is mirrored. So is each member that is named, as in "velocity"."""
    return ParticleBoundary(tuple(check.text(name, "reflecting: each of 'vectors'") for name in vectors))


class Particles(check.NotCopied):
    """Holds particles of a struct that some function of a kernel file takes as an amr::Particle.

    Each counts as `cost` cells when the blocks are shared among the ranks.
    """

    __slots__ = ("_handle", "_name", "_record", "_dimensions")

    def __init__(self, mesh: Mesh, name: str, struct: type[Struct], *, cost: int = 4) -> None:
        self._dimensions = check.instance(Mesh, mesh, "Particles: 'mesh'").dimensions
        self._name = check.text(name, "Particles: 'name'")
        if not (isinstance(struct, type) and hasattr(struct, "_record") and struct._record.particle_members):
            raise refusal("Particles: 'struct'", "a struct that a function takes as an amr::Particle", struct)
        record = self._record = struct._record
        if record.dtype["position"].shape != (self._dimensions,):
            raise TypeError(f"Particles: 'mesh' is {self._dimensions}D, but the position of {record.name} is not")
        # A particle is stored with its id after it.
        alignment = max(record.alignment, 8)
        stored_bytes = -(-(-(-record.bytes // 8) * 8 + 8) // alignment) * alignment
        self._handle = _core.Particles(mesh._handle, name, record.layout, record.bytes, stored_bytes,
                                       record.particle_members, check.integer(cost, "Particles: 'cost'"))

    def __repr__(self) -> str:
        return f"<Particles {self._name!r} of {self._record.name}>"

    def name(self) -> str:
        """The name that they have in messages and files."""
        return self._name

    def size(self) -> int:
        """The number of particles on all ranks."""
        return self._handle.size()

    def set_boundary(self, axis: int, side: Side | str, boundary: ParticleBoundary) -> None:
        """Sets `absorbing()` or `reflecting(...)`. Until then, it is an error for a particle to cross that boundary."""
        if not isinstance(boundary, ParticleBoundary):
            raise refusal("set_boundary: 'boundary'", "absorbing() or reflecting(...)", boundary)
        vectors = {member.name: (member.first_bit // 8, member.type.dtype.itemsize) for member in self._record.members
                   if member.type.dtype.kind == "f" and member.type.shape == (self._dimensions,)}
        if unknown := set(boundary.vectors or ()) - vectors.keys():
            raise ValueError(
                f"set_boundary: 'boundary' names {unknown.pop()!r}, but the members of {self._record.name} "
                f"with a real number for each axis are {', '.join(vectors)}")
        self._handle.set_boundary(
            check.integer(axis, "set_boundary: 'axis'"), check.choice(Side, side, "set_boundary: 'side'"),
            None if boundary.vectors is None else [vectors[name] for name in boundary.vectors])

    def add(self, particles: Any = None, /, **members: Any) -> int:
        """Adds particles, which get consecutive ids, and returns the first.

        It takes one struct, a list of them, or a structured array. It also takes the members, as keywords or in a
        dict: `position` has a row for each particle, and every other has as many rows or is one value for all.
        """
        what = "add: 'particles'"
        if particles is not None and members:
            raise TypeError("add: give either 'particles' or their members, not both")
        given = members if particles is None else particles
        if isinstance(given, Mapping):
            if "position" not in given:
                raise TypeError("add: 'position' must be given")
            rows = self._record.from_members(given, "add", shape_of(given["position"], "add: 'position'")[:-1])
        else:
            is_one = isinstance(given, (Struct, np.void))
            rows = self._record.encode(given, what, () if is_one else (None,))
        return self._handle.add(np.ascontiguousarray(rows))

    def to_vector(self) -> NDArray[Any]:
        """A copy of all particles in the order of their ids, as a structured array with a field for each member."""
        return np.frombuffer(self._handle.values(self._record.bytes), self._record.dtype)

    def ids(self) -> NDArray[np.int64]:
        """The ids of all particles, rising."""
        return np.frombuffer(self._handle.ids(), np.int64)
