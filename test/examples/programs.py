"""Runs the example programs, each test in a folder of its own."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["EXAMPLES_BIN"])
# It takes the number of ranks next.
MPIRUN = os.environ.get("MPIRUN", "").split()
SOURCES = Path(__file__).resolve().parents[2] / "examples"


def sets(*assignments: str) -> list[str]:
    return [word for pair in assignments for word in ("--set", pair)]


# Flags that make each example end at once.
TINY = {
    "advection": sets("mesh.cells=64", "time.end=0.1"),
    "blast": sets("mesh.cells=64", "time.end=0.01"),
    "dendrite": sets("mesh.cells=128", "time.end=2"),
    "diffusion": sets("mesh.cells=32", "time.end=0.001"),
    "mhd": sets("mesh.cells=64", "time.end=0.02"),
}
# The same for those whose keys are their own.
TINY_CITY = sets("mesh.cells=[32, 16, 16]", "mesh.block_cells=4", "scalar.radius=20", "time.end=5")
TINY_QUAKE = sets("grid.cells=[16, 16, 8]", "grid.spacing=800", "absorber.cells=2", "mesh.block_cells=4",
                  "basin.1.centre=[6400, 6400]", "basin.1.radii=[900, 900, 900]", "time.step=auto", "time.steps=60")
TINY_OCEAN = sets("mesh.cells=[32, 32]", "mesh.block_cells=4", "mesh.levels=2", "mixing.horizontal_viscosity=2e4",
                  "time.end=1e5")
TINY_COLLAPSE = sets("model.stars=500", "mesh.levels=3", "time.end=0.5")
EVERY_TINY = {**TINY, "collapse": TINY_COLLAPSE, "les": TINY_CITY, "ocean": TINY_OCEAN, "seismic": TINY_QUAKE}
# The fields that each example draws.
DRAWN = {"advection": ["u"], "blast": ["density", "pressure"], "dendrite": ["phi", "u"], "diffusion": ["u"],
         "mhd": ["current", "density", "pressure"]}
SMALL_PICTURES = sets("output.pixels=32")


def figures(summary: str) -> dict[str, float]:
    """The number that opens each row of a closing summary."""
    rows = re.findall(r"^(\S.*?)  +(-?\d\S*)", summary, re.MULTILINE)
    return {name: float(number) for name, number in rows}


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, name: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [BIN / name, *arguments],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def succeed(self, name: str, *arguments: str) -> dict[str, float]:
        result = self.launch(name, *arguments, "--overwrite")
        self.assertEqual(result.returncode, 0, result.stderr)
        return figures(result.stdout)
