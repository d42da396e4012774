"""Checkpoints, and the signals after which a program writes one."""

import contextlib
import math
import signal
import threading
import weakref
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._field import Field
from ._files import CsvLog, Snapshots
from ._mesh import Mesh
from ._netcdf import NetcdfSeries
from ._particles import Particles
from ._values import raw_of, refusal

Kept = Field | Particles | Mapping[str, Any] | tuple[str, Any]
# A value in the file has one axis, so a second one holds the shape of an array with more.
_SHAPE_OF = "shape of "


class _Value:
    """A number, a text or an array of the user's. What is loaded takes its type."""

    def __init__(self, value: Any, what: str) -> None:
        self._like = value
        try:
            array = np.frombuffer(value.encode(errors="surrogateescape"), np.uint8) if isinstance(value, str) else (
                np.asarray(value))
        except ValueError:
            array = np.asarray(None)
        if array.dtype.kind not in "biuf" or array.itemsize > 8 or array.dtype == np.float16:
            raise refusal(what, "a number, a text, an array of numbers, a series or a log", value)
        self.shape: tuple[int, ...] = array.shape
        self._hold(array.astype(array.dtype.newbyteorder("="), copy=False), None if array.ndim == 1 else array.size)

    def _hold(self, array: NDArray[Any], count: int | None) -> None:
        self._dtype = array.dtype
        self.handle = _core.Numbers({"i": 0, "f": 2}.get(array.dtype.kind, 1), array.itemsize, count, raw_of(array))

    def expect(self, file: bytes, name: str) -> None:
        """Takes the saved shape if there is one, and for an empty list the saved kind of number."""
        if not self.shape or isinstance(self._like, str):
            return
        shape = _Value([0], name)
        try:
            _core.load_checkpoint(file, None, [(_SHAPE_OF + name, shape.handle)])
            self.shape = tuple(shape.loaded())
        except _core.Error as error:
            if "no value" not in str(error):
                raise
        count = math.prod(self.shape) if len(self.shape) > 1 else None
        is_untyped = isinstance(self._like, (list, tuple)) and np.size(self._like) == 0
        for dtype in (np.bool_, np.int64) if is_untyped else ():
            self._hold(np.zeros(0, dtype), count)
            with contextlib.suppress(_core.Error):
                return _core.load_checkpoint(file, None, [(name, self.handle)])
        self._hold(np.zeros(0, np.float64 if is_untyped else self._dtype), count)

    def loaded(self) -> Any:
        array = np.frombuffer(self.handle.values(), self._dtype)
        if isinstance(self._like, str):
            return array.tobytes().decode(errors="surrogateescape")
        if len(self.shape) != 1:
            array = array.reshape(self.shape)
        if isinstance(self._like, (np.ndarray, np.generic)):
            return array if isinstance(self._like, np.ndarray) else array[()]
        return tuple(array.tolist()) if isinstance(self._like, tuple) else array.tolist()


class _Entries:
    def __init__(self, kept: object, who: str) -> None:
        self._others: list[tuple[str, object]] = []
        self.values: list[tuple[object, str, _Value]] = []
        for at, entry in enumerate([kept] if isinstance(kept, Mapping) else check.listed(kept, f"{who}: 'kept'")):
            what = f"{who}: 'kept'[{at}]"
            if isinstance(entry, (Field, Particles)):
                self._others.append(("", entry._handle))
            elif isinstance(entry, Mapping) or (isinstance(entry, tuple) and len(entry) == 2):
                for name, value in entry.items() if isinstance(entry, Mapping) else [entry]:
                    self._add(entry, check.text(name, f"{what}: each name"), value, f"{what}: {name!r}")
            else:
                raise refusal(what, "a Field, Particles, or a dict of named values", entry)

    def _add(self, holder: object, name: str, value: object, what: str) -> None:
        if isinstance(value, (Snapshots, CsvLog, NetcdfSeries)):
            self._others.append((name, value._handle))
        else:
            self.values.append((holder, name, _Value(value, what)))

    def handles(self) -> list[tuple[str, object]]:
        return [*self._others, *((name, value.handle) for _, name, value in self.values)]

    def shapes(self) -> list[tuple[str, object]]:
        return [(_SHAPE_OF + name, _Value(value.shape, name).handle) for _, name, value in self.values
                if len(value.shape) > 1]


def save_checkpoint(file: check.PathLike, mesh: Mesh, kept: Sequence[Kept], *, overwrite: bool = False) -> None:
    """Writes the mesh and what is listed: fields, particles, and dicts of numbers, texts, arrays, series and logs."""
    entries = _Entries(kept, "save_checkpoint")
    _core.save_checkpoint(check.path(file, "save_checkpoint: 'file'"),
                          check.instance(Mesh, mesh, "save_checkpoint: 'mesh'")._handle,
                          entries.handles() + entries.shapes(), check.flag(overwrite, "save_checkpoint: 'overwrite'"))


def load_checkpoint(file: check.PathLike, mesh: Mesh | Sequence[Kept] | None,
                    kept: Sequence[Kept] | None = None) -> dict[str, Any]:
    """Restores the mesh and what is listed, as for `save_checkpoint`. Without a mesh, it reads named values alone.

    Each value in a dict tells the type that is wanted, and is replaced there. They are all returned too.
    """
    if kept is None and isinstance(mesh, Mesh):
        raise TypeError("load_checkpoint: 'kept' must be given, and lists what to load")
    entries = _Entries(mesh if kept is None else kept, "load_checkpoint")
    own = None if kept is None or mesh is None else check.instance(Mesh, mesh, "load_checkpoint: 'mesh'")._handle
    path = check.path(file, "load_checkpoint: 'file'")
    for _, name, value in entries.values:
        value.expect(path, name)
    _core.load_checkpoint(path, own, entries.handles())
    loaded = {name: value.loaded() for _, name, value in entries.values}
    for holder, name, _ in entries.values:
        if isinstance(holder, MutableMapping):
            holder[name] = loaded[name]
    return loaded


class StopSignals(check.NotCopied):
    """While one lasts, SIGINT and SIGTERM do not end the program, so that it can write a checkpoint first.

    Use it in a `with` statement, after which Ctrl-C works as before.
    """

    _open = 0

    def __init__(self, mesh: Mesh) -> None:
        self._handles = [_core.StopSignals(check.instance(Mesh, mesh, "StopSignals: 'mesh'")._handle)]
        StopSignals._open += 1
        self._end = weakref.finalize(self, StopSignals._release, self._handles)

    @staticmethod
    def _release(handles: list[_core.StopSignals]) -> None:
        handles.clear()
        StopSignals._open -= 1
        # After a signal the runtime keeps its handlers, since it expects the program to end.
        if StopSignals._open == 0 and threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if (handler := signal.getsignal(number)) is not None:
                    signal.signal(number, handler)

    def __enter__(self) -> "StopSignals":
        return self

    def __exit__(self, *exception: object) -> None:
        self._end()

    def received(self) -> bool:
        """Whether any rank has received one of the signals. All ranks call it together."""
        if not self._handles:
            raise _core.Error("StopSignals: received() was called after the `with` statement")
        return self._handles[0].received()
