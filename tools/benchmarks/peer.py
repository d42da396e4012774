"""Races AMReX on the cases of amrex/README.md. The arguments are the benchmarks' program and the peer's."""

import math
import statistics
import sys
from collections.abc import Sequence

from contest import Figures, report, run

ROUNDS = 7
# Huge pages, as the product has, and memory that is kept between regrids.
PEER_SETTINGS = {
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.mmap_threshold=33554432:"
                      "glibc.malloc.trim_threshold=1073741824",
    "OMP_PROC_BIND": "spread",
    "OMP_PLACES": "cores",
}
SAME_MESH = [f"blocks=16 box={box}" for box in (32, 64, 128)]
OWN_MESH = [f"blocking={blocking} box={box} efficiency={efficiency}"
            for blocking in (8, 16, 32) for box in (32, 64, 128) for efficiency in (0.5, 0.7, 0.9)]


def ours(case: str) -> Figures:
    return run([sys.argv[1], f"peer-{case}"])


def theirs(case: str) -> Figures:
    return run([sys.argv[2], *f"case={case}".split()], PEER_SETTINGS)


def require_agreement(title: str, one: Figures, other: Figures) -> None:
    if not math.isclose(one["checksum"], other["checksum"], rel_tol=1e-9):
        sys.exit(f"{title}: the contestants disagree")


def race(title: str, target: float, our_cases: Sequence[str], their_cases: Sequence[str],
         twin: str | None = None, our_twin: str | None = None) -> list[tuple[Figures, Figures]]:
    """Each side gets the fastest of its cases. The twins are the cases that must agree, if those need not."""
    our_case = min(our_cases, key=lambda case: ours(case)["ms"])
    finalists = sorted(their_cases, key=lambda case: theirs(case)["ms"])[:3]
    their_case = finalists[0]
    if len(finalists) > 1:
        their_case = min(finalists, key=lambda case: statistics.median(theirs(case)["ms"] for _ in range(3)))
    rounds = [(ours(our_case), theirs(their_case)) for _ in range(ROUNDS)]
    require_agreement(title, ours(our_twin) if our_twin else rounds[0][0], theirs(twin) if twin else rounds[0][1])
    our_ms, their_ms = (statistics.median(pair[side]["ms"] for pair in rounds) for side in (0, 1))
    report(title, [peer["ms"] / product["ms"] for product, peer in rounds], "AMReX",
           f"{our_ms:.1f} ms for {our_case}, {their_ms:.1f} ms for {their_case}", least=target)
    return rounds


def report_in_steps(title: str, rounds: Sequence[tuple[Figures, Figures]]) -> None:
    own = [product for product, _ in rounds]
    tags, mean = (statistics.median(each[name] for each in own) for name in ("tag_ms", "mean_ms"))
    report(f"{title}, without its tags, in steps", [(each["ms"] - each["tag_ms"]) / each["step_ms"] for each in own],
           "a step", f"the tags take {tags:.1f} ms of a mean {mean:.1f} ms", most=1)


def main() -> None:
    for edge, target in ((8, 6), (16, 3.5), (32, 2)):
        race(f"3D 7-point, 256^3, both with blocks of {edge}^3", target, [f"uniform-{edge}"], [f"uniform box={edge}"])
    race("3D 7-point, 256^3, each at its best", 1.2, [f"uniform-{edge}" for edge in (16, 32, 64, 128)],
         [f"uniform box={edge}" for edge in (32, 64, 128, 256)])

    rounds = race("shell", 3, ["shell"], [f"shell {mesh}" for mesh in SAME_MESH + OWN_MESH],
                  twin="shell blocks=16 quartic=1")
    report("shell, peak memory", [product["rss_mib"] / peer["rss_mib"] for product, peer in rounds], "AMReX's",
           f"{rounds[0][0]['rss_mib']:.0f} MiB and {rounds[0][1]['rss_mib']:.0f} MiB", most=1)
    rounds = race("regrid", 2, ["regrid"], [f"regrid {mesh}" for mesh in SAME_MESH], twin="regrid blocks=16 quartic=1")
    report_in_steps("regrid", rounds)
    race("8 nested levels of 16^3 blocks", 3, ["nested"], [f"nested box={box}" for box in (32, 64, 128)],
         twin="nested quartic=1")
    race("the same, subcycled advection", 2, ["subcycled"], [f"subcycled box={box}" for box in (32, 64, 128)],
         twin="subcycled constant=1", our_twin="subcycled-constant")
    for edge in (16, 8):
        mesh = f"regrid levels=2 cells={32 * edge} blocks=16"
        rounds = race(f"regrid of a forest of {edge}^3", 3, [f"forest-regrid-{edge}"],
                      [f"{mesh} box={box}" for box in (32, 64, 128)], twin=f"{mesh} quartic=1")
        report_in_steps(f"regrid of a forest of {edge}^3", rounds)
    race("poisson, 128^3", 3, [f"poisson-{edge}" for edge in (32, 64, 128)],
         [f"poisson box={edge}" for edge in (32, 64, 128)])
    race("10^7 particles, push and deposit", 1, [f"particles-{edge}" for edge in (16, 32, 64)],
         [f"particles box={box} tile={tile} soa={soa}" for box, tile in ((32, 32), (64, 64), (128, 16), (128, 32))
          for soa in (0, 1)])


if __name__ == "__main__":
    main()
