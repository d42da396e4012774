"""Compares runs of one size and of ten times that. The argument is the benchmarks' program."""

import sys

from contest import report, run

ROUNDS = 3


def main() -> None:
    for edge, blocks in (("16", "of 16^3 and 32^3"), ("4", "of 4^3 and 8^3"), ("forest", "of 8^3 in a forest")):
        rounds = [[run([sys.argv[1], f"sized-{cubes}-{edge}"]) for cubes in (1, 10)] for _ in range(ROUNDS)]
        if any(large["cells"] != 10 * small["cells"] for small, large in rounds):
            sys.exit("the larger mesh does not have ten times the cells")
        for name in ("step", "regrid", "snapshot", "save", "load", "memory"):
            first = rounds[0][0][name]
            report(f"ten times the blocks {blocks}, {name}",
                   [large[name] / small[name] for small, large in rounds], "the smaller",
                   f"it {first / 2**20:.0f} MiB" if name == "memory" else f"it {1e3 * first:.1f} ms",
                   most=11 if name in ("memory", "regrid") else 12)


if __name__ == "__main__":
    main()
