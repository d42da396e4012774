"""Runs contestants that print a line of name=number pairs, and reports how they compare."""

import os
import statistics
import subprocess
from collections.abc import Mapping, Sequence

Figures = dict[str, float]


def run(command: Sequence[str], settings: Mapping[str, str] | None = None) -> Figures:
    output = subprocess.run(command, env={**os.environ, **(settings or {})}, stdout=subprocess.PIPE, text=True,
                            check=True).stdout
    return {name: float(number) for name, _, number in (word.partition("=") for word in output.split()) if number}


def report(title: str, ratios: Sequence[float], rival: str, detail: str, *, least: float = 0, most: float = 0) -> None:
    low, ratio, high = statistics.quantiles(ratios, method="inclusive")
    verdict = f"  target {least or most:.2f}" if least or most else ""
    if ratio < least or ratio > most > 0:
        verdict += ", missed"
    print(f"{title:<63} {ratio:5.2f} of {rival} ({low:.2f} to {high:.2f}; {detail}){verdict}", flush=True)
