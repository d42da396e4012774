"""The examples that have particles, against closed forms."""

import math
import sys
import unittest

import numpy as np
from programs import SOURCES, TINY_CITY, ProgramTest, sets

sys.path.append(str(SOURCES.parent / "python"))
import amr_snapshot  # noqa: E402

QUIET = sets("output.pictures=1", "output.pixels=32", "output.snapshots=1", "output.checkpoints=0")


class WithParticles(ProgramTest):
    def first_and_last(self, example, name):
        files = amr_snapshot.series(self.folder / "output" / example / f"{name}.hdf.series")
        return (amr_snapshot.read_particles(files[at][1]) for at in (0, -1))


class Collapse(ProgramTest):
    def test_a_cold_sphere_falls_in_the_free_fall_time(self):
        found = self.succeed("collapse", *QUIET, *sets("model.stars=8000", "mesh.levels=5", "time.end=1.16"))
        self.assertAlmostEqual(found["free-fall time"] / (math.pi / math.sqrt(8)), 1, delta=0.02)
        self.assertLess(found["least mean radius"], 0.15)

    def test_a_plummer_sphere_keeps_its_energy_and_its_size_for_ten_crossings(self):
        found = self.succeed("collapse", str(SOURCES / "collapse/plummer.toml"), *QUIET,
                             *sets("model.stars=5000", "mesh.levels=5", "time.share_of_fall=0.4"))
        self.assertLess(found["energy change"], 0.01)
        self.assertEqual(found["stars left"], 5000)
        stars = amr_snapshot.read_particles(self.folder / "output/collapse/stars_0001.hdf")
        # Half of the stars of the sphere without its outermost hundredth lie within this.
        median = (0.495 ** (-2 / 3) - 1) ** -0.5
        self.assertAlmostEqual(np.median(np.linalg.norm(stars["position"], axis=1)) / median, 1, delta=0.15)


class Tracers(WithParticles):
    def test_they_keep_to_the_streamlines_of_a_vortex_across_an_interface(self):
        size = 2 * math.pi
        self.succeed("les", str(SOURCES / "les/taylor_green.toml"), *QUIET,
                     *sets(f"mesh.size=[{size}, {size}]", "mesh.cells=[64, 64]", "mesh.block_cells=4", "mesh.levels=2",
                           "mesh.refine=[1, 3, 1, 4]", "time.end=6", "tracers.count=500"))
        first, last = self.first_and_last("les", "tracers")
        before, after = (np.sin(each["position"]).prod(axis=1) for each in (first, last))
        np.testing.assert_allclose(after, before, atol=0.02)
        self.assertGreater(np.linalg.norm(last["position"] - first["position"], axis=1).mean(), 1)

    def test_a_uniform_wind_carries_each_release_for_its_own_time(self):
        self.succeed("les", str(SOURCES / "les/taylor_green.toml"), *QUIET,
                     *sets("mesh.size=[8, 8, 8]", "mesh.cells=[8, 8, 8]", "mesh.block_cells=4", "start.vortex=0",
                           "wind.velocity=[3, -1]", "wind.exponent=0", "time.step=0.1", "time.end=4.5",
                           "tracers.count=2", "tracers.box=[1, 1, 2, 2, 3, 3]", "tracers.interval=2"))
        _, last = self.first_and_last("les", "tracers")
        np.testing.assert_allclose(last["released"], [0, 0, 2, 2, 4, 4], atol=1e-9)
        expected = ([1, 2, 3] + np.outer(4.5 - last["released"], [3, -1, 0])) % 8
        np.testing.assert_allclose(last["position"], expected, atol=1e-9)

    def test_they_stay_out_of_buildings_and_leave_with_the_outflow(self):
        flags = [*TINY_CITY, *QUIET, *sets("tracers.count=4000", "tracers.box=[0, 384, 0, 192, 0, 30]", "time.end=30")]
        left = self.succeed("les", *flags)["tracers left"]
        first, last = self.first_and_last("les", "tracers")
        self.assertTrue(4000 > len(first["id"]) > left > 1000)
        air = amr_snapshot.read_field(self.folder / "output/les/snapshot_0001.hdf", "air")
        i, j, k = (last["position"] // [12, 12, 9]).astype(int).T
        self.assertTrue(air[k, j, i].all())
        gone = ~np.isin(first["id"], last["id"])
        self.assertGreater(first["position"][gone, 0].min(), 200)


class Floats(WithParticles):
    def test_a_steady_wind_drives_them_along_a_cycloid(self):
        time, f = 5e4, 1e-4
        self.succeed("ocean", str(SOURCES / "ocean/ekman.toml"), *QUIET,
                     *sets("grid.depth=10", "grid.layers=1", "wind.ramp=0", "grid.x=[0, 16e3]",
                           "grid.y=[0, 16e3]", "mesh.cells=[32, 32]", "mesh.levels=2", "mesh.refine=[0, 4e3, 0, 4e3]",
                           f"time.end={time}", "time.step=100", "output.records=0", "floats.count=[5, 4]"))
        first, last = self.first_and_last("ocean", "floats")
        radius = 0.1 / (1000 * 10 * f * f)
        expected = radius * np.array([1 - math.cos(f * time), math.sin(f * time) - f * time])
        np.testing.assert_allclose(last["displacement"], [expected] * 20, atol=0.01 * np.linalg.norm(expected))
        moved = (first["position"][:, :2] + last["displacement"]) % 16e3
        np.testing.assert_allclose(last["position"][:, :2], moved, atol=1e-6)

    def test_on_a_sphere_they_go_round_an_island(self):
        found = self.succeed("ocean", *QUIET, *sets(
            "grid.coordinates=spherical", "grid.x=[0, 16]", "grid.y=[50, 66]", "mesh.cells=[32, 32]", "mesh.levels=2",
            "mesh.block_cells=4", "mesh.refine=[0, 8, 50, 66]", "bottom.seamount=[8, 58, 3, 6000]", "wind.ramp=0",
            "mixing.horizontal_viscosity=2e4", "time.end=2e6", "output.records=0", "floats.depth=10"))
        first, last = self.first_and_last("ocean", "floats")
        self.assertTrue(400 > len(first["id"]) == found["floats"] > 300)
        self.assertGreater(np.linalg.norm(last["position"][:, :2] - [8, 58], axis=1).min(), 2)
        degrees = (last["position"] - first["position"])[:, :2]
        cosine = np.cos(np.radians(last["position"][:, 1] + first["position"][:, 1]) / 2)
        metres = np.radians(degrees) * 6.371e6 * np.stack([cosine, 1 + 0 * cosine], axis=1)
        self.assertGreater(np.abs(metres[:, 0]).max(), 1e4)
        np.testing.assert_allclose(metres, last["displacement"], atol=0.01 * np.abs(metres).max())


class BadInput(ProgramTest):
    def test_it_is_refused_by_name(self):
        for name, assignment, message in [
            ("collapse", "mesh.half_width=1", "'mesh.half_width' must be a number from 2 to"),
            ("les", "tracers.box=[0, 400, 0, 1, 0, 1]", "'tracers.box' needs x0 <= x1 <= 384"),
            ("ocean", "floats.depth=3001", "'floats.depth' must be a number from 0 to 3000"),
        ]:
            with self.subTest(assignment):
                result = self.launch(name, *sets(assignment))
                self.assertEqual(result.returncode, 1)
                self.assertIn(f"--set {assignment}: {message}", result.stderr)
                self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
