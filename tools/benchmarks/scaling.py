"""Compares runs of one size and of ten times that. The argument is the benchmarks' program."""

import sys

from contest import report, run

ROUNDS = 3


def main() -> None:
    for edge in (16, 4):
        rounds = [[run([sys.argv[1], f"sized-{cubes}-{edge}"]) for cubes in (1, 10)] for _ in range(ROUNDS)]
        if any(large["cells"] != 10 * small["cells"] for small, large in rounds):
            sys.exit("the larger mesh does not have ten times the cells")
        for name in ("step", "regrid", "snapshot", "save", "load", "memory"):
            first = rounds[0][0][name]
            report(f"ten times the blocks of {edge}^3 and {2 * edge}^3, {name}",
                   [large[name] / small[name] for small, large in rounds], "the smaller",
                   f"it {first / 2**20:.0f} MiB" if name == "memory" else f"it {1e3 * first:.1f} ms",
                   most=11 if name == "memory" else 12)


if __name__ == "__main__":
    main()
