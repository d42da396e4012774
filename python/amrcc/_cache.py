"""Keeps compiled kernel files.

A folder serves one text of a file with one set of tools and flags. It holds an entry for each state of the headers,
which lists the digest of every file that matters. An entry is complete before it gets its name, and never changes.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import platform
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import _build, _core

_RECORD = "inputs.json"
_SOURCE = Path("source.cpp")
_INCLUDED = re.compile(rb'(?:#\s*include|__has_include\s*\()\s*["<]([^">\n]+)')
# These change which headers a compiler finds.
_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")


def _root() -> Path:
    own = os.environ.get("AMR_CACHE")
    return Path(own or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "amrcc").absolute()


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


def _key(file: Path | None, text: bytes, settings: _build.Settings) -> str:
    tools = [(os.path.realpath(path), os.stat(path).st_size, os.stat(path).st_mtime_ns)
             for path in (str(_build.AMRCC), _core.__file__, settings.compiler[0])]
    # The nodes of a cluster may share a home folder and differ in their processors.
    with open("/proc/cpuinfo", encoding="latin-1") as lines:
        processor = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return hashlib.sha256(repr((file, text, settings, _build.TOOLCHAIN, tools, platform.machine(), processor,
                                [os.environ.get(name) for name in _VARIABLES])).encode()).hexdigest()[:32]


def _inputs(entry: Path, file: Path | None, search_path: list[Path]) -> dict[str, str | None]:
    """The digests of an entry's own files and of its sources, and None for each header that would hide one of those."""
    listed = json.loads((entry / _build.DESCRIPTION).read_bytes())["inputs"]
    main = (file or entry / _SOURCE).resolve()
    own = {Path(os.path.normpath(main.parent / os.fsdecode(bytes.fromhex(name)))): digest
           for name, digest in listed["own"].items()}
    paths = {Path(os.fsdecode(bytes.fromhex(name))) for name in listed["all"]}
    for path in own:
        for name in _INCLUDED.findall(path.read_bytes()):
            folders = [path.parent, *([file.parent] if file else []), *search_path]
            paths.update(folder / os.fsdecode(name) for folder in folders)
    digests = {path: _digest(path) for path in paths | {entry / _build.LIBRARY, entry / _build.DESCRIPTION}} | own
    return {str(path.relative_to(entry.resolve()) if path.is_relative_to(entry.resolve()) else path): digest
            for path, digest in digests.items()}


def _find(folder: Path) -> Path | None:
    for entry in sorted(folder.glob("entry-*")):
        with contextlib.suppress(OSError, ValueError):
            inputs = json.loads((entry / _RECORD).read_bytes())
            if all(_digest(entry / path) == digest for path, digest in inputs.items()):
                return entry
    return None


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """It only spares the work of compiling twice, so a file system without locks serves too."""
    with open(folder / "lock", "a", encoding="ascii") as lock:
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def compiled(file: Path | None, text: bytes, settings: _build.Settings, search_path: list[Path]) -> Path:
    """The entry for a file, or else for a text. It also holds amrcc's warnings, in warnings.txt."""
    root = _root()
    folder = root / _key(file, text, settings)
    if entry := _find(folder):
        return entry
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with _locked(folder):
            return _find(folder) or _add(folder.resolve(), file, text, settings, search_path)
    except OSError as error:
        raise _core.Error(
            f"load: cannot keep the compiled kernels in '{root}': {error}. AMR_CACHE names another folder") from None


def _add(folder: Path, file: Path | None, text: bytes, settings: _build.Settings, search_path: list[Path]) -> Path:
    work = Path(tempfile.mkdtemp(prefix="partial-", dir=folder))
    try:
        if file is None:
            (work / _SOURCE).write_bytes(text)
        (work / "warnings.txt").write_text(_build.build(file or _SOURCE, settings, work), encoding="utf-8")
        (work / _RECORD).write_text(json.dumps(_inputs(work, file, search_path)), encoding="ascii")
        return work.rename(folder / work.name.replace("partial", "entry", 1))
    finally:
        shutil.rmtree(work, ignore_errors=True)
