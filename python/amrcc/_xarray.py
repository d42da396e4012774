"""Opens snapshots as xarray's data: `xarray.open_dataset("out/run.hdf.series")`."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


class _Values(BackendArray):
    """A field at all times, of which only what is indexed is read."""

    def __init__(self, files: list[Path], name: str, level: int, shape: tuple[int, ...], axes: int, dtype: Any) -> None:
        self.files, self.name, self.level, self.axes = files, name, level, axes
        self.shape, self.dtype = (len(files), *shape), dtype
        self.stamps = [_stamp(file) for file in files]

    def __getitem__(self, key: Any) -> Any:
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.BASIC, self._read)

    def _read(self, key: tuple[int | slice, ...]) -> NDArray[Any]:
        import amr_snapshot
        times, *taken = (np.atleast_1d(np.arange(length)[part]) for length, part in zip(self.shape, key))
        values = np.empty([len(each) for each in (times, *taken)], self.dtype)
        if values.size > 0:
            first, end = zip(*((each.min(), each.max() + 1) for each in taken[:self.axes][::-1]))
            within = np.ix_(*(each - each.min() for each in taken[:self.axes]), *taken[self.axes:])
            for row, time in zip(values, times):
                if _stamp(self.files[time]) != self.stamps[time]:
                    raise OSError(f"{self.files[time]} has been replaced since it was opened. Open it again")
                row[...] = amr_snapshot.read_box(self.files[time], self.name, first, end, self.level)[within]
        return values.squeeze(tuple(axis for axis, part in enumerate(key) if not isinstance(part, slice)))


def _fields(times: list[float], files: list[Path], level: int | None) -> Any:
    import amr_snapshot
    names = amr_snapshot.field_names(files[0])
    if level is None:
        level = max(amr_snapshot.grid(file, name).level for file in files for name in names[:1]) if names else 0
    variables, coordinates = {}, {"time": np.array(times)}
    for name in names:
        grid = amr_snapshot.grid(files[0], name, level)
        axes = [letter + "_face" * is_nodal for letter, is_nodal in zip("xyz", grid.nodal)]
        coordinates.update(zip(axes, grid.positions))
        shape = tuple(len(each) for each in grid.positions[::-1])
        components = [f"{name}_component"] * (grid.components > 1)
        values = _Values(files, name, level, shape + (grid.components,) * len(components), len(axes), grid.dtype)
        lazy = indexing.LazilyIndexedArray(values)  # type: ignore[no-untyped-call]
        variables[name] = (["time", *axes[::-1], *components], lazy)
    # A field may be called x or time.
    variables = {name + "_field" * (name in coordinates): values for name, values in variables.items()}
    return xarray.Dataset(variables, coordinates, {"level": level})


def _particles(times: list[float], files: list[Path]) -> Any:
    import amr_snapshot
    sets = []
    for time, file in zip(times, files):
        members = amr_snapshot.read_particles(file)
        ids = members.pop("amr id") if "amr id" in members else members.pop("id")
        sets.append(
            xarray.Dataset(
                {
                    name + "_member" * (name in ("time", "particle")):
                    (["particle", f"{name}_component"][:values.ndim], values)
                    for name, values in members.items()}, {"particle": ids, "time": time}))
    return xarray.concat(sets, "time", join="outer", data_vars="all")


def open_snapshots(path: str | os.PathLike[str], level: int | None = None) -> Any:
    import amr_snapshot
    file = Path(path).absolute()
    is_series = file.suffix == ".series"
    listed = amr_snapshot.series(file) if is_series else [(amr_snapshot.time_of(file), file)]
    if not listed:
        raise ValueError(f"{path} lists no snapshot")
    times, files = [time for time, _ in listed], [each for _, each in listed]
    data = _particles(times, files) if amr_snapshot.holds_particles(files[0]) else _fields(times, files, level)
    return data if is_series else data.isel(time=0)


class SnapshotBackend(BackendEntrypoint):
    description = "Opens the snapshots of amrcc"
    open_dataset_parameters = ("filename_or_obj", "drop_variables", "level")

    def open_dataset(  # type: ignore[override]
            self, filename_or_obj: Any, *, drop_variables: Any = None, level: int | None = None) -> Any:
        return open_snapshots(filename_or_obj, level).drop_vars(drop_variables or [], errors="ignore")

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        return isinstance(filename_or_obj, (str, os.PathLike)) and str(filename_or_obj).endswith(".hdf.series")
