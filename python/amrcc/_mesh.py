"""Meshes and regions."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core
from ._enumerations import Device
from ._ranks import communicator_bits
from ._values import BOOL, DOUBLE, INT, shape_of


@dataclasses.dataclass(frozen=True)
class MeshOptions:
    """What a mesh was made with. Each tuple is in the order x, y, z."""

    blocks: tuple[int, ...]
    block_cells: int
    levels: int
    start_level: int
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    periodic: tuple[bool, ...]
    device: Device
    max_block_cells: int
    layers: tuple[float, ...]


class Mesh(check.NotCopied):
    """A grid of root blocks, each of which can be refined and split. It has as many dimensions as `blocks` has entries.

    `block_cells` is the edge of a block at level 0, which doubles with each level up to `max_block_cells`. The domain
    runs from `lower` to `upper`, and is the unit box by default. `layers` lists the heights of the faces of a mesh that
    is refined along x and y only. `communicator` is one of mpi4py's, in place of all ranks.
    """

    __slots__ = ("_handle", "_options", "_surface")

    def __init__(self, blocks: Sequence[int], *, block_cells: int = 8, levels: int = 1, start_level: int = 0,
                 lower: ArrayLike | None = None, upper: ArrayLike | None = None, periodic: Sequence[bool] | None = None,
                 device: Device | str = Device.automatic, max_block_cells: int | None = None, layers: ArrayLike = (),
                 communicator: Any = None) -> None:
        roots = check.entries(INT, blocks, "Mesh: 'blocks'", None)
        axes = len(roots)
        if axes not in (2, 3):
            raise ValueError(f"Mesh: 'blocks' must have 2 or 3 entries, but has {axes}")
        faces = check.entries(DOUBLE, layers, "Mesh: 'layers'", None)
        if max_block_cells is None:
            max_block_cells = 256 if axes == 2 else 64

        def corner(given: Any, default: int, name: str, end: int) -> tuple[float, ...]:
            if given is None:
                given = [default] * axes
            # Layers take the place of the last entry, which may then be left out.
            count = 2 if faces and axes == 3 and shape_of(given, f"Mesh: '{name}'") == (2,) else axes
            own = check.entries(DOUBLE, given, f"Mesh: '{name}'", count)
            return (*own[:2], faces[end]) if faces and axes == 3 else own

        options = MeshOptions(
            roots, check.integer(block_cells, "Mesh: 'block_cells'"), check.integer(levels, "Mesh: 'levels'"),
            check.integer(start_level, "Mesh: 'start_level'"),
            corner(lower, 0, "lower", 0), corner(upper, 1, "upper", -1),
            check.entries(BOOL, [False] * axes if periodic is None else periodic, "Mesh: 'periodic'", axes),
            check.choice(Device, device, "Mesh: 'device'"),
            check.integer(max_block_cells, "Mesh: 'max_block_cells'"), faces)
        self._handle = _core.Mesh(vars(options), communicator_bits(communicator))
        self._options = options
        self._surface: Mesh | None = None

    def __repr__(self) -> str:
        return f"<{self.dimensions}D Mesh with {self._options.blocks} roots and {self._options.levels} levels>"

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return len(self._options.blocks)

    def options(self) -> MeshOptions:
        """The options of the constructor. With layers, `lower` and `upper` end in their lowest and highest face."""
        return self._options

    def cells(self, level: int) -> tuple[int, ...]:
        """The number of cells across the whole domain at that level, along x, y and z."""
        return tuple(self._handle.cells(check.integer(level, "cells: 'level'")))

    def spacing(self, axis: int, level: int) -> float:
        """The width of a cell."""
        return self._handle.spacing(check.integer(axis, "spacing: 'axis'"), check.integer(level, "spacing: 'level'"))

    def level(self, block: Sequence[int]) -> int:
        """The finest level in a root."""
        return self._handle.level(check.entries(INT, block, "level: 'block'", self.dimensions))

    def level_at(self, position: ArrayLike) -> int:
        """The level of the block that holds a position."""
        return self._handle.level_at(check.entries(DOUBLE, position, "level_at: 'position'", self.dimensions))

    def block_count(self) -> int:
        """The number of leaf blocks on all ranks."""
        return self._handle.block_count()

    def leaf_cells(self) -> int:
        """The number of cells in all leaf blocks."""
        return self._handle.leaf_cells()

    def surface(self) -> "Mesh":
        """The 2D mesh of a layered one, which always has the same blocks."""
        own = self._options
        if not own.layers:
            raise _core.Error("mesh: only a mesh with layers has a surface")
        if self._surface is None:
            self._surface = object.__new__(Mesh)
            self._surface._handle, self._surface._surface = self._handle.surface(), None
            self._surface._options = dataclasses.replace(
                own, blocks=own.blocks[:2], lower=own.lower[:2], upper=own.upper[:2], periodic=own.periodic[:2],
                max_block_cells=max(own.max_block_cells, own.block_cells), layers=())
        return self._surface

    def refine(self, block: Sequence[int]) -> None:
        """Marks all blocks of a root to be refined in the next regrid."""
        self._handle.refine(check.entries(INT, block, "refine: 'block'", self.dimensions))

    def coarsen(self, block: Sequence[int]) -> None:
        """Marks all blocks of a root to be coarsened in the next regrid."""
        self._handle.coarsen(check.entries(INT, block, "coarsen: 'block'", self.dimensions))

    def refine_at(self, position: ArrayLike) -> None:
        """Marks just the block that holds a position."""
        self._handle.refine_at(check.entries(DOUBLE, position, "refine_at: 'position'", self.dimensions))

    def regrid(self, *, buffer: int = 0, coarsen: bool = True) -> bool:
        """Refines or coarsens the marked blocks by one level, moves all fields, and returns whether any block changed.

        `buffer` layers of blocks around each refined one are refined too. Without `coarsen`, no block is coarsened.
        """
        return self._handle.regrid(check.integer(buffer, "regrid: 'buffer'"), check.flag(coarsen, "regrid: 'coarsen'"))

    def device(self) -> Device:
        """The device that was chosen, which is never `automatic`."""
        return Device(self._handle.device())

    def synchronize(self) -> None:
        """Waits for the GPU, which is needed only before reading a clock."""
        self._handle.synchronize()


class Region(check.NotCopied):
    """The roots of a mesh for which `contains((i, j))` or `contains((i, j, k))` is true.

    A field that is made on it takes memory only there, and a launch that gets it as its first argument runs only there.
    """

    __slots__ = ("_handle", "_mesh")

    def __init__(self, mesh: Mesh, contains: Callable[[tuple[int, ...]], object]) -> None:
        self._mesh = check.instance(Mesh, mesh, "Region: 'mesh'")
        check.function(contains, "Region: 'contains'")
        self._handle = _core.Region(mesh._handle, lambda block: bool(contains(tuple(block))))

    def __repr__(self) -> str:
        return f"<{self._mesh.dimensions}D Region of {self.block_count()} roots>"

    def contains(self, block: Sequence[int]) -> bool:
        """Whether it holds that root."""
        return self._handle.contains(check.entries(INT, block, "contains: 'block'", self._mesh.dimensions))

    def block_count(self) -> int:
        """The number of its roots."""
        return self._handle.block_count()
