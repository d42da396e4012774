"""Runs a program, and compares what it prints with a file.

Words and integers must be equal. Other numbers must agree to 1e-9, relative. On several ranks, each must print
exactly what one does.
"""

import argparse
import itertools
import math
import subprocess
import sys
from pathlib import Path

TOLERANCE = 1e-9


def words_agree(actual: str, expected: str) -> bool:
    if expected.isdigit():
        return actual == expected
    try:
        return math.isclose(float(actual), float(expected), rel_tol=TOLERANCE)
    except ValueError:
        return actual == expected


def lines_agree(actual: str, expected: str) -> bool:
    pairs = itertools.zip_longest(
        actual.split(), expected.split(), fillvalue="")
    return all(words_agree(*pair) for pair in pairs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("expected", type=Path)
    parser.add_argument("--ranks", type=int)
    parser.add_argument("--launcher", help="it takes the number of ranks next")
    arguments = parser.parse_args()

    output = subprocess.check_output([arguments.program], text=True)
    if arguments.ranks:
        command = [*arguments.launcher.split(), str(arguments.ranks), arguments.program]
        shared = subprocess.check_output(command, text=True)
        if sorted(shared.splitlines()) != sorted(output.splitlines() * arguments.ranks):
            print(f"one rank prints:\n{output}but {arguments.ranks} print:\n{shared}")
            return 1
    lines = itertools.zip_longest(
        output.splitlines(), arguments.expected.read_text().splitlines(),
        fillvalue="(no line)")
    status = 0
    for number, (actual, expected) in enumerate(lines, start=1):
        if not lines_agree(actual, expected):
            print(f"{arguments.expected}:{number}: the output differs")
            print(f"  expected: {expected}\n  actual:   {actual}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
