"""A run that is stopped and restarted leaves the files of an unbroken one."""

import signal
import subprocess
import time
import unittest
from pathlib import Path
from subprocess import PIPE

import netCDF4
from programs import BIN, EVERY_TINY, MPIRUN, SMALL_PICTURES, TINY, ProgramTest, figures, sets

# Long enough to be stopped on the way, with a regrid between any two outputs.
LONGER = {
    "advection": sets("time.end=4"),
    "blast": sets("time.end=0.15"),
    "collapse": sets("time.end=1.6"),
    "dendrite": sets("time.end=100"),
    "diffusion": sets("time.end=0.04", "mesh.block_cells=4"),
    "les": sets("time.end=100", "scheme.subgrid=deardorff", "mesh.tolerance=1", "output.average_from=1",
                "tracers.count=100", "tracers.interval=30"),
    "mhd": sets("time.end=0.6", "mesh.max_block_cells=8"),
    "ocean": sets("time.end=3e6", "wind.ramp=0", "mesh.tolerance=0.02", "mesh.regrid_interval=10", "floats.depth=5"),
    "seismic": sets("time.steps=400"),
}
OFTEN = sets("output.pictures=5", "output.snapshots=7", "output.checkpoints=0")


class Restart(ProgramTest):
    def files(self, folder: str) -> dict[str, bytes]:
        def contents(path: Path) -> bytes:
            if path.suffix != ".nc":
                return path.read_bytes()
            with netCDF4.Dataset(path) as file:
                return b"".join(variable[:].tobytes() for variable in file.variables.values())

        return {path.name: contents(path) for path in (self.folder / folder).iterdir() if path.suffix != ".h5"}

    def interrupt(self, how: int, name: str, *arguments: str) -> str:
        """Sends the signal once the run has added a row to its history."""
        history = self.folder / "broken" / name / "history.csv"
        rows = max(2, len(history.read_bytes().splitlines()) if history.exists() else 0)
        command = [str(BIN / name), *arguments, "--output", f"broken/{name}"]
        with subprocess.Popen(command, cwd=self.folder, stdout=PIPE, stderr=PIPE, text=True) as run:
            while run.poll() is None and not (history.exists() and len(history.read_bytes().splitlines()) > rows):
                time.sleep(0.0005)
            run.send_signal(how)
            summary, log = run.communicate()
        self.assertEqual((run.returncode, summary), (-how if how == signal.SIGKILL else 0, ""), log)
        return log

    def test_after_signals_and_on_other_ranks(self) -> None:
        self.assert_restarts(EVERY_TINY)

    def test_with_subcycling(self) -> None:
        runs = {"advection": TINY["advection"],
                "seismic": [*EVERY_TINY["seismic"], *sets("mesh.points_per_wavelength=0")]}
        self.assert_restarts({name: [*tiny, *sets("time.subcycle=true")] for name, tiny in runs.items()})

    def assert_restarts(self, runs: dict[str, list[str]]) -> None:
        for name, tiny in runs.items():
            with self.subTest(name):
                flags = [*tiny, *LONGER[name], *OFTEN, *SMALL_PICTURES]
                unbroken = self.succeed(name, *flags, "--output", f"whole/{name}")
                self.assertIn("--restart continues", self.interrupt(signal.SIGINT, name, *flags))
                self.assertIn("--restart continues", self.interrupt(signal.SIGTERM, name, "--restart"))
                self.interrupt(signal.SIGKILL, name, "--restart")
                command = [*([*MPIRUN, "3"] if MPIRUN else []), str(BIN / name), "--restart",
                           "--output", f"broken/{name}"]
                summary = subprocess.check_output(command, cwd=self.folder, text=True, stderr=subprocess.DEVNULL)
                self.assertEqual(figures(summary), unbroken)
                self.assertEqual(summary.count("steps"), 1)
                whole, broken = self.files(f"whole/{name}"), self.files(f"broken/{name}")
                self.assertEqual(sorted(broken), sorted(whole))
                self.assertEqual([file for file in whole if whole[file] != broken[file]], [])

    def test_finished_run_can_be_made_longer_but_not_shorter(self) -> None:
        flags = [*TINY["advection"], *SMALL_PICTURES, *sets("time.step=0.01")]
        expected = self.succeed("advection", *flags, *sets("time.end=0.3"), "--output", "whole")
        self.succeed("advection", *flags)
        self.assertEqual(self.succeed("advection", "--restart", *sets("time.end=0.295")), expected)
        elsewhere = self.succeed("advection", "--restart", "output/advection/checkpoint.h5", "--output", "new")
        self.assertEqual(elsewhere, expected)
        refusals = {"time.end=0.2": "before the checkpoint's", "time.step=auto": "cannot change 'time.step'",
                    "mesh.cells=128": "cannot change 'mesh.cells'", "mesh.adaptive=false": "cannot change"}
        for change, message in refusals.items():
            self.assertIn(message, self.launch("advection", "--restart", *sets(change)).stderr)
        self.assertIn("the program 'advection'", self.launch("blast", "--restart", "whole/checkpoint.h5").stderr)

    def test_earlier_output_stays_unless_it_is_given_up(self) -> None:
        flags = [*TINY["advection"], *SMALL_PICTURES, "--output", "out"]
        self.succeed("advection", *flags)
        before = self.files("out")
        other = [*flags, *sets("model.radius=0.2", "output.snapshots=0", "output.pictures=1")]
        self.assertRegex(self.launch("advection", *other).stderr, "earlier run.*--restart.*--overwrite")
        self.assertEqual(self.files("out"), before)
        self.succeed("advection", *other)  # with --overwrite
        self.assertNotEqual(self.files("out")["history.csv"], before["history.csv"])
        self.assertEqual(sorted(self.files("out")), [".amrcc-files", "history.csv", "u_0000.png", "u_0001.png"])


if __name__ == "__main__":
    unittest.main()
