"""Reads amrcc's snapshots as NumPy arrays. It needs h5py.

    for time, path in amr_snapshot.series("output/run.hdf.series"):
        u = amr_snapshot.read_field(path, "u", level=1)
        peak = max(block.values.max() for block in amr_snapshot.blocks(path, "u"))
"""

import itertools
import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

NEWEST_VERSION = 2
_POINTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Block:
    """A leaf block of one field. Its tuples are in the order x, y, z, and its values are indexed as in `read_field`."""

    level: int
    first_cell: tuple[int, ...]  # counted at its level
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    values: NDArray[Any]  # along a nodal axis, with the points on its upper side too


@dataclass(frozen=True)
class Grid:
    """The points of what `read_field` gives. Its tuples are in the order x, y, z."""

    level: int
    nodal: tuple[bool, ...]
    positions: tuple[NDArray[Any], ...]
    components: int
    dtype: np.dtype[Any]


def series(index: str | Path) -> list[tuple[float, Path]]:
    """The time and the file of each snapshot that a .hdf.series file lists."""
    if h5py.is_hdf5(index):
        raise ValueError(f"{index} is one snapshot, but series() takes the .hdf.series file beside it")
    listed = json.loads(Path(index).read_bytes())["files"]
    return [(float(entry["time"]), Path(index).parent / entry["name"]) for entry in listed]


def time_of(path: str | Path) -> float:
    with _open(path) as file:
        _check(file)
        return float(file["amrcc"].attrs["time"][0])


def holds_particles(path: str | Path) -> bool:
    with _open(path) as file:
        _check(file)
        return "particles" in file["amrcc"].attrs


def field_names(path: str | Path) -> list[str]:
    with _open(path) as file:
        return list(_fields(file))


def layers(path: str | Path) -> NDArray[Any] | None:
    """The heights of the faces of the layers, or None if the mesh has no layers."""
    with _open(path) as file:
        return np.array(file["levels/layers"]) if "levels" in file else None


def grid(path: str | Path, name: str, level: int | None = None) -> Grid:
    with _open(path) as file:
        field = _Field(file, name)
        level = field.checked(level)
        nodal, positions = field.nodal[::-1].tolist(), []
        for axis, (cells, points) in enumerate(zip(field.cells(level)[::-1], field.points(level)[::-1])):
            faces = (file["levels/layers"][:] if field.is_layered and axis == 2 else
                     np.linspace(field.mesh["lower"][axis], field.mesh["upper"][axis], cells + 1))
            positions.append(faces[:points] if nodal[axis] else (faces[1:] + faces[:-1]) / 2)
        dataset = field.dataset(0)
        return Grid(level, tuple(map(bool, nodal)), tuple(positions), math.prod(dataset.shape[1:]), dataset.dtype)


def blocks(path: str | Path, name: str) -> Iterator[Block]:
    """The leaf blocks, from the coarsest to the finest. Only a few are in memory at a time."""
    with _open(path) as file:
        field = _Field(file, name)
        for level in range(field.finest + 1):
            corners, edge = field.boxes(level)
            group = field.level(level)
            is_covered = group["covered"][:] if "covered" in group else group["CellData/vtkGhostType"][::edge.prod()]
            bottom, top = (field.mesh[corner][:len(edge)] for corner in ("lower", "upper"))
            spacing = (top - bottom) / field.cells(level)[::-1]
            for number, values in field.read(level, np.flatnonzero(is_covered == 0), edge):
                first = corners[number][::-1]
                lower, upper = (tuple((bottom + at * spacing).tolist()) for at in (first, first + edge[::-1]))
                yield Block(level, tuple(first.tolist()), lower, upper, values)


def read_field(path: str | Path, name: str, level: int | None = None) -> NDArray[Any]:
    """The whole domain at `level`, or at the finest that has blocks.

    The indices are [y, x] or [z, y, x], and then the component if there are several. The points are those of
    `to_array`. Where the mesh is coarser than `level`, cell-centred values and integers are repeated, and values along
    a nodal axis are interpolated linearly.
    """
    with _open(path) as file:
        field = _Field(file, name)
        level = field.checked(level)
        points = field.points(level).tolist()
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
        if math.prod(points) * field.dataset(0).dtype.itemsize > memory:
            raise MemoryError(f"the {points[::-1]} points of level {level} do not fit in memory. Choose a coarser "
                              "level, or use read_box() or blocks()")
        return field.box(level, np.zeros_like(field.nodal), field.points(level))


def read_box(path: str | Path, name: str, first: Sequence[int], end: Sequence[int],
             level: int | None = None) -> NDArray[Any]:
    """A part of what `read_field` gives, for which only the blocks that overlap it are read.

    It runs from the point `first` up to but not including `end`. Both count points of the level, in the order x, y, z.
    """
    with _open(path) as file:
        field = _Field(file, name)
        level = field.checked(level)
        points = field.points(level)[::-1].tolist()
        if not len(first) == len(end) == len(points) or not all(
                int(a) == a and int(b) == b and 0 <= a < b <= n for a, b, n in zip(first, end, points)):
            raise ValueError(f"the box from {list(first)} to {list(end)} must have {len(points)} whole numbers for "
                             f"each corner, with 0 <= first < end <= {points}, the points of {name!r} at level {level}")
        return field.box(level, np.array(first, np.int64)[::-1], np.array(end, np.int64)[::-1])


class _Field:
    """One field of an open file. Its arrays of indices are in the order z, y, x."""

    def __init__(self, file: Any, name: str) -> None:
        fields = _fields(file)
        if name not in fields:
            raise KeyError(f"{file.filename} has no field {name!r}; it has {list(fields)}")
        self.file = file
        self.group = fields[name]
        self.mesh = file["amrcc"].attrs
        self.nodal: NDArray[Any] = self.group.attrs["sampled"][::-1].astype(np.int64)
        self.wraps = self.nodal * self.mesh["periodic"][:len(self.nodal)][::-1]
        self.is_layered = "levels" in file
        self.finest = len(file["levels"]) - 2 if self.is_layered else len(file["VTKHDF"]) - 1
        # What each axis gains from one level to the next.
        self.ratio: NDArray[Any] = np.array([1 if self.is_layered else 2, 2, 2][-len(self.nodal):])

    def level(self, level: int) -> Any:
        return self.file[f"{'levels' if self.is_layered else 'VTKHDF'}/Level{level}"]

    def checked(self, level: int | None) -> int:
        levels = self.mesh["levels"][0]
        if level is not None and not 0 <= level < levels:
            raise ValueError(f"level {level} is out of range: {self.file.filename} has levels 0 to {levels - 1}")
        return self.finest if level is None else level

    def cells(self, level: int) -> NDArray[Any]:
        cells = [int(count) * int(self.mesh["block_cells"][0]) << level for count in self.mesh["blocks"]]
        if self.is_layered:
            cells[2] = len(self.file["levels/layers"]) - 1
        return np.array(cells[:len(self.nodal)][::-1])

    def points(self, level: int) -> NDArray[Any]:
        return np.array(self.cells(level) + self.nodal - self.wraps)

    def boxes(self, level: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The first cell of each block, covered or not, and their edges."""
        boxes = self.level(level)["AMRBox"][:, :2 * len(self.nodal)].astype(np.int64)
        return boxes[:, -2::-2], boxes[0, ::-2] - boxes[0, -2::-2] + 1

    def dataset(self, level: int) -> Any:
        return self.group.get(f"Level{level}") or self.level(level)[self.group.attrs["array"]]

    def read(self, level: int, numbers: NDArray[Any], edge: NDArray[Any]) -> Iterator[tuple[int, NDArray[Any]]]:
        dataset = self.dataset(level)
        # Nodes in 2D come in two equal layers.
        shape = [2 if list(self.nodal) == [1, 1] and not self.is_layered else 1, *(edge + self.nodal)]
        size = int(np.prod(shape))
        at_once = max(1, _POINTS_AT_ONCE // size)
        starts = np.flatnonzero((np.diff(numbers) != 1) | (numbers[1:] % at_once == 0)) + 1
        for run in np.split(numbers, starts) if len(numbers) > 0 else []:
            values = dataset[run[0] * size:(run[-1] + 1) * size]
            yield from zip(run, values.reshape(len(run), *shape, *dataset.shape[1:])[:, 0])

    def box(self, level: int, first: NDArray[Any], end: NDArray[Any]) -> NDArray[Any]:
        if level == 0:
            whole = np.empty((*(end - first), *self.dataset(0).shape[1:]), self.dataset(0).dtype)
        else:
            last = (end - 1 + self.nodal * (self.ratio - 1)) // self.ratio
            coarse = self.box(level - 1, first // self.ratio, last + 1)
            skipped = first % self.ratio
            whole = _doubled(coarse, self.nodal, self.ratio)[_slices(skipped, skipped + end - first)]
        if level > self.finest:
            return whole
        corners, edge = self.boxes(level)
        # The first and the last plane of a periodic axis are the same points, and a block gives only one of them.
        for image in itertools.product(*((-1, 0, 1) if wraps else (0,) for wraps in self.wraps)):
            origins = corners + self.cells(level) * image
            lower, upper = np.maximum(origins, first), np.minimum(origins + edge + self.nodal, end)
            for at, values in self.read(level, np.flatnonzero((lower < upper).all(axis=1)), edge):
                whole[_slices(lower[at] - first, upper[at] - first)] = (
                    values[_slices(lower[at] - origins[at], upper[at] - origins[at])])
        return whole


def read_particles(path: str | Path) -> dict[str, NDArray[Any]]:
    """An array for each member of the particles, and one for "id". Their rows are in the order of the ids."""
    with _open(path) as file:
        _check(file, of_particles=True)
        members = {"position": file["VTKHDF/Points"][:, :file["amrcc"].attrs["particles"][0]]}
        members.update((name, dataset[:]) for name, dataset in file["VTKHDF/PointData"].items())
    order = np.argsort(members.get("amr id", members["id"]))
    return {name: values[order] for name, values in members.items()}


def _open(path: str | Path) -> Any:
    if Path(path).suffix == ".series":
        raise ValueError(f"{path} lists snapshots. series() gives the file of each")
    return h5py.File(path, "r")


def _check(file: Any, of_particles: bool | None = None) -> None:
    if "amrcc" not in file:
        raise ValueError(f"{file.filename} is not a snapshot of amrcc's")
    version = file["amrcc"].attrs["version"][0]
    if version > NEWEST_VERSION:
        raise ValueError(f"{file.filename} has format version {version}, which is newer than this module")
    if of_particles not in (None, "particles" in file["amrcc"].attrs):
        raise ValueError(f"{file.filename} holds " + ("fields, and no particles" if of_particles else
                                                      "particles, which read_particles() reads"))


def _fields(file: Any) -> dict[str, Any]:
    _check(file, of_particles=False)
    groups = [file[f"amrcc/field{number}"] for number in range(len(file["amrcc"]))]
    return {group.attrs["name"].decode(errors="surrogateescape"): group for group in groups}


def _slices(first: NDArray[Any], end: NDArray[Any]) -> tuple[slice, ...]:
    return tuple(map(slice, first, end))


def _doubled(values: NDArray[Any], nodal: NDArray[Any], ratio: NDArray[Any]) -> NDArray[Any]:
    for axis, flag in enumerate(nodal):
        if ratio[axis] == 1:
            continue
        fine = np.repeat(np.moveaxis(values, axis, 0), 2, axis=0)[:-1 if flag else None]
        if flag and fine.dtype.kind == "f":
            fine[1::2] = (fine[:-1:2] + fine[2::2]) / 2
        values = np.moveaxis(fine, 0, axis)
    return values
