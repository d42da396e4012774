"""Races ranks against threads, and against processes that share nothing. The argument is the benchmarks' program."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

from contest import report

ROUNDS = 7


class Run(NamedTuple):
    speed: float  # in cells a second
    kibibytes: int  # the peak of the largest process
    probe: str


def run(case: str, *, ranks: int = 1, threads: int = 1, copies: int = 1) -> Run:
    """Every thread has a core of its own, where there are enough."""
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", str(ranks)] if ranks > 1 else []
    cores = sorted(os.sched_getaffinity(0))
    started = []
    for copy in range(copies):
        places = [] if launcher else ["taskset", "-c", ",".join(map(str, cores[copy:copy + threads]))]
        settings = {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "true" if threads > 1 else "false"}
        started.append(subprocess.Popen([*launcher, *places, sys.argv[1], case], env=os.environ | settings,
                                        stdout=subprocess.PIPE, text=True))
    rows = [line.split() for each in started for line in each.communicate()[0].splitlines()]
    if any(each.returncode for each in started):
        sys.exit(f"{case} failed")
    cells, seconds, kibibytes, probes = zip(*rows)
    return Run(copies * float(cells[0]) / max(map(float, seconds)), max(map(int, kibibytes)), probes[0])


def race(title: str, product: Callable[[], Run], rival: Callable[[], Run], name: str) -> None:
    rounds = [(rival(), product()) for _ in range(ROUNDS)]
    speed = statistics.median(theirs.speed for theirs, _ in rounds) / 1e6
    report(title, [ours.speed / theirs.speed for theirs, ours in rounds], name, f"they {speed:4.0f} Mcell/s", least=0.9)


def main() -> None:
    alone, shared = run("shell"), run("shell", ranks=4)
    if alone.probe != shared.probe:
        sys.exit("one rank and four disagree")
    share = shared.kibibytes / alone.kibibytes
    print(f"{'adaptive 3D diffusion, peak memory of the largest of 4 ranks':<63} {share:5.2f} of one rank's "
          f"({alone.kibibytes // 1024} MiB)  target 0.35" + (", missed" if share > 0.35 else ""), flush=True)
    race("adaptive 3D diffusion, 2 ranks of one thread",
         lambda: run("shell", ranks=2), lambda: run("shell", threads=2), "two threads")
    race("the same with twice the cells",
         lambda: run("two-shells", ranks=2), lambda: run("shell", copies=2), "two runs side by side")


if __name__ == "__main__":
    main()
