"""Races whole runs of seismic. The arguments are its program and, if there is one, OpenSWPC's in float."""

import csv
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LAYERED = Path(__file__).resolve().parents[2] / "test/examples/openswpc/layered"


class Run(NamedTuple):
    seconds: float
    mebibytes: float  # the peak of the resident set


def run(command: list[str], folder: Path, threads: int) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=os.environ | {"OMP_NUM_THREADS": str(threads)},
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024)


def misfits(path: Path, reference: Path) -> list[float]:
    """For each station, over all rows and its three components."""
    ours, theirs = ([list(map(float, row)) for row in list(csv.reader(each.read_text().splitlines()))[1:]]
                    for each in (path, reference))

    def station(rows: list[list[float]], first: int) -> list[float]:
        return [value for row in rows for value in row[first:first + 3]]

    return [math.dist(station(ours, first), station(theirs, first)) / math.hypot(*station(theirs, first))
            for first in range(1, len(theirs[0]), 3)]


def race(title: str, ours: list[str], theirs: list[str], folder: Path, *, threads: int, count: int,
         target: float) -> None:
    rounds = [(run(ours, folder, threads), run(theirs, folder, threads)) for _ in range(count)]
    ratios = [rival.seconds / own.seconds for own, rival in rounds]
    ratio = statistics.median(ratios)
    own, rival = rounds[ratios.index(ratio)]
    print(f"{f'{title}, {threads} threads':<63} {ratio:5.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f}; "
          f"{own.seconds:.1f} s and {own.mebibytes:.0f} MiB, against {rival.seconds:.1f} s and "
          f"{rival.mebibytes:.0f} MiB)  target {target}" + (", missed" if ratio < target else ""), flush=True)


def require_agreement(path: Path, reference: Path, limit: float) -> None:
    found = misfits(path, reference)
    print("  misfits:", ", ".join(f"{misfit:.2%}" for misfit in found), flush=True)
    if not max(found) < limit:
        sys.exit(f"the traces differ by more than {limit:.0%}")


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    seismic = [sys.argv[1], "--overwrite", "--output"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if len(sys.argv) > 2:
            shutil.copytree(LAYERED / "input", folder, dirs_exist_ok=True)
            for threads in sorted({1, cores}):
                race("seismic, layered, against OpenSWPC", [*seismic, "layered", str(LAYERED / "run.toml")],
                     [sys.argv[2], "-i", "input.inf"], folder, threads=threads, count=3, target=3)
            require_agreement(folder / "layered/velocity.csv", LAYERED / "velocity.csv", 0.04)
        race("seismic, the basin, against the uniform fine grid", [*seismic, "refined"],
             [*seismic, "uniform", "--set", "mesh.adaptive=false"], folder, threads=cores, count=1, target=2.5)
        require_agreement(folder / "refined/velocity.csv", folder / "uniform/velocity.csv", 0.05)


if __name__ == "__main__":
    main()
