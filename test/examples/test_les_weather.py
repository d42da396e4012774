"""The sun, rain, terrain, maps and stations of les, as users run them."""

import csv
import struct
import subprocess
import unittest

import numpy as np
from programs import BIN, MPIRUN, SMALL_PICTURES, SOURCES, ProgramTest, figures, sets

QUIET = SMALL_PICTURES + sets("output.pictures=1", "output.snapshots=0")
SUMMER = [str(SOURCES / "les/summer.toml"), *QUIET,
          *sets("mesh.cells=[48, 32, 16]", "mesh.block_cells=4", "surfaces.rays=32", "surfaces.spin_up=3600",
                "surfaces.interval=3", "time.end=8", "output.average_from=0")]
SMALL = QUIET + sets("mesh.size=[64, 32, 64]", "mesh.cells=[16, 8, 16]", "mesh.block_cells=4", "scalar.source=none",
                     "top.damping_depth=0", "buildings.map=none", "time.end=2")
SUNNY = sets("sun.zenith=0", "surfaces.spin_up=600", "surfaces.rays=16")


def geotiff(rows, corner, cell, code=25830):
    """Of floats, from the specifications of TIFF 6 and GeoTIFF 1."""
    values = np.asarray(rows, "<f4")
    height, width = values.shape
    is_geographic = code == 4326
    keys = [1, 1, 0, 2, 1024, 0, 1, 2 if is_geographic else 1, 2048 if is_geographic else 3072, 0, 1, code]
    tags = {256: ("I", [width]), 257: ("I", [height]), 258: ("H", [32]), 262: ("H", [1]), 273: ("I", [8]),
            278: ("I", [height]), 279: ("I", [values.nbytes]), 339: ("H", [3]), 33550: ("d", [cell, cell, 0]),
            33922: ("d", [0, 0, 0, corner[0], corner[1] + height * cell, 0]), 34735: ("H", keys)}
    body, entries = values.tobytes(), b""
    for tag, (kind, numbers) in tags.items():
        packed = struct.pack(f"<{len(numbers)}{kind}", *numbers)
        entries += struct.pack("<HHI", tag, {"H": 3, "I": 4, "d": 12}[kind], len(numbers))
        entries += packed.ljust(4, b"\0") if len(packed) <= 4 else struct.pack("<I", 8 + len(body))
        body += packed if len(packed) > 4 else b""
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + struct.pack("<H", len(tags)) + entries + bytes(4)


class Weather(ProgramTest):
    def table(self, name):
        with open(self.folder / "output/les" / name, newline="") as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, np.array(rows, float).T))

    def grid(self, name):
        """Its header, and its rows from the south."""
        lines = (self.folder / f"output/les/{name}.asc").read_text().splitlines()
        values = np.loadtxt(lines[6:])[::-1]
        header = {key: float(value) for key, value in map(str.split, lines[:6])}
        return header, np.where(values == -9999, np.nan, values)

    def write_grid(self, name, rows, corner=(0, 0), cell=4):
        header = f"ncols {len(rows[0])}\nnrows {len(rows)}\ncellsize {cell}\n"
        header += f"xllcorner {corner[0]}\nyllcorner {corner[1]}"
        np.savetxt(self.folder / name, rows, header=header, comments="")


class Cases(Weather):
    def test_canyon(self):
        for changes, albedo in (([], 0.2025), (["sun.zenith=45"], 0.1687), (["surfaces.albedo=1"], 1)):
            run = self.succeed("les", str(SOURCES / "les/canyon.toml"), *QUIET, *sets("time.end=0.1", *changes))
            self.assertAlmostEqual(run["canyon albedo"] / albedo, 1, delta=0.01)

    def test_albedo_of_an_open_site_under_a_low_sun(self):
        self.write_grid("house.asc", [[16]], cell=8)
        low = sets("sun.zenith=85", "sun.azimuth=90", "surfaces.spin_up=0", "surfaces.albedo=0.3", "surfaces.rays=16")
        self.assertAlmostEqual(self.succeed("les", *SMALL, *low)["canyon albedo"], 0.3, delta=1e-5)
        built = self.succeed("les", *SMALL, *low, *sets("buildings.map=house.asc"))
        self.assertTrue(0.2 < built["canyon albedo"] < 0.3)

    def test_warm_rain_also_through_an_interface(self):
        for changes in ([], ["mesh.size=[200, 200, 3000]", "mesh.cells=[8, 8, 240]", "mesh.levels=2",
                             "mesh.refine=[0, 200, 0, 200, 0, 1500]", "time.step=2"]):
            run = self.succeed("les", str(SOURCES / "les/warm_rain.toml"), *QUIET, *sets(*changes))
            for name, published in (("peak cloud water", 1.56), ("peak rain", 2.88), ("total rain", 0.49)):
                self.assertAlmostEqual(run[name] / published, 1, delta=0.05)
            self.assertLess(abs(run["water drift"]), 1e-13)

    def test_the_park_is_cooler_than_the_street(self):
        self.succeed("les", *SUMMER)
        last = {name: values[-1] for name, values in self.table("stations.csv").items()}
        self.assertLess(last["grove_radiant_temperature"], last["lawn_radiant_temperature"] - 10)
        self.assertLess(last["grove_wbgt"], last["street_wbgt"] - 1)
        header, surface = self.grid("surface_temperature")
        self.assertEqual([header[key] for key in ("xllcorner", "yllcorner", "cellsize")], [-36, -30, 6])
        self.assertLess(surface[7, 23], surface[1, 23] - 5)
        stress = self.grid("wbgt")[1]
        self.assertAlmostEqual(stress[7, 23], last["lawn_wbgt"], delta=0.5)
        self.assertTrue(np.isnan(stress[24, 8]))

    def test_a_restart_on_other_ranks_leaves_the_same_files(self):
        flags = [*SUMMER, *sets("moisture.enabled=true", "time.step=0.5")]
        whole = self.succeed("les", *flags, "--output=whole")
        launcher = [*MPIRUN, "3"] if MPIRUN else []
        # The means take a sample at the end of a run, and after every ten steps.
        self.succeed("les", *flags, *sets("time.end=5"), "--output=parts")
        summary = subprocess.check_output([*launcher, BIN / "les", "--restart", "--output=parts", *sets("time.end=8")],
                                          cwd=self.folder, text=True, stderr=subprocess.DEVNULL)
        self.assertEqual(figures(summary), whole)
        for name in ("energy.csv", "water.csv", "stations.csv", "series.csv", "map.csv", "wbgt.asc"):
            self.assertEqual(*((self.folder / run / name).read_text() for run in ("parts", "whole")), name)


class Maps(Weather):
    def test_buildings_and_stations_stand_on_the_terrain(self):
        self.write_grid("hill.asc", [[-20, -20, -4, -4]], (1000, 2000), 16)
        self.write_grid("house.asc", [[8]], (1048, 2004), 8)
        (self.folder / "stations.csv").write_text("Name;Easting;Northing;Height\r\nroof;1050;2006;10\r\n")
        site = sets("terrain.map=hill.asc", "buildings.map=house.asc", "buildings.origin=[1000, 2000]",
                    "stations.file=stations.csv")
        self.succeed("les", *SMALL, *SUNNY, *site)
        header, speed = self.grid("wind_speed")
        self.assertEqual((header["xllcorner"], header["yllcorner"]), (1000, 2000))
        self.assertEqual(np.argwhere(np.isnan(speed)).tolist(), [[1, 12], [1, 13], [2, 12], [2, 13]])
        np.testing.assert_array_equal(np.isnan(self.table("map.csv")["u"]).reshape(8, 16), np.isnan(speed))
        self.assertGreater(self.table("stations.csv")["roof_u"][-1], 1)
        (self.folder / "stations.csv").write_text("name,x,y,height\ncellar,50,6,7\n")
        refusal = self.launch("les", *SMALL, *site, "--output=other")
        self.assertIn("stations.csv:2: 'cellar' is inside a building that is 8 m high", refusal.stderr)

    def test_a_geotiff_is_read_as_the_same_grid_in_text(self):
        rows = [[0, 0, 8, 0], [0, 12, 4, 0]]
        self.write_grid("town.asc", rows, (500400, 4793800), 8)
        (self.folder / "town.tif").write_bytes(geotiff(rows, (500400, 4793800), 8))
        result = self.launch("les", *SMALL, *SUNNY, *sets("buildings.map=town.tif"))
        if "built without GDAL" in result.stderr:
            self.skipTest(result.stderr)
        written = (self.folder / "output/les/wbgt.tif").read_bytes()
        stress = self.grid("wbgt")[1]
        self.assertIn(struct.pack("<3d", 500384, 4793824, 0), written)
        self.assertIn(struct.pack("<4H", 3072, 0, 1, 25830), written)
        np.testing.assert_allclose(np.frombuffer(written[-4 * stress.size:], "<f4"), stress[::-1].ravel(), atol=1e-3)
        self.assertEqual(figures(result.stdout), self.succeed("les", *SMALL, *SUNNY, *sets("buildings.map=town.asc")))

        for content, message in ((geotiff(rows, (-3, 43), 1e-4, 4326), "not in metres"),
                                 (geotiff(rows, (500400, 4793800), 8, 25831), "different systems"),
                                 (geotiff(rows, (500400, 4793800), 8)[:40], "cannot read the map")):
            (self.folder / "trees.tif").write_bytes(content)
            both = sets("buildings.map=town.tif", "trees.map=trees.tif")
            self.assertIn(message, self.launch("les", *SMALL, *both, "--output=other").stderr)

    def test_refusals(self):
        self.write_grid("classes.asc", [[1, 7]])
        self.write_grid("far.asc", [[10]], (5000, 0))
        self.write_grid("degrees.asc", [[10, 30]], (139.7, 35.6), 1e-4)
        for changes, message in ((["surfaces.albedo=0.3"], "has no effect, since 'sun.enabled' is false"),
                                 (["trees.drag=0.1"], "[trees] needs 'trees.map'"),
                                 (["trees.map=far.asc", "buildings.origin=[0, 0]"], "covers no cell of the domain"),
                                 (["terrain.map=degrees.asc"], "covers less than half"),
                                 (["sun.zenith=9", "sky.measured=[0.8, 0.1, 0.4]"], "W/m2"),
                                 (["sun.date=21.07.2024"], "must look like 2024-07-21"),
                                 (["sun.date='2023-02-29'"], "must be a day"),
                                 (["sun.zenith=9", "ground.heat_flux=0.2"], "'ground.heat_flux' has no effect"),
                                 (["sun.zenith=9", "surfaces.map=classes.asc"], "holds 7, but the classes are"),
                                 (["sun.zenith=9", "surfaces.indoors=24"], "kelvins"),
                                 (["sun.zenith=9", "surfaces.roof=[25, 0.9, 1, 2e6, 0.2, 0.01, -1]"], "the albedo in"),
                                 (["moisture.enabled=true", "air.humidity=0.6"], "per cent"),
                                 (["moisture.enabled=true", "air.pressure=1013"], "not hPa"),
                                 (["moisture.updraught=[1, 60]"], "takes the place of the flow"),
                                 (["inflow.length=9", "sides.x=periodic"], "[inflow] needs sides"),
                                 (["wind.velocity=[0, 0]"], "no wind passes the open sides")):
            result = self.launch("les", *SMALL, *sets(*changes))
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)
            self.assertFalse((self.folder / "output").exists())


if __name__ == "__main__":
    unittest.main()
