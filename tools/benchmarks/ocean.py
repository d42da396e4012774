"""Races whole runs of ocean, whose program is the argument, against the time steps of Veros."""

import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
TARGET = 5


class Result(NamedTuple):
    seconds: float
    figure: float


class Tuning(NamedTuple):
    step: float
    method: str
    back_end: str
    solver: str


def run_veros(case: str, tuning: Tuning) -> Result:
    """A run that fails takes for ever."""
    environment = {name: value for name, value in os.environ.items() if name != "OMP_PROC_BIND"}
    environment |= {"VEROS_BACKEND": tuning.back_end, "VEROS_LINEAR_SOLVER": tuning.solver, "VEROS_LOGLEVEL": "error",
                    "VEROS_DISKLESS_MODE": "1"}
    done = subprocess.run([sys.executable, "-B", HERE / "veros_case.py", case, str(tuning.step), tuning.method],
                          env=environment, capture_output=True, text=True)
    return Result(*map(float, done.stdout.split()[-2:])) if done.returncode == 0 else Result(math.inf, math.nan)


def run_ocean(arguments: list[str], settings: list[str]) -> tuple[float, str]:
    settings = [*settings, "output.records=0", "output.pictures=1", "output.pixels=32", "output.snapshots=0",
                "output.checkpoints=0"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        summary = subprocess.check_output([sys.argv[1], *arguments, *(f"--set={each}" for each in settings)],
                                          cwd=folder, text=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start, summary


def race(title: str, case: str, arguments: list[str], settings: list[str], steps: list[float], expected: float) -> None:
    """Veros gets the longest of `steps` that gives the figure `expected` within 5%, and then its fastest settings."""
    tried: dict[Tuning, Result] = {}

    def seconds(tuning: Tuning) -> float:
        if tuning not in tried:
            tried[tuning] = run_veros(case, tuning)
            print(f"  Veros, {tuning}: {tried[tuning].seconds:.2f} s, and {tried[tuning].figure:.2f}", flush=True)
        return tried[tuning].seconds if abs(tried[tuning].figure / expected - 1) < 0.05 else math.inf

    tunings = (Tuning(step, "streamfunction", "jax", "scipy") for step in steps)
    best = next((each for each in tunings if seconds(each) < math.inf), None)
    if best is None:
        sys.exit(f"{title}: Veros never came within 5% of {expected}")
    best = min(best, best._replace(method="pressure"), key=seconds)
    best = min(best, best._replace(solver="scipy_jax"), best._replace(back_end="numpy"), key=seconds)
    rounds = [(run_ocean(arguments, settings)[0], run_veros(case, best).seconds) for _ in range(3)]
    ratios = [theirs / ours for ours, theirs in rounds]
    ratio = statistics.median(ratios)
    ours, theirs = rounds[ratios.index(ratio)]
    print(f"{title:<63} {ratio:5.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f}; {ours:.2f} s against "
          f"{theirs:.2f} s)  target {TARGET}" + (", missed" if ratio < TARGET else ""), flush=True)


def main() -> None:
    lock = str(HERE.parents[1] / "examples/ocean/lock_exchange.toml")
    race("ocean, lock exchange, against Veros", "lock", [lock], [], [360, 255, 180, 120], 30.3)
    gyre = ["mesh.cells=[128, 128]", "mesh.block_cells=32", "mesh.adaptive=false", "mixing.horizontal_viscosity=1000",
            "mixing.shear=0", "coasts.east_west=free-slip", "bottom.quadratic_drag=0", "wind.stress=[0.1, 0]",
            "wind.ramp=0", "grid.stretch=1", "surface.restoring_time=none", "time.end=864000"]
    transport = float(re.findall(r"^transport in Sv +(\S+)", run_ocean([], gyre)[1], re.MULTILINE)[0])
    print(f"  ocean's gyre carries {transport:.2f} Sv", flush=True)
    race("ocean, gyre, against Veros", "gyre", [], gyre, [1800, 1200, 900], transport)


if __name__ == "__main__":
    main()
