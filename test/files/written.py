"""Runs writer.cpp, and tells what it writes."""

import os
import random
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "python"), str(ROOT / "test/examples")]

WRITER = os.environ["FILE_WRITER"]
MPIRUN = os.environ.get("MPIRUN", "").split()

STEMS = {2: 'square "2\\平面"', 3: "cube"}
NODE = 'node/節 "5", x'
# The sampled axes, the components and the type.
FIELDS = {
    "cell": ((0, 0, 0), 1, np.float64),
    NODE: ((1, 1, 1), 5, np.float32),
    "face": ((0, 1, 0), 2, np.float64),
    "edge": ((1, 0, 1), 1, np.float32),
}
LAYERS = [-8, -4, -2, -1.5]
# The sampled axes and the components of the fields on those layers, and on their surface.
LAYERED = {"cell": ((0, 0, 0), 1), "node": ((1, 1, 1), 1), "top": ((0, 0, 1), 1), "flat": ((0, 1), 2),
           "flat node": ((1, 1), 1)}
WHOLE = 2**60 + 1


def command(ranks, *arguments):
    return [*([*MPIRUN, str(ranks)] if ranks > 1 else []), WRITER, *map(str, arguments)]


def killed_runs(words, folder):
    """Kills a program again and again, and yields the step that each run started from. A run gets more time after one
    that saved nothing, so that the steps go on however slow the disk is."""
    chance = random.Random(1)
    longest, last = 0.06, None
    for _ in range(300):
        with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE) as run:
            step = int(run.stdout.readline())
            time.sleep(chance.uniform(0, longest))
            run.kill()
        longest = min(1.5 * longest, 5) if step == last else max(longest / 1.5, 0.06)
        last = step
        yield step
    raise AssertionError("300 kills were not enough")


def linear(positions, components):
    """At positions whose last index is the axis. Every value is a short binary fraction, and so is exact."""
    values = positions @ (10.0 ** np.arange(positions.shape[-1]))
    return values if components == 1 else values[..., None] * np.arange(1, components + 1)


class InFolder(unittest.TestCase):
    def new_folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def write(self, ranks=1):
        folder = self.new_folder()
        subprocess.run(command(ranks), cwd=folder, check=True)
        return folder
