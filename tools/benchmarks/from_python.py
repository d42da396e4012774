"""Measures what Python adds to a launch, and how long it loads the tutorial's kernels. The argument is from_cpp."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import amrcc

KERNELS = Path(__file__).resolve().parents[2] / "starter/kernels.cpp"
CALLS = ("front.step(u, next, 0.001)", "front.step(u, next, dt=0.001)", "front.area(u)", "amrcc.swap(u, next)")
ROUNDS = 7


def show(title: str, value: float, unit: str, target: float) -> None:
    print(f"{title:<63} {value:5.2f} {unit}  target {target:g}" + (", missed" if value > target else ""), flush=True)


def seconds_to_load() -> float:
    """In a new process, with the import of amrcc but not that of NumPy."""
    script = ("import sys, time, numpy; start = time.perf_counter(); import amrcc; amrcc.load(sys.argv[1]);"
              "print(time.perf_counter() - start)")
    return float(subprocess.run([sys.executable, "-c", script, KERNELS], stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    show("the first load of the tutorial's kernels", seconds_to_load(), "s", 10)
    show("a later one, with the import", statistics.median(seconds_to_load() for _ in range(ROUNDS)), "s", 0.2)
    mesh = amrcc.Mesh(blocks=(1, 1), device="cpu")
    names = {"amrcc": amrcc, "front": amrcc.load(KERNELS).front, "u": amrcc.Field(mesh, "u"),
             "next": amrcc.Field(mesh, "next")}
    rounds = []
    for _ in range(ROUNDS):
        theirs = map(float, subprocess.run(sys.argv[1], stdout=subprocess.PIPE, check=True).stdout.split())
        ours = (timeit.timeit(call, number=100_000, globals=names) / 100_000 for call in CALLS)
        rounds.append([own - other for own, other in zip(ours, theirs)])
    for call, more in zip(CALLS, zip(*rounds)):
        show(f"{call}, more than in C++", 1e6 * statistics.median(more), "µs", 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["AMR_CACHE"]:
        main()
