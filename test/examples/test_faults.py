"""Inputs that invite a wrong answer with status 0. Each gives the right one, or is refused with its cause."""

import math
import subprocess
import unittest

from programs import BIN, EVERY_TINY, MPIRUN, SMALL_PICTURES, TINY, TINY_CITY, TINY_QUAKE, ProgramTest, sets
from test_les import QUIET, Les
from test_seismic import Seismic, misfit, station

BARE = sets("mesh.size=[64, 32, 32]", "mesh.cells=[32, 16, 16]", "mesh.block_cells=4", "air.lapse_rate=0",
            "sides.x=periodic", "top.damping_depth=8", "buildings.map=none", "start.temperature_noise=0") + QUIET
NO_SCALAR = sets("scalar.source=none")


class Air(Les):
    def test_cold_ground_warms_no_air(self):
        self.succeed("les", *BARE, *NO_SCALAR, *sets("wind.velocity=[2, 0]", "ground.heat_flux=-0.03", "time.end=30"))
        temperature = self.table("profiles.csv")["temperature"]
        self.assertLess(max(temperature), 300.02)
        self.assertLess(temperature[0], 299.9)

    def test_level_flow_has_no_variance_on_any_level(self):
        self.succeed("les", *BARE, *NO_SCALAR, *sets("start.velocity_noise=0", "time.end=2"))
        profiles = self.table("profiles.csv")
        self.assertLess(max(max(profiles[f"{name}_variance"]) for name in ("u", "v", "temperature")), 1e-20)
        self.assertLess(max(profiles["w_variance"]), (2 * 1e-5) ** 2)  # a cell times the divergence that is allowed

    def test_street_is_that_of_the_uniform_grid(self):
        def wind(*assignments):
            self.succeed("les", *BARE, *NO_SCALAR, *sets("start.velocity_noise=0", "time.end=10", *assignments))
            return self.table("map.csv")["u"]

        for ours, uniform in zip(wind("mesh.refine=[0, 8, 0, 8, 0, 8]"), wind("mesh.levels=1")):
            self.assertAlmostEqual(ours / uniform, 1, delta=0.01)

    def test_source_wraps_around_a_periodic_side(self):
        def variances(y):
            self.succeed("les", *BARE, *sets("start.velocity_noise=0", "time.end=3", f"scalar.source=[32, {y}, 5]"))
            return self.table("profiles.csv")["scalar_variance"]

        self.assertLess(misfit([variances(0)], [variances(16)]), 1e-9)

    def test_scalar_stays_positive_and_whole(self):
        for advection in ("upwind5", "central2"):
            self.succeed("les", *BARE, *sets("time.end=20", "output.average_from=19.9999", "scalar.radius=3",
                                             "scalar.source=[32, 16, 6]", "mesh.levels=1", "output.street_height=5",
                                             f"scheme.advection={advection}"))
            self.assertGreaterEqual(min(self.table("map.csv")["scalar"]), 0)
            self.assertAlmostEqual(sum(self.table("profiles.csv")["scalar"]) * 64 * 32 * 2, 20, delta=1e-9)

    def test_gravity_waves_do_not_grow_with_either_correction(self):
        for correction in ("every-stage", "last-stage"):
            self.case("convective_layer", "mesh.cells=[16, 16, 16]", "mesh.block_cells=16", "ground.heat_flux=0",
                      "air.inversion_height=0", "start.velocity_noise=0.01", "start.temperature_noise=0",
                      "top.damping_depth=0", "scheme.subgrid=none", "time.end=20000", "scheme.divergence=1e-9",
                      f"scheme.correction={correction}")
            energy = self.table("series.csv")["kinetic_energy"]
            self.assertLess(max(energy), 1.5 * energy[0])

    def test_longer_run_averages_as_an_unbroken_one_or_is_refused(self):
        flags = [*BARE, *NO_SCALAR, *sets("time.step=0.25", "output.checkpoints=1")]
        self.succeed("les", *flags, *sets("time.end=10"))
        unbroken = self.table("profiles.csv")
        self.succeed("les", *flags, *sets("time.end=2.5"))
        refusal = self.launch("les", "--restart", *sets("time.end=3")).stderr
        self.assertIn("begin at 1.25. Set 'output.average_from'", refusal)
        self.succeed("les", "--restart", *sets("time.end=10"))
        self.assertEqual(self.table("profiles.csv"), unbroken)


class Ground(Seismic):
    ROCK = sets("absorber.cells=0", "layer.2.top=9000", "station.1.position=[2450, 2450, 0]",
                *(f"station.{number}.position=[3000, 3200, 0]" for number in (2, 3, 4)))

    def test_source_on_a_coarse_fine_interface(self):
        flags = self.ROCK + sets("grid.cells=[48, 48, 32]", "basin.1.centre=[2400, 2400]", "basin.1.vs=1500",
                                 "basin.1.vp=2700", "basin.1.radii=[400, 400, 300]", "time.step=0.006",
                                 "time.steps=300", "source.1.position=[2200, 2300, 1600]")
        self.assert_match(self.traces(*flags), self.traces(*flags, *sets("mesh.adaptive=false")), 0.05)

    def test_vertical_dip_slip_in_the_surface_is_silent_and_a_thrust_converges(self):
        def vertical(refinement, dip):
            cells = 48 * refinement
            rows = self.traces(*self.ROCK, *sets(
                "basin=[]", f"grid.cells=[{cells}, {cells}, {32 * refinement}]", f"grid.spacing={100 // refinement}",
                f"time.step={0.01 / refinement}", f"time.steps={160 * refinement}", f"time.record_every={refinement}",
                "source.1.position=[1400, 1600, 0]", f"source.1.dip={dip}", "source.1.rake=90"))
            return math.hypot(*(row[2] for row in station(rows, 0)))

        thrust = vertical(1, 45)
        self.assertAlmostEqual(thrust / vertical(2, 45), 1, delta=0.1)
        self.assertLess(vertical(1, 90), 1e-6 * thrust)

    def test_station_in_the_surface_is_not_half_a_cell_down(self):
        """In the free surface, the horizontal speed changes with depth as minus the vertical one does along it."""
        def radial(refinement, depth):
            cells = 48 * refinement
            rows = self.traces(*self.ROCK, *sets(
                "basin=[]", f"grid.cells=[{cells}, {16 * refinement}, {32 * refinement}]",
                f"grid.spacing={100 // refinement}",
                f"time.step={0.01 / refinement}", f"time.steps={220 * refinement}", f"time.record_every={refinement}",
                "source.1.position=[1400, 400, 400]", "source.1.strike=90", "source.1.dip=45", "source.1.rake=90",
                *(f"station.{number}.position=[2800, 400, {depth}]" for number in range(1, 5))))
            return [row[:1] for row in station(rows, 0)]

        self.assertLess(misfit(radial(1, 0), radial(2, 0)), misfit(radial(1, 50), radial(2, 0)) / 2)

    def test_thin_layers_carry_the_shear_wave_of_their_mean_rigidity(self):
        """Along layers far thinner than a cell, a horizontal shear wave sees their arithmetic mean, as Backus found."""
        def run(speeds):
            (self.folder / "run.toml").write_text("".join(
                f"[[layer]]\ntop = {25 * at}\nvp = 4000\nvs = {vs}\ndensity = 2000\nqp = 1e9\nqs = 1e9\n"
                for at, vs in enumerate(speeds)) + "".join(
                f"[[source]]\nposition = [{50 + 100 * x}, 800, {50 + 100 * z}]\nmoment = 1e12\nstrike = 0\ndip = 90\n"
                'rake = 0\ntime_function = "kupper"\nstart = 0\nduration = 1\n' for x in range(4) for z in range(4))
                + '[[station]]\nname = "A"\nposition = [200, 2800, 50]\n')
            rows = self.traces("run.toml", *sets("grid.cells=[4, 64, 4]", "mesh.block_cells=4", "absorber.cells=0",
                                                 "time.steps=500"))
            return max(rows, key=lambda row: abs(row[1]) if row[0] < 1.55 else 0)[0]

        self.assertAlmostEqual(run([1000, 2000] * 8), run([math.sqrt(2.5e6)]), delta=0.021)

    def test_sac_names_differ(self):
        self.traces(*TINY_QUAKE, *sets("station.1.name=STATION_NORTH", "station.2.name=STATION_SOUTH"))
        names = [(self.folder / f"output/seismic/STATION_{side}.Vx.sac").read_bytes()[440:448]
                 for side in ("NORTH", "SOUTH")]
        self.assertEqual(names, [b"STATION_", b"STATIO~2"])


class Runs(ProgramTest):
    def names(self):
        return {path.name for path in (self.folder / "out").iterdir()}

    def test_soft_gas_keeps_its_pressure(self):
        run = self.succeed("blast", *SMALL_PICTURES, *sets(
            "mesh.cells=64", "model.gamma=1.01", "model.blast_radius=0.016", "time.end=0.05"))
        self.assertGreater(run["least pressure"], 0)
        self.assertLess(abs(run["energy drift"]), 1e-13)

    def test_as_many_snapshots_as_were_asked_for(self):
        cases = [("les", sets("time.end=1", "time.step=0.1")), ("blast", sets("time.end=1e-3", "time.step=1e-4")),
                 ("les", sets("time.end=1")), ("blast", sets("time.end=1e-5")), ("advection", sets("time.end=1e-3"))]
        for name, flags in cases:
            self.succeed(name, *EVERY_TINY[name], *SMALL_PICTURES, *flags, *sets("output.snapshots=10"), "--output=out")
            self.assertEqual(sum(name.endswith(".hdf") for name in self.names()), 11, (name, flags))

    def test_files_of_others_stay_and_those_of_the_old_run_go(self):
        (self.folder / "out").mkdir()
        flags = [*SMALL_PICTURES, "--output=out"]
        for name, file in (("seismic", "ROCK.Vx.sac"), ("les", "map.csv"), ("advection", "u_0004.png")):
            (self.folder / "out" / file).write_text("observed")
            self.assertIn(f"{file}' exists already", self.launch(name, *EVERY_TINY[name], *flags).stderr)
            self.assertEqual(self.names(), {file})
            (self.folder / "out" / file).unlink()
        theirs = {"OBSERVED.Vx.sac", "photo_0001.png", "notes.txt"}
        for file in theirs:
            (self.folder / "out" / file).write_text("observed")
        self.succeed("seismic", *TINY_QUAKE, *flags, *sets('station.1.name=a/"b", c'))
        self.succeed("les", *TINY_CITY, *flags)
        (self.folder / "out/u_0001.png").unlink()
        self.succeed("advection", *TINY["advection"], *flags, *QUIET)
        self.assertEqual(self.names() - theirs, {".amrcc-files", "history.csv", "u_0000.png", "u_0001.png"})
        self.assertLessEqual(theirs, self.names())

    def test_second_run_in_a_folder_is_refused(self):
        command = [BIN / "advection", *TINY["advection"], *SMALL_PICTURES, *sets("time.end=1e6"), "--output=out"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as first:
            while first.poll() is None and not (self.folder / "out/history.csv").exists():
                pass
            second = self.launch("advection", *TINY["advection"], "--output=out", "--overwrite")
            first.kill()
        self.assertIn("another run is writing to 'out'", second.stderr)

    def test_slips_are_refused_with_what_was_meant(self):
        (self.folder / "sea.asc").write_text("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 150\n35 53\n")
        (self.folder / "dots.toml").write_text("a." * 100000 + "b = 1\n")
        refusals = [
            ("les", sets("air.temperature=27"), "kelvins"),
            ("les", sets("ground.heat_flux=none", "ground.temperature=30"), "kelvins"),
            ("les", sets("buildings.heat_flux=120"), "K m/s"),
            ("les", sets("air.lapse_rate=6.5"), "K/m"),
            ("les", sets("buildings.map=sea.asc"), "above the ground"),
            ("les", sets("buildings.origin=[10, 0]"), "the inflow at x = 0 cuts a building"),
            ("les", sets("scheme.subgrid=deardorff", "scheme.smagorinsky=0.1"), "'scheme.smagorinsky' has no effect"),
            ("seismic", sets("source.1.moment=6.5"), "N m. A magnitude of 6.5 is a moment of 7.08e+18"),
            ("seismic", sets("layer.1.vs=2"), "m/s, not km/s"),
            ("blast", sets("model.problem=sod", "model.blast_energy=2"), "'model.blast_energy' has no effect"),
            ("advection", ["dots.toml"], "dots.toml:1: a key has more than 16 dots"),
        ]
        for name, flags, message in refusals:
            result = self.launch(name, *EVERY_TINY[name], *flags)
            self.assertEqual(result.returncode, 1, flags)
            self.assertIn(message, result.stderr)

    def test_restart_refuses_a_key_that_only_the_start_reads(self):
        for name, key in (("blast", "model.blast_energy"), ("dendrite", "model.undercooling")):
            self.succeed(name, *TINY[name], *SMALL_PICTURES)
            self.assertIn(f"cannot change '{key}'", self.launch(name, "--restart", *sets(f"{key}=0.5")).stderr)

    @unittest.skipUnless(MPIRUN, "it needs MPI")
    def test_error_is_printed_once(self):
        result = subprocess.run([*MPIRUN, "3", BIN / "advection", *sets("mesh.cells=-1")], cwd=self.folder,
                                capture_output=True, text=True, timeout=120)
        self.assertEqual((result.returncode, result.stderr.count("'mesh.cells' must be")), (1, 1))


if __name__ == "__main__":
    unittest.main()
