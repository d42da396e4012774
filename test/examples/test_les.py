"""Small versions of the cases of les, its files, and its refusals."""

import csv
import math
import unittest

from png_file import read_plot
from programs import SMALL_PICTURES, SOURCES, TINY_CITY, ProgramTest, sets

QUIET = SMALL_PICTURES + sets("output.pictures=1", "output.snapshots=0", "output.checkpoints=0")
CITY = (SOURCES / "les/city.asc").read_text()


class Les(ProgramTest):
    def case(self, name, *assignments):
        return self.succeed("les", str(SOURCES / f"les/{name}.toml"), *QUIET, *sets(*assignments))

    def table(self, name):
        with open(self.folder / "output/les" / name, newline="") as file:
            header, *rows = csv.reader(file)
        return {column: [float(row[at]) for row in rows] for at, column in enumerate(header)}


class Cases(Les):
    def test_taylor_green_loses_the_energy_that_it_dissipates(self):
        self.case("taylor_green", "mesh.cells=[32, 32, 32]", "time.end=2", "scheme.advection=central2")
        series = self.table("series.csv")
        self.assertEqual(list(series), ["time", "kinetic_energy", "dissipation", "max_divergence"])
        time, energy, dissipation, divergence = series.values()
        self.assertAlmostEqual(energy[0], 1 / 8, delta=1e-14)
        self.assertAlmostEqual(dissipation[0] / (0.75 / 1600), 1, delta=0.005)
        lost = sum((b - a) * (x + y) / 2 for a, b, x, y in zip(time, time[1:], dissipation, dissipation[1:]))
        self.assertAlmostEqual((energy[0] - energy[-1]) / lost, 1, delta=0.05)
        self.assertLess(max(divergence), 1e-3)

    def assert_extrapolates(self, name, figure, published, cells, *assignments):
        """A second-order error shrinks by a known factor between two grids."""
        coarse, fine = (
            self.case(name, f"mesh.cells=[{n}, {n}]", "mesh.block_cells=16", *assignments)[figure] for n in cells
        )
        limit = fine + (fine - coarse) / ((cells[1] / cells[0]) ** 2 - 1)
        self.assertAlmostEqual(limit / published, 1, delta=0.01)

    def test_cavity(self):
        self.assert_extrapolates("cavity", "least u at centre", -0.3886, (48, 64), "time.end=100")

    def test_heated_cavity(self):
        self.assert_extrapolates("heated_cavity", "Nusselt number", 4.519, (32, 64), "time.end=35")

    def test_square_cylinder(self):
        small = ("mesh.size=[24, 20]", "mesh.cells=[192, 160]", "mesh.levels=2", "mesh.refine=[10, 20, 8, 12]")
        run = self.case("square_cylinder", *small, "time.end=100", "output.average_from=70")
        self.assertAlmostEqual(run["Strouhal number"] / 0.1475, 1, delta=0.1)
        self.assertAlmostEqual(run["drag coefficient"] / 1.485, 1, delta=0.1)

    def test_convective_layer(self):
        small = ("mesh.size=[2400, 2400, 1600]", "mesh.cells=[24, 24, 32]", "mesh.block_cells=8")
        for subgrid in ("deardorff", "smagorinsky"):
            run = self.case("convective_layer", *small, f"scheme.subgrid={subgrid}")
            self.assertTrue(-0.3 < run["entrainment ratio"] < -0.1, run)
            heights, flux = self.table("heat_flux.csv").values()
            self.assertAlmostEqual(flux[0], 0.1, delta=1e-12)
            slope = (flux[0] - flux[12]) / heights[12]
            for z, value in zip(heights[:12], flux):
                self.assertAlmostEqual(value, 0.1 - slope * z, delta=0.005)

    def test_benchmark(self):
        run = self.case("benchmark", "mesh.cells=[32, 32, 16]", "mesh.block_cells=16", "time.end=20")
        self.assertEqual(run["steps"], 20)
        temperature = self.table("profiles.csv")["temperature"]
        self.assertGreater(temperature[0], 300.01)
        self.assertAlmostEqual(temperature[-1], 300 + 0.01 * (1240 - 700), delta=1e-3)


class City(Les):
    def test_map_has_wind_and_warmth_between_the_buildings(self):
        self.succeed("les", *TINY_CITY, *QUIET, *sets("output.pixels=256"))
        street = self.table("map.csv")
        air = {(x, y): t for x, y, t in zip(street["x"], street["y"], street["temperature"]) if not math.isnan(t)}
        self.assertNotIn((174, 138), air)  # the tower
        self.assertGreater(air[174, 90], 300)
        pixels = read_plot(self.folder / "output/les/map.png")
        self.assertEqual(pixels[138 * 2 // 3][174 * 2 // 3], (128, 128, 128))
        self.assertIn((255, 128, 0), {pixel for row in pixels[:12] for pixel in row})

    def test_map_beside_its_run_file_gives_the_built_in_city(self):
        expected = self.succeed("les", *TINY_CITY, *QUIET)
        (self.folder / "my runs").mkdir()
        exported = CITY.upper().replace("LLCORNER 0", "LLCENTER 500003").replace(" 0 ", " -9999 ")
        (self.folder / "my runs/old town.asc").write_text(exported, newline="\r\n")
        (self.folder / "my runs/run.toml").write_text('[buildings]\nmap = "old town.asc"\n')
        self.assertEqual(self.succeed("les", "my runs/run.toml", *TINY_CITY, *QUIET), expected)

    def test_bad_input_is_refused_before_anything_is_written(self):
        (self.folder / "short.asc").write_text("".join(CITY.splitlines(keepends=True)[:-1]))
        refusals = {
            "buildings.map=short.asc": "short.asc:27: the map ends after 21 rows",
            "buildings.map=absent.asc": "cannot read the height map 'absent.asc'",
            "buildings.origin=[500000, 0]": "no building of 'built-in' fills a cell",
            "mesh.size=[384, 192, 40]": "reaches the top of the domain",
            "mesh.cells=[30, 16, 16]": "must be multiples of 8",
            "mesh.cells=[32, 16]": "must be [x, y, z]",
            "time.step=50": "'time.step' = 50 is unstable",
            "time.cfl=1.5": "use at most 1.42",
            "scheme.advection=upwind4": 'not the text "upwind4"',
            "ground.temperature=305": "either 'ground.heat_flux' or 'ground.temperature'",
            "ground.roughness=5": "at most a quarter of the spacing",
            "wind.velocity=[0, 0]": "no wind passes the open sides",
            "scalar.source=[900, 0, 0]": "no cell of the air",
        }
        for assignment, message in refusals.items():
            with self.subTest(assignment):
                result = self.launch("les", *TINY_CITY, *sets(assignment))
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(message, result.stderr)
                self.assertFalse((self.folder / "output").exists())

    def test_fixed_step_is_checked_as_the_wind_rises(self):
        rising = sets("sides.x=periodic", "wind.acceleration=[1, 0]", "time.step=0.5", "time.end=100")
        result = self.launch("les", *TINY_CITY, *QUIET, *rising)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"'time.step' = 0.5 is unstable after step [1-9].*CFL number")


if __name__ == "__main__":
    unittest.main()
