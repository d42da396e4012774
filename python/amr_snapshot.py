"""Reads amrcc's snapshots as NumPy arrays. It needs h5py.

    for time, path in amr_snapshot.series("output/run.hdf.series"):
        u = amr_snapshot.read_field(path, "u", level=1)
"""

import json
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

NEWEST_VERSION = 1


def series(index: str | Path) -> list[tuple[float, Path]]:
    """The time and the file of each snapshot that a .hdf.series file lists."""
    if h5py.is_hdf5(index):
        raise ValueError(f"{index} is one snapshot, but series() takes the .hdf.series file beside it")
    listed = json.loads(Path(index).read_bytes())["files"]
    return [(float(entry["time"]), Path(index).parent / entry["name"]) for entry in listed]


def field_names(path: str | Path) -> list[str]:
    with h5py.File(path, "r") as file:
        return list(_fields(file))


def read_field(path: str | Path, name: str, level: int | None = None) -> NDArray[Any]:
    """The whole domain at `level`, or at the finest that has blocks.

    The indices are [y, x] or [z, y, x], and then the component if there are several. The points are those of
    `to_array`. Where the mesh is coarser than `level`, averages and integers are repeated, and samples are
    interpolated linearly.
    """
    with h5py.File(path, "r") as file:
        fields = _fields(file)
        if name not in fields:
            raise KeyError(f"{path} has no field {name!r}; it has {list(fields)}")
        mesh = file["amrcc"].attrs
        stored = [each for each in range(mesh["levels"][0]) if f"Level{each}" in file["VTKHDF"]]
        level = stored[-1] if level is None else level
        if not 0 <= level < mesh["levels"][0]:
            raise ValueError(f"level {level} is out of range: {path} has levels 0 to {mesh['levels'][0] - 1}")

        sampled = [int(flag) for flag in fields[name].attrs["sampled"][::-1]]
        periodic = mesh["periodic"][::-1]
        whole = None
        for each in range(level + 1):
            edge = int(mesh["block_cells"][0]) << each
            if whole is not None:
                whole = _doubled(whole, sampled)
            if each not in stored:
                continue
            corners = file[f"VTKHDF/Level{each}/AMRBox"][:][:, 2 * len(sampled) - 2::-2]
            blocks = _blocks(file, fields[name], each, [len(corners), *(edge + flag for flag in sampled)])
            if whole is None:
                shape = [int(count) * edge + flag for count, flag in zip(mesh["blocks"][::-1], sampled)]
                whole = np.empty((*shape, *blocks.shape[1 + len(sampled):]), blocks.dtype)
            written = np.zeros(whole.shape[:len(sampled)], bool)
            for corner, block in zip(corners, blocks):
                place = tuple(slice(first, first + edge + flag) for first, flag in zip(corner, sampled))
                whole[place] = block
                written[place] = True
            for axis in np.flatnonzero(np.logical_and(sampled, periodic)):
                _join_ends(np.moveaxis(whole, axis, 0), np.moveaxis(written, axis, 0))
        assert whole is not None
        return whole[tuple(slice(-1 if flag and wraps else None) for flag, wraps in zip(sampled, periodic))]


def _fields(file: Any) -> dict[str, Any]:
    if "amrcc" not in file:
        raise ValueError(f"{file.filename} is not a snapshot of amrcc's")
    version = file["amrcc"].attrs["version"][0]
    if version > NEWEST_VERSION:
        raise ValueError(f"{file.filename} has format version {version}, which is newer than this module")
    groups = [file[f"amrcc/field{number}"] for number in range(len(file["amrcc"]))]
    return {group.attrs["name"].decode(errors="surrogateescape"): group for group in groups}


def _blocks(file: Any, field: Any, level: int, shape: list[int]) -> NDArray[Any]:
    exact = field.get(f"Level{level}")
    values: NDArray[Any] = (file[f"VTKHDF/Level{level}"][field.attrs["array"]] if exact is None else exact)[:]
    # Nodes in 2D come in two equal layers.
    return values.reshape(shape[0], -1, *shape[1:], *values.shape[1:])[:, 0]


def _doubled(values: NDArray[Any], sampled: list[int]) -> NDArray[Any]:
    for axis, flag in enumerate(sampled):
        fine = np.repeat(np.moveaxis(values, axis, 0), 2, axis=0)[:-1 if flag else None]
        if flag and fine.dtype.kind == "f":
            fine[1::2] = (fine[:-1:2] + fine[2::2]) / 2
        values = np.moveaxis(fine, 0, axis)
    return values


def _join_ends(values: NDArray[Any], written: NDArray[Any]) -> None:
    """The first and the last plane are the same points, and a block may have given only one of them."""
    for to, source in ((0, -1), (-1, 0)):
        values[to][written[source]] = values[source][written[source]]
        written[to] |= written[source]
