"""The MHD example: its invariants through regrids, and its order on an exact solution."""

import math
import subprocess
import unittest

from programs import BIN, MPIRUN, SMALL_PICTURES, SOURCES, ProgramTest, figures, sets

QUIET = SMALL_PICTURES + sets("output.pictures=1", "output.snapshots=0", "output.checkpoints=0")
# Blocks double once, and then split.
SMALL_VORTEX = sets("mesh.cells=128", "mesh.block_cells=4", "mesh.max_block_cells=8", "mesh.levels=3",
                    "mesh.tolerance=0.5")


class Mhd(ProgramTest):
    def assert_invariants(self, run):
        self.assertLess(run["max |h div B|"], 1e-13)
        self.assertLess(abs(run["mass drift"]), 1e-14)
        self.assertLess(abs(run["energy drift"]), 1e-14)
        self.assertGreater(run["least pressure"], 0)


class Vortex(Mhd):
    def test_invariants_hold_through_shocks_and_regrids(self):
        run = self.succeed("mhd", *SMALL_VORTEX, *QUIET)
        self.assert_invariants(run)
        rows = [line.split(",") for line in (self.folder / "output/mhd/history.csv").read_text().splitlines()[1:]]
        cells = [float(row[2]) for row in rows]
        self.assertGreater(len(set(cells)), 4)
        self.assertLess(max(cells), 128**2)
        self.assertGreater(run["blocks"], 8**2)
        # p / (γ − 1) + ρ / 2 + 1 / (8π), less what averaging B on coarse cells takes.
        self.assertAlmostEqual(float(rows[-1][3]), (5 / 8 + 25 / 72 + 1 / 8) / math.pi, delta=1e-3)

    def test_blocks_split_at_the_edge_that_is_asked_for(self):
        def run(edge):
            return self.succeed("mhd", *QUIET, *sets("mesh.cells=64", "time.end=0.1", f"mesh.max_block_cells={edge}",
                                                     "mesh.adaptive=false"))

        whole, split = run("auto"), run(8)
        self.assertEqual((whole["blocks"], split["blocks"]), (1, 64))
        self.assertEqual(whole["least pressure"], split["least pressure"])

    def test_negative_pressure_stops_the_run(self):
        # Such a stiff gas has little thermal energy.
        result = self.launch("mhd", *QUIET, *sets("mesh.cells=64", "model.gamma=3", "time.end=2"))
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertRegex(result.stderr, r"the least pressure -\S+ at time \S+, but both must be positive")

    @unittest.skipUnless(MPIRUN, "it needs MPI")
    def test_ranks_agree(self):
        flags = [*SMALL_VORTEX, *QUIET, *sets("time.end=0.15")]
        summary = subprocess.check_output([*MPIRUN, "3", BIN / "mhd", *flags], cwd=self.folder, text=True,
                                          stderr=subprocess.DEVNULL)
        self.assertEqual(figures(summary), self.succeed("mhd", *flags))


class AlfvenWave(Mhd):
    def error(self, cells, *assignments):
        run = self.succeed("mhd", str(SOURCES / "mhd/alfven.toml"), *QUIET, *sets(f"mesh.cells={cells}", *assignments))
        self.assert_invariants(run)
        self.assertEqual(run["cells"], cells**2 * (1 if "mesh.adaptive=false" in assignments else 7 / 16))
        return run["mean error"]

    def assert_second_order(self, *assignments):
        coarse, fine = (self.error(cells, *assignments) for cells in (64, 128))
        self.assertGreater(math.log2(coarse / fine), 1.9)
        # The wave's amplitude in (v, B) is 0.14.
        self.assertLess(fine, 0.02 * 0.14)

    def test_uniform_mesh(self):
        self.assert_second_order("mesh.adaptive=false")

    def test_coarse_fine_interface(self):
        self.assert_second_order()

    def test_wave_has_moved_after_a_quarter_period(self):
        # After a whole period, a wave that stood still or ran backwards would have no error either.
        self.assertLess(self.error(128, f"time.end={0.25 / math.sqrt(5)}"), 0.01 * 0.14)


if __name__ == "__main__":
    unittest.main()
