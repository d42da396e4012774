"""Snapshots, logs and files in a format of the user's."""

import os
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core
from ._field import Field
from ._mesh import Mesh
from ._particles import Particles
from ._values import DOUBLE, refusal


class Snapshots(check.NotCopied):
    """A series for ParaView and xarray. The stem "out/run" gives out/run_0000.hdf and on, and out/run.hdf.series."""

    def __init__(self, mesh: Mesh, stem: check.PathLike, *, overwrite: bool = False) -> None:
        self._handle = _core.Snapshots(
            check.instance(Mesh, mesh, "Snapshots: 'mesh'")._handle, check.path(stem, "Snapshots: 'stem'"),
            check.flag(overwrite, "Snapshots: 'overwrite'"))
        # Python may exit without ending its objects, and the last file would then be lost.
        weakref.finalize(self, self._handle.end)

    def write(self, time: float, fields: Sequence[Field] | Field | Particles) -> None:
        """Copies the fields or the particles, and writes them while the program goes on."""
        time = check.real(time, "write: 'time'")
        if isinstance(fields, Particles):
            return self._handle.write_particles(time, fields._handle)
        listed = [fields] if isinstance(fields, Field) else check.instances(Field, fields, "write: 'fields'")
        return self._handle.write(time, [field._handle for field in listed])

    def wait(self) -> None:
        """Returns once the last snapshot is on the disk, as it must be before this program reads it."""
        self._handle.wait()


class CsvLog(check.NotCopied):
    """A table that grows by a row at a time."""

    def __init__(self, mesh: Mesh, file: check.PathLike, columns: Sequence[str], *, overwrite: bool = False) -> None:
        names = [check.text(name, "CsvLog: each of 'columns'") for name in check.listed(columns, "CsvLog: 'columns'")]
        self._columns = len(names)
        self._handle = _core.CsvLog(
            check.instance(Mesh, mesh, "CsvLog: 'mesh'")._handle, check.path(file, "CsvLog: 'file'"), names,
            check.flag(overwrite, "CsvLog: 'overwrite'"))

    def write(self, row: ArrayLike) -> None:
        """Takes a number for each column. Those of rank 0 are written."""
        self._handle.write(DOUBLE.encode(row, "write: 'row'", (self._columns,)))


def write_file(mesh: Mesh, file: check.PathLike, contents: bytes | str, *, overwrite: bool = False) -> None:
    """Writes rank 0's bytes, or its text as UTF-8, so that the file is either complete or unchanged."""
    if not isinstance(contents, (bytes, bytearray, str)):
        raise refusal("write_file: 'contents'", "bytes or text", contents)
    _core.write_file(check.instance(Mesh, mesh, "write_file: 'mesh'")._handle, check.path(file, "write_file: 'file'"),
                     contents.encode() if isinstance(contents, str) else bytes(contents),
                     check.flag(overwrite, "write_file: 'overwrite'"))


def on_first_rank(mesh: Mesh, work: Callable[[], object]) -> None:
    """Calls `work` on rank 0 while the others wait. If it raises, every rank raises with its message."""
    _core.on_first_rank(check.instance(Mesh, mesh, "on_first_rank: 'mesh'")._handle,
                        check.function(work, "on_first_rank: 'work'"))


def open_dataset(path: check.PathLike, level: int | None = None) -> Any:
    """Opens a snapshot, or the index of a series, as an xarray.Dataset. Only what is used of a field is read.

    Its grid is that of `level`, or else of the finest level that has blocks at any time.
    """
    import xarray

    from ._xarray import SnapshotBackend
    return xarray.open_dataset(os.fsdecode(check.path(path, "open_dataset: 'path'")), engine=SnapshotBackend,
                               level=check.optional(check.integer, level, "open_dataset: 'level'"))
