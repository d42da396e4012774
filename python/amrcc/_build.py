"""Runs amrcc and the C++ compiler on a kernel file."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import _core

_PACKAGE = Path(_core.__file__).resolve().parent
TOOLCHAIN: dict[str, list[str]] = json.loads((_PACKAGE / "toolchain.json").read_bytes())
AMRCC = _PACKAGE / TOOLCHAIN["amrcc"][0]
LIBRARY = "kernels.so"
DESCRIPTION = "kernels.amr.json"


class CompileError(_core.Error):
    """A kernel file could not be compiled. The text is that of amrcc or of the C++ compiler."""

    __module__ = "amrcc"


@dataclass(frozen=True)
class Settings:
    """All that a library depends on, apart from its sources and its machine."""

    compiler: tuple[str, ...]
    include_flags: tuple[str, ...]
    definitions: tuple[str, ...]  # only amrcc needs these, since it copies the user's code with its macros expanded
    amrcc_flags: tuple[str, ...]
    portable: bool
    fuse_multiply_add: bool
    gpu: bool


def find_compiler() -> tuple[str, ...]:
    name, *flags = shlex.split(os.environ.get("CXX", "")) or TOOLCHAIN["compiler"]
    found = shutil.which(name)
    if found is None:
        raise CompileError(f"load: there is no C++ compiler '{name}'. Install GCC 12 or later, or set CXX to one")
    return os.path.abspath(found), *flags


def _run(folder: Path, *commands: list[str | Path]) -> str:
    """Runs the commands side by side, and returns what they have printed."""
    printed = ""
    with contextlib.ExitStack() as stack:
        running = []
        for command in commands:
            log = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace", dir=folder))
            try:
                process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            except OSError as error:
                raise CompileError(f"load: cannot run '{command[0]}': {error.strerror}") from None
            stack.callback(process.wait)
            stack.callback(process.terminate)
            running.append((process, log))
        for command, (process, log) in zip(commands, running):
            status = process.wait()
            log.seek(0)
            if status != 0:
                raise CompileError(log.read().strip() or f"load: '{command[0]}' ended with status {status}")
            printed += log.read().strip()
    return printed


def build(file: Path, settings: Settings, folder: Path) -> str:
    """Leaves LIBRARY, DESCRIPTION and the generated sources in the folder, and returns amrcc's warnings.

    A relative `file` lies in that folder.
    """
    include = _PACKAGE / TOOLCHAIN["include"][0]
    # The C library's own folder must stay behind the C++ library's.
    flags = [*settings.include_flags, *([] if include.resolve() == Path("/usr/include") else [f"-isystem{include}"])]
    warnings = _run(folder, [AMRCC, file, "--python", *settings.amrcc_flags, *["--cuda"] * settings.gpu, "--", *flags,
                             *settings.definitions])
    # nvcc cannot take every name.
    for generated in [path for path in folder.iterdir() if path.name.startswith(f"{file.stem}.amr.")]:
        generated.rename(folder / f"kernels{generated.name[len(file.stem):]}")

    compiler: list[str | Path] = [*settings.compiler]
    family = "Clang" if "clang" in _run(folder, [*compiler, "--version"]).lower() else "GNU"
    portable, fuse = ("ON" if each else "OFF" for each in (settings.portable, settings.fuse_multiply_add))
    compile_source = [*compiler, "-std=c++20", "-fPIC", "-w", *flags, "-c"]
    objects = {"cpu.o": [*compile_source, *TOOLCHAIN[f"{family} portable={portable} fuse={fuse}"], "kernels.amr.cpp"],
               "exports.o": [*compile_source, "-ffp-contract=off", "-fno-access-control", "kernels.amr.exports.cpp"]}
    libraries = [_core.__file__]
    if settings.gpu:
        (folder / "kernels.amr.flags").write_bytes(os.fsencode(shlex.join(flags)))
        objects["gpu.o"] = [*TOOLCHAIN[f"gpu fuse={fuse}"], "kernels.amr.cu"]
        libraries += TOOLCHAIN["gpu libraries"]
    _run(folder, *([*command, "-o", name] for name, command in objects.items()))

    # Otherwise the loader would merge the static variables of two versions of a file.
    (folder / "exports.map").write_text("{ global: amr_exports; local: *; };\n")
    _run(folder, [*compiler, "-shared", *objects, *libraries, "-Wl,--version-script=exports.map", "-o", LIBRARY])
    for name in (*objects, "exports.map"):
        (folder / name).unlink()
    return warnings
