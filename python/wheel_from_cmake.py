"""The back end for pip. It packs what `cmake --install` leaves, with the whole prefix inside the package.

The environment variable CMAKE_ARGS gives further options, such as -DAMR_CUDA=OFF.
"""

import base64
import csv
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

COMMAND = '#!python\nimport os, sys, amrcc._build\nos.execv(amrcc._build.AMRCC, sys.argv)\n'


class UnsupportedOperation(Exception):
    """By this name, a front end knows that it must build a wheel directly."""


def _install(build: Path, site: Path) -> None:
    if shutil.which("cmake") is None:
        sys.exit("amrcc needs CMake and the other packages that docs/building.md lists")
    # pip keeps the wheel, and may install it on another machine.
    subprocess.run(["cmake", "-S", ".", "-B", build, "-DAMR_PORTABLE=ON", "-DAMR_EXAMPLES=OFF", "-DBUILD_TESTING=OFF",
                    *shlex.split(os.environ.get("CMAKE_ARGS", "")), "-DAMR_PYTHON=ON", "-DAMR_PYTHON_DIR=../..",
                    f"-DPython3_EXECUTABLE={sys.executable}", f"-DCMAKE_INSTALL_PREFIX={site}/amrcc/prefix",
                    "-DCMAKE_INSTALL_LIBDIR=lib"], check=True)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(min(len(os.sched_getaffinity(0)), 8))
    subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)
    subprocess.run(["cmake", "--install", build, "--strip"], check=True)


def _pack(site: Path, folder: Path) -> str:
    """Makes a wheel of the files that are to lie in site-packages, and returns its name."""
    metadata, = site.glob("amrcc-*.dist-info")
    python = f"cp{sysconfig.get_config_var('py_version_nodot')}"
    tag = f"{python}-{python}{sys.abiflags}-{sysconfig.get_platform().replace('-', '_')}"
    (metadata / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: amrcc\nRoot-Is-Purelib: false\nTag: {tag}\n")
    command = metadata.with_suffix(".data") / "scripts/amrcc"
    command.parent.mkdir(parents=True)
    command.write_text(COMMAND)
    command.chmod(0o755)

    files = sorted(path for path in site.rglob("*") if path.is_file())
    record = metadata / "RECORD"
    with record.open("w", newline="") as text:
        rows = csv.writer(text)
        for path in files:
            digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).rstrip(b"=").decode()
            rows.writerow([path.relative_to(site), f"sha256={digest}", path.stat().st_size])
        rows.writerow([record.relative_to(site), "", ""])
    name = f"{metadata.stem}-{tag}.whl"
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for path in [*files, record]:
            wheel.write(path, path.relative_to(site))
    return name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as work:
        _install(Path(work, "build"), Path(work, "site"))
        return _pack(Path(work, "site"), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("amrcc's source is its git repository, from which pip can install it")
