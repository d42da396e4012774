"""The ocean example, against closed forms and its own invariants. It is read through `ocean.nc`, as users read it."""

import math
import subprocess
import unittest

import netCDF4
import numpy as np
from programs import BIN, MPIRUN, SMALL_PICTURES, SOURCES, TINY_OCEAN, ProgramTest, figures, sets

QUIET = SMALL_PICTURES + sets("output.pictures=1", "output.snapshots=0", "output.checkpoints=0")
CLOSED = sets("surface.restoring_time=none")
SPHERE = sets("grid.coordinates=spherical", "grid.x=[-20, 0]", "grid.y=[20, 40]", "mesh.refine=[-20, -16, 20, 40]")


class Ocean(ProgramTest):
    def case(self, name, *assignments):
        return self.succeed("ocean", str(SOURCES / f"ocean/{name}.toml"), *QUIET, *sets(*assignments))

    def tiny(self, *flags):
        return self.succeed("ocean", *TINY_OCEAN, *QUIET, *flags)

    def read(self, *names):
        with netCDF4.Dataset(self.folder / "output/ocean/ocean.nc") as file:
            return [np.ma.filled(file[name][:], np.nan) for name in names]

    def assert_conserved(self, run):
        self.assertLess(abs(run["volume drift"]), 1e-14)
        self.assertLess(abs(run["rise of mean temperature"]), 1e-12)
        self.assertLess(abs(run["rise of mean salinity"]), 1e-12)


class LockExchange(Ocean):
    def check(self, speed_up, *assignments):
        self.assert_conserved(self.case("lock_exchange", *assignments))
        time, z, x, temperature = self.read("time", "z", "x", "temperature")
        self.assertEqual((time[0], z[0]), (0, -19.5))
        self.assertAlmostEqual(time[-1] * speed_up, 61200)
        front = x[temperature[-1, 0, 0] < 17.5].max() + 250 - 32e3
        self.assertAlmostEqual(front / 30.3e3, 1, delta=0.05)
        self.assertGreater(temperature.min(), 5 - 1e-11)
        self.assertLess(temperature.max(), 30 + 1e-11)

    def test_front_runs_at_benjamins_speed(self):
        self.check(1)

    def test_four_times_the_gravity_doubles_it(self):
        self.check(2, "physics.gravity=39.24", "time.end=30600", "mixing.horizontal_viscosity=200")

    def test_lock_on_an_interface(self):
        self.check(1, "grid.y=[0, 4e3]", "mesh.cells=[128, 8]", "mesh.levels=2", "mesh.refine=[32e3, 64e3, 0, 4e3]")


class ClosedForms(Ocean):
    def test_ekman_spiral(self):
        self.case("ekman")
        z, u, v = self.read("z", "u", "v")
        exact = 0.1 * np.exp((1 + 1j) * z / math.sqrt(200) - 1j * math.pi / 4)
        np.testing.assert_allclose(u[-1, :, 0, 0] + 1j * v[-1, :, 0, 0], exact, atol=0.002 * 0.1)

    def period(self, *assignments):
        self.assert_conserved(self.case("seiche", *assignments))
        time, elevation = self.read("time", "elevation")
        west = elevation[:, 0, 0]
        before = np.flatnonzero(west[:-1] * west[1:] < 0)
        zeros = time[before] + (time[1] - time[0]) * west[before] / (west[before] - west[before + 1])
        self.assertGreater(abs(west[-30:]).max(), 0.095)
        return 2 * np.diff(zeros).mean()

    def test_seiche(self):
        self.assertAlmostEqual(self.period() / 10096.4, 1, delta=0.005)

    def test_seiche_through_an_interface(self):
        refined = ["grid.y=[0, 125e3]", "mesh.cells=[64, 8]", "mesh.levels=2", "mesh.refine=[0, 500e3, 0, 125e3]"]
        self.assertAlmostEqual(self.period(*refined) / 10096.4, 1, delta=0.005)

    def test_seiche_along_a_parallel(self):
        # So near the equator, the strip hardly turns. It is as long as the basin on the plane.
        text = (SOURCES / "ocean/seiche.toml").read_text().replace("coriolis = 0\nbeta = 0\n", "")
        (self.folder / "equator.toml").write_text(text)
        self.succeed("ocean", "equator.toml", *QUIET, *sets(
            "grid.coordinates=spherical", "grid.x=[0, 8.9932]", "grid.y=[-0.25, 0.25]", "time.end=10096.4"))
        (elevation,) = self.read("elevation")
        np.testing.assert_allclose(elevation[-1], elevation[0], atol=0.002)
        np.testing.assert_allclose(elevation[25], elevation[0] / 2, atol=0.002)

    def test_munk_gyre_on_a_refined_mesh(self):
        refined = self.case("munk", "mesh.adaptive=true")
        self.assertAlmostEqual(refined["transport in Sv"] / 32.2, 1, delta=0.01)
        self.assertLessEqual(refined["cells"], 128**2 / 3)

    def test_surface_fluxes_change_the_means_by_their_totals(self):
        run = self.tiny(*CLOSED, *sets("surface.heat_flux=-200", "surface.evaporation=1e-7", "time.end=864000"))
        self.assertAlmostEqual(run["rise of mean temperature"] / (-200 * 864000 / (1026 * 3992 * 3000)), 1, delta=1e-4)
        self.assertAlmostEqual(run["rise of mean salinity"] / (35e-7 * 864000 / 3000), 1, delta=1e-4)

    def test_convection_mixes_an_unstable_column(self):
        self.tiny(*CLOSED, *sets("initial.temperature=[4, 20]", "initial.thermocline=none", "wind.stress=[0, 0]",
                                 "time.end=2e6"))
        np.testing.assert_allclose(self.read("temperature")[0][-1], 12, atol=1e-6)


class Invariants(Ocean):
    def test_rest_over_a_seamount_on_an_interface(self):
        still = [*CLOSED, *sets("wind.stress=[0, 0]", "mixing.vertical_diffusivity=0", "mixing.shear=0", "time.end=2e6",
                                "physics.equation_of_state=nonlinear", "initial.salinity=[36, 34.5]")]
        for flags in (sets("bottom.seamount=[480e3, 900e3, 300e3, 2700]"),
                      sets("bottom.seamount=[480e3, 900e3, 300e3, 4000]"),
                      SPHERE + sets("bottom.seamount=[-15, 30, 3, 2700]")):
            run = self.tiny(*still, *flags)
            self.assertLess(run["greatest speed"], 1e-11)
            self.assert_conserved(run)

    def test_contents_are_kept_through_regrids_around_an_island(self):
        stirred = [*CLOSED, *sets("wind.ramp=0", "wind.stress=[0.5, 0.2]", "initial.salinity=[36, 34.5]",
                                  "mesh.tolerance=0.1", "mesh.regrid_interval=5", "time.end=2e6")]
        for flags in (sets("bottom.seamount=[1100e3, 900e3, 250e3, 4000]"),
                      SPHERE + sets("bottom.seamount=[-8, 30, 3, 4000]")):
            run = self.tiny(*stirred, *flags, *sets("mesh.cells=[64, 64]", "mesh.levels=3", "mesh.refine=none"))
            self.assert_conserved(run)
            rows = (self.folder / "output/ocean/history.csv").read_text().splitlines()[1:]
            self.assertGreater(len({row.split(",")[2] for row in rows}), 2)
            (temperature,) = self.read("temperature")
            self.assertLessEqual(np.nanmax(temperature), np.nanmax(temperature[0]) + 1e-11)
            self.assertGreaterEqual(np.nanmin(temperature), np.nanmin(temperature[0]) - 1e-11)

    @unittest.skipUnless(MPIRUN, "it needs MPI")
    def test_ranks_agree(self):
        flags = [*TINY_OCEAN, *QUIET, *sets("time.end=5e5", "bottom.seamount=[480e3, 900e3, 300e3, 4000]")]
        summary = subprocess.check_output([*MPIRUN, "3", BIN / "ocean", *flags], cwd=self.folder, text=True,
                                          stderr=subprocess.DEVNULL)
        on_ranks = self.read("temperature", "u")
        self.assertEqual(figures(summary), self.succeed("ocean", *flags))
        np.testing.assert_equal(self.read("temperature", "u"), on_ranks)


class Inputs(Ocean):
    def test_floor_and_first_state_come_from_netcdf(self):
        lon, lat, depth = np.arange(335.0, 360.1, 0.125), np.arange(45, 15, -0.125), np.array([0.0, 3000])
        with netCDF4.Dataset(self.folder / "sea.nc", "w") as file:
            for name, values in (("lon", lon), ("lat", lat), ("depth", depth)):
                file.createDimension(name, len(values))
                file.createVariable(name, "f8", name)[:] = values
            file["lon"].units, file["depth"].positive = "degrees_east", "down"
            floor = np.where(lon > 355, 20, -4000) + 0 * lat[:, None]
            file.createVariable("elevation", "i2", ("lat", "lon"))[:] = floor
            file.createVariable("thetao", "f8", ("depth", "lat", "lon"))[:] = (
                20 - depth[:, None, None] / 200 - lat[:, None] / 10 + 0 * lon)
            file.createVariable("kelvins", "f8", ("depth", "lat", "lon"))[:] = file["thetao"][:] + 273.15
        flags = [*SPHERE, *sets("bottom.file=sea.nc", "initial.file=sea.nc", "initial.temperature_variable=thetao",
                                "mesh.adaptive=false")]
        self.tiny(*flags, *sets("initial.salinity_variable=none"))
        z, y, x, temperature = self.read("z", "y", "x", "temperature")
        expected = np.where(x > -5, np.nan, 20 + z[:, None, None] / 200 - y[:, None] / 10)
        np.testing.assert_allclose(temperature[0], expected, rtol=1e-13)
        for change, message in (([], "no variable 'salinity'"), (["grid.y=[20, 60]"], "does not cover.*'lat'"),
                                (["bottom.variable=z"], "no variable 'z'"),
                                (["initial.temperature_variable=kelvins", "initial.salinity_variable=none"], "Cels")):
            result = self.launch("ocean", *TINY_OCEAN, *flags, *sets(*change), "--output=other")
            self.assertRegex(result.stderr, message)

    def test_a_run_starts_from_the_file_of_another(self):
        island = sets("bottom.seamount=[900e3, 900e3, 300e3, 4000]", "mesh.adaptive=false")
        self.tiny(*island)
        (last,) = self.read("temperature")
        (self.folder / "output/ocean/ocean.nc").rename(self.folder / "before.nc")
        self.tiny(*island, *sets("initial.file=before.nc", f"initial.record={len(last) - 1}"))
        np.testing.assert_array_equal(self.read("temperature")[0][0], last[-1])


if __name__ == "__main__":
    unittest.main()
