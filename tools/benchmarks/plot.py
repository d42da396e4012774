"""Draws the plot of the manual. The arguments are a file with what tools/bench printed, and the picture to write."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from matplotlib import pyplot  # type: ignore[import]

LINE = re.compile(r"(.*?) +(?:(\d+) threads? +)?([\d.]+) of (\w+) \(([\d.]+) to ([\d.]+);[^)]*\)")
FASTER, SLOWER, PLAIN = "#2b7bba", "#d1603d", "#9aa5b1"


class Result(NamedTuple):
    title: str
    threads: int
    rival: str
    ratio: float
    low: float
    high: float

    def colour(self) -> str:
        return FASTER if self.ratio >= 1 else SLOWER


def read(path: Path) -> list[Result]:
    """Those on the most threads."""
    matches = filter(None, map(LINE.match, path.read_text().splitlines()))
    results = [Result(m[1], int(m[2] or 0), m[4], float(m[3]), float(m[5]), float(m[6])) for m in matches]
    most = max(result.threads for result in results)
    return [result for result in results if result.threads in (0, most)]


def draw_bars(axes: pyplot.Axes, title: str, results: list[Result]) -> None:
    axes.barh([r.title for r in results], [r.ratio for r in results], color=[r.colour() for r in results],
              xerr=[[r.ratio - r.low for r in results], [r.high - r.ratio for r in results]])
    axes.axvline(1, color="black", linewidth=0.6)
    axes.invert_yaxis()
    axes.set_title(title, loc="left")


def draw_growth(axes: pyplot.Axes, stages: list[Result]) -> None:
    steps = [int(re.findall(r"\d+", stage.title)[0]) / 1000 for stage in stages]
    axes.semilogy(steps, [stage.ratio for stage in stages], color=PLAIN, zorder=1)
    axes.scatter(steps, [stage.ratio for stage in stages], c=[stage.colour() for stage in stages], s=14, zorder=2)
    axes.axhline(1, color="black", linewidth=0.6)
    axes.set_yticks([0.5, 1, 2, 5, 10, 25], labels=["0.5", "1", "2", "5", "10", "25"])
    axes.set_xlabel("thousands of steps")
    axes.set_title("The growing dendrite, against the flat loop", loc="left")


def main() -> None:
    results = read(Path(sys.argv[1]))
    groups = {"Times as fast as AMReX": [r for r in results if r.rival == "AMReX"],
              "Times as fast as the flat loop": [r for r in results if r.rival == "flat" and r.title.startswith("3D")]}
    figure, (*panels, last) = pyplot.subplots(3, figsize=(8, 9), layout="constrained",
                                              height_ratios=[*map(len, groups.values()), 8])
    for axes, (title, group) in zip(panels, groups.items()):
        draw_bars(axes, title, group)
    draw_growth(last, [r for r in results if r.title.startswith("dendrite, step")])
    figure.supxlabel("Blue is where amrcc is faster, and orange where it is slower.", fontsize="medium")
    figure.savefig(sys.argv[2], dpi=100)


if __name__ == "__main__":
    main()
