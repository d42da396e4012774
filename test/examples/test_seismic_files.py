"""The files that the example seismic reads and writes. Each form of a model must give the traces of its plainest."""

import math
import shutil
import struct
import subprocess
import unittest

import netCDF4
import numpy as np
from programs import BIN, MPIRUN, SMALL_PICTURES, SOURCES, sets
from quakes import PULSE, ROCK, hill, misfits, stations, traces_in, write_map
from test_seismic import CASES
from test_seismic_ground import SOFT, Quake

SOURCE = {"position": [1500, 1400, 900], "moment": 1e15, "strike": 20, "dip": 60, "rake": 70, **PULSE, "duration": 1.6}
SMALL = {"grid": {"cells": [16, 20, 16], "spacing": 200}, "mesh": {"block_cells": 4, "levels": 1},
         "absorber": {"cells": 4}, "time": {"step": 0.016, "steps": 100, "record_every": 2}, "source": [SOURCE],
         "station": stations([(2000, 2600), (1100, 1700)])}
NORTH, EAST = np.arange(0, 3201, 100.0), np.arange(0, 4001, 100.0)
# At 45 degrees north, and times the projection's scale.
METRES_IN_DEGREES = 0.9999 * 111131.777, 0.9999 * 78846.835
GEOGRAPHY = {"longitude": -120, "latitude": 45}


def coast(x, y):
    return hill(x, y, (1200, 1500)) - 0.1 * y


class Files(Quake):
    def small(self, **tables):
        return self.traces(self.run_file(**{**SMALL, **tables}))

    def refused(self, message, **tables):
        result = self.launch("seismic", self.run_file(**{**SMALL, **tables}), "--output", "refused")
        self.assertEqual(result.returncode, 1, message)
        self.assertIn(message, result.stderr)
        self.assertFalse((self.folder / "refused").exists())

    def text(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
        return name

    def netcdf(self, name, axes, units=None, **variables):
        with netCDF4.Dataset(self.folder / name, "w") as file:
            for axis, positions in axes.items():
                file.createDimension(axis, len(positions))
                file.createVariable(axis, "f8", (axis,))[:] = positions
            for variable, values in variables.items():
                file.createVariable(variable, "f4", tuple(axes))[:] = values
            for variable, unit in (units or {}).items():
                file[variable].units = unit
        return name

    def esri(self, elevation=coast, north=3200):
        return write_map(self.folder / "map.asc", elevation, north, 4000, 100)


class Maps(Files):
    def test_forms_of_the_ground(self):
        plain = self.small(ground={"map": self.esri()}, sea={})
        heights = np.vectorize(coast)(NORTH[:, None], EAST)
        degrees = {"lat": 45 + NORTH[::-1] / METRES_IN_DEGREES[0], "lon": 240 + EAST / METRES_IN_DEGREES[1]}
        for tables, limit in (
                ({"ground": {"map": self.netcdf("a.nc", {"y": NORTH, "x": EAST}, Band1=heights)}}, 1e-5),
                ({"ground": {"map": self.netcdf("b.nc", {"easting": EAST, "northing": NORTH}, depth=-heights.T)}},
                 1e-5),
                ({"ground": {"map": self.netcdf("c.nc", degrees, z=heights[::-1])}, "geography": GEOGRAPHY}, 2e-3)):
            self.assert_close(self.small(**tables, sea={}), plain, limit)
        self.assertGreater(min(misfits(self.small(ground={"map": self.esri()}), plain)), 0.005)

    def test_corner_moves_the_box_over_the_map(self):
        plain = self.small(ground={"map": self.esri()})
        text = (self.folder / "map.asc").read_text().replace("xllcenter 0", "xllcenter 500000")
        moved = self.small(grid={**SMALL["grid"], "corner": [0, 5e5]}, ground={"map": self.text("utm.asc", text)},
                           source=[{**SOURCE, "position": [1500, 501400, 900]}],
                           station=stations([(2000, 502600), (1100, 501700)]))
        self.assert_close(moved, plain, 1e-5)

    def test_forms_of_an_interface(self):
        soft, rock = {**SOFT, "vs": 1400}, {key: ROCK[key] for key in ROCK if key != "top"}
        ground = {"map": self.esri()}
        parallel = self.small(ground=ground, layer=[soft, {**rock, "below_ground": 330}])
        top = self.netcdf("top.nc", {"y": NORTH, "x": EAST}, z=np.vectorize(coast)(NORTH[:, None], EAST) - 330)
        self.assert_close(self.small(ground=ground, layer=[soft, {**rock, "map": top}]), parallel, 0.02)

        level = self.small(layer=[soft, {**rock, "top": 500}], absorber={"cells": 0})
        depths = np.array([0, 499.9, 500.1, 4000])
        values = {key: np.where(depths < 500, soft[key], rock[key])[:, None, None] + np.zeros((4, 2, 2))
                  for key in ("vp", "vs", "density")}
        volume = self.netcdf("v.nc", {"depth": depths, "y": [0, 3200], "x": [0, 4000]}, **values)
        self.assert_close(self.small(layer=[{"top": 0, "volume": volume, "qp": 1e6, "qs": 1e6}], absorber={"cells": 0}),
                          level, 1e-4)

    def test_volume_that_varies_sideways_matches_its_interface(self):
        """The file has heights, and no values in the air."""
        def top(x, y):
            return -300 - 0.2 * x + 0.05 * y

        ground, heights = {"map": self.esri()}, np.arange(-3400, 601, 10.0)[:, None, None]
        is_soft = heights > top(NORTH[:, None], EAST)
        air = np.where(heights > np.vectorize(coast)(NORTH[:, None], EAST), np.nan, 0)
        values = {name: np.where(is_soft, SOFT[key], ROCK[key]) + air
                  for name, key in (("VP", "vp"), ("Vs", "vs"), ("rho", "density"), ("Q", "qs"))}
        volume = self.netcdf("v.nc", {"height": heights[:, 0, 0], "y": NORTH, "x": EAST}, **values)
        mesh = {"block_cells": 4, "levels": 2}
        time = {"step": 0.008, "steps": 200}
        rock = {"map": write_map(self.folder / "top.asc", top, 3200, 4000),
                **{key: ROCK[key] for key in list(ROCK)[1:]}}
        self.assert_close(self.small(ground=ground, layer=[{"top": 0, "volume": volume}], mesh=mesh, time=time),
                          self.small(ground=ground, layer=[SOFT, rock], mesh=mesh, time=time), 0.1)

    def test_flaws_are_named(self):
        heights = np.vectorize(coast)(NORTH[:, None], EAST)
        holed = np.where((NORTH[:, None] == 1500) & (EAST == 2000), np.nan, heights)
        for message, make in {
            "does not cover the box": lambda: self.esri(north=2000),
            "there is no value at the file's easting = 2000, northing = 1500":
                lambda: self.esri(lambda x, y: -9999 if (x, y) == (1500, 2000) else 100),
            "the file's x = 2000, y = 1500": lambda: self.netcdf("a.nc", {"y": NORTH, "x": EAST}, z=holed),
            "its values seem to be in km": lambda: self.esri(lambda x, y: coast(x, y) / 1000),
            "coordinates seem to be in km": lambda: self.netcdf("a.nc", {"y": NORTH / 1e3, "x": EAST / 1e3}, z=heights),
            "'z' is in km": lambda: self.netcdf("a.nc", {"y": NORTH, "x": EAST}, {"z": "km"}, z=heights / 1000),
            "needs a table [geography]": lambda: self.netcdf("a.nc", {"lat": NORTH / 1e5, "lon": EAST / 1e5},
                                                             z=heights),
            "Choose one with the key 'variable'": lambda: self.netcdf("a.nc", {"y": NORTH, "x": EAST}, a=0, b=0),
            "leaves room for it only down to": lambda: self.esri(lambda x, y: -5000),
        }.items():
            self.refused(message, ground={"map": make()})
        self.refused("lies in the air", ground={"map": self.esri()}, station=stations([(2000, 3000, 0)]))
        self.refused("bears no shear", ground={"elevation": -1200}, sea={})
        self.refused("needs 'ground.map'", sea={})
        self.refused("seems to be in km", source=[{**SOURCE, "position": [1500, 1400], "depth": 1.5}])
        for message, top in (("seem to be in km", -30), ("nowhere below the ground", 1000)):
            lower = {"map": self.esri(lambda x, y: top), **{key: ROCK[key] for key in list(ROCK)[1:]}}
            self.refused(message, layer=[SOFT, lower])
        for message, depths, vp in (("in km/s", [0, 4000], 5.2), ("seem to be in km,", [0, 4], 5200),
                                    ("does not cover the box", [0, 600], 5200), ("a hole", [0, 4000], np.nan)):
            volume = self.netcdf("v.nc", {"depth": depths, "y": [0, 3200], "x": [0, 4000]}, vp=vp, vs=3000, rho=2600,
                                 q=99)
            self.refused(message, layer=[{"top": 0, "volume": volume}])


class Sites(Files):
    def test_forms_of_a_source(self):
        """The tensor of a thrust that strikes north, by Aki and Richards's box 4.4."""
        thrust = {"position": [1500, 1400, 900], "time_function": "cosine", "start": 0.1, "duration": 1.6}
        angles = {"strike": 0, "dip": 30, "rake": 90}
        plain = self.small(source=[{**thrust, **angles, "moment": 10 ** 15.1}])
        s, c = math.sqrt(0.75), 0.5
        tensor = [10 ** 15.1 * part for part in (0, -s, s, 0, 0, c)]
        halves = "Fault\nX;Y;Z;Moment (N m);Strike;Dip;Rake\n\n" + f"1500;1400;900;{10 ** 15.1 / 2};0;30;90\n" * 2
        file = {"time_function": "cosine"}
        for source in (
                {**thrust, **angles, "magnitude": 4}, {**thrust, "tensor": tensor},
                {**file, "file": self.text("a.csv", halves), "start": 0.1, "duration": 1.6},
                {**file, "file": self.text("b.dat", f"# x y z\n1.5 1.4 .9 .1 1.6 {6.05 / 1.5} 0 30 90"),
                 "format": "xymwdc"},
                {**file, "file": self.text("c.dat", f"1.5, 1.4, .9, .1, 1.6d0, {10 ** 15.1}, 0, {-s}, {s}, {c}, 0, 0"),
                 "format": "xym0ij"},
                {**file, "file": self.text("d.dat", f"1.5 1.4 .9 .1 1.6 2 {10 ** 15.1 / 4.68e10} 0 30 90"),
                 "format": "xydsdc"}):
            self.assert_close(self.small(source=[source]), plain, 1e-4)
        self.refused("has no effect, since 'source.1.tensor' is", source=[{**SOURCE, "tensor": tensor}])
        self.refused("e.dat:1: this row ends before the rake",
                     source=[{**file, "file": self.text("e.dat", "1.5 1.4 .9 .1 1.6 1e15 0 30"), "format": "xym0dc"}])
        self.refused("the limit for the sources is 100000",
                     source=[{**file, "file": self.text("e.dat", "1\n" * 100001), "format": "xym0dc"}])

    def test_time_functions_release_the_whole_moment(self):
        """In a closed box the mean of the displacement is the static one, whatever the history."""
        def offset(name):
            self.small(source=[{**SOURCE, "time_function": name, "duration": 8}], seismograms={"displacement": True},
                       time={"step": 0.016, "steps": 1100}, station=stations([(1900, 1800, 1100)]))
            return traces_in(self.folder / "output/seismic", "displacement")[-20:]

        plain = offset("kupper")
        for name in ("boxcar", "cosine", "herrmann", "texp"):
            self.assert_close(offset(name), plain, 0.02)

    def test_forms_of_the_stations(self):
        model = {"ground": {"map": self.esri()}, "sea": {}}
        plain = self.small(**model, station=stations([(2000, 2600, -coast(2000, 2600)),
                                                      (1100, 1700, -coast(1100, 1700))]))
        for station in (
                {"file": self.text("a.csv",
                                   "Net,Name,X (m),Y (m),Place\nA,B,2000,2600,Sea floor\nA,C,1100,1700,ground")},
                {"file": self.text("b.csv", "name\tx\ty\tz\nB\t2000\t2600\t0\nC\t1100\t1700\t0"), "place": "ground"},
                {"file": self.text("c.dat", "2 2.6 0 B 'obb'\n1.1 1.7 0 C fsb"), "format": "xy"}):
            self.assert_close(self.small(**model, station=[station]), plain, 1e-4)
        borehole = self.text("d.csv", "name,x,y,depth,z\nB,2000,2600,500,7\nC,1100,1700,,")
        self.assert_close(
            self.small(**model, station=[{"file": borehole, "place": "ground"}]),
            self.small(**model, station=stations([(2000, 2600, 500 - coast(2000, 2600)), (1100, 1700)])), 1e-4)
        self.refused("a.csv:3: station 'C' cannot lie on the sea floor", **model,
                     station=[{"file": "a.csv", "place": "sea floor"}])

    def test_openswpc_files_give_the_run_file_of_their_case(self):
        given, small = CASES / "layered/input", sets("grid.spacing=400", "grid.cells=[32, 32, 16]", "absorber.cells=4",
                                                     "mesh.block_cells=4", "mesh.levels=1", "time.step=0.032",
                                                     "time.steps=120")[1::2]
        plain = self.traces(str(CASES / "layered/run.toml"), *small)
        own = self.run_file(time={"record_every": 4}, layer=[{"file": str(given / "layers.dat"), "format": "lhm"}],
                            source=[{"file": str(given / "source.dat"), "format": "xym0dc", "time_function": "kupper"}],
                            station=[{"file": str(given / "stations.dat"), "format": "xy"}])
        self.assert_close(self.traces(own, *small), plain, 1e-5)

    def test_openswpc_layers_bring_their_ground_and_sea(self):
        row = "2.6 5.2 3 1e6 1e6"
        self.assert_close(self.small(layer=[{"file": self.text("a.dat", f"0.45 {row}"), "format": "lhm"}]),
                          self.small(ground={"elevation": -450}, sea={}), 1e-5)
        self.netcdf("g.grd", {"y": NORTH, "x": EAST}, z=-np.vectorize(coast)(NORTH[:, None], EAST))
        self.assert_close(self.small(layer=[{"file": self.text("b.lst", f"'g.grd' {row} 0"), "format": "grd"}]),
                          self.small(ground={"map": self.esri()}, sea={}), 1e-4)
        thin = [{**ROCK, "top": 10 * at, "vs": 2005 + 10 * at} for at in range(100)] + [{**ROCK, "top": 1000}]
        gradient = self.text("c.dat", f"0 2.6 5.2 2 1e6 1e6\n1 {row}")
        self.assert_close(self.small(layer=[{"file": gradient, "format": "lgm"}], absorber={"cells": 0}),
                          self.small(layer=thin, absorber={"cells": 0}), 0.005)


class Output(Files):
    def test_sac_has_true_coordinates_and_times(self):
        self.small(ground={"map": self.esri()}, geography=GEOGRAPHY, source=[{**SOURCE, "start": 0.25}],
                   time={**SMALL["time"], "origin": "2024-03-01T08:30:15.5+09:00"},
                   station=[{"name": "A", "longitude": -119.98, "latitude": 45.01, "depth": 30}])
        header = (self.folder / "output/seismic/A.Vy.sac").read_bytes()
        reals, integers = struct.unpack("70f", header[:280]), struct.unpack("6i", header[280:304])
        self.assertEqual(integers, (2024, 60, 23, 30, 15, 500))
        north, east = 0.01 * METRES_IN_DEGREES[0], 0.02 * METRES_IN_DEGREES[1]
        expected = {7: (0.25, 0), 31: (45.01, 1e-5), 32: (-119.98, 1e-5), 33: (coast(north, east), 5), 34: (30, 1e-4),
                    35: (45 + 1500 / METRES_IN_DEGREES[0], 1e-5), 38: (0.9, 1e-6), 39: (3.933, 1e-3), 40: (north, 0.3),
                    41: (east, 0.3), 50: (math.hypot(north - 1500, east - 1400) / 1000, 1e-3), 57: (90, 0)}
        for place, (value, delta) in expected.items():
            self.assertAlmostEqual(reals[place], value, delta=delta, msg=place)

    def test_turned_box_gives_the_turned_traces(self):
        def run(azimuth, corner, cells):
            return self.small(
                geography={**GEOGRAPHY, "azimuth": azimuth}, grid={"cells": cells, "spacing": 200, "corner": corner},
                source=[{**{key: SOURCE[key] for key in list(SOURCE)[1:]}, "longitude": -119.98, "latitude": 45.012,
                         "depth": 900}],
                station=[{"name": "A", "longitude": -119.97, "latitude": 45.02}])

        turned = run(90, [0, -3200], [20, 16, 16])
        self.assert_close(turned[:, :, [1, 0, 2]] * [-1, 1, 1], run(0, [0, 0], [16, 20, 16]), 1e-3)

    def test_maps_hold_the_traces_of_the_ground(self):
        for tables in ({}, {"ground": {"map": self.esri()}, "sea": {}}):
            traces = self.small(**tables, maps={"every": 2}, station=stations([(1100, 2700)]))[:, 0]
            with netCDF4.Dataset(self.folder / "output/seismic/surface.nc") as file:
                self.assertEqual((file["y"][1], file["x"][9]), (1100, 2700))
                found = np.array([file[name][:, 1, 9] for name in ("vx", "vy", "vz")]).T
            np.testing.assert_allclose(found, traces, atol=1e-6 * abs(traces).max())
            with netCDF4.Dataset(self.folder / "output/seismic/peak_velocity.nc") as file:
                self.assertAlmostEqual(file["peak_velocity"][0, 1, 9] / np.linalg.norm(traces, axis=1).max(), 1,
                                       delta=0.2)

    def test_restart_finds_its_files_and_notices_a_change(self):
        shutil.copytree(SOURCES / "seismic", self.folder / "case", ignore=shutil.ignore_patterns("*pp"))
        flags = ["case/mountain.toml", *SMALL_PICTURES, *sets(
            "grid.cells=[16, 16, 10]", "grid.spacing=800", "absorber.cells=2", "mesh.block_cells=4", "time.step=auto",
            "output.checkpoints=1", "maps.every=7", "basin=[]", "source.1.duration=4")]
        self.succeed("seismic", *flags, "--output", "whole", *sets("time.steps=60"))
        self.succeed("seismic", *flags, "--output", "broken", *sets("time.steps=25"))
        subprocess.run([*([*MPIRUN, "3"] if MPIRUN else []), BIN / "seismic", "--restart", "--output",
                        self.folder / "broken",
                        *sets("time.steps=60")], cwd=self.folder / "whole", capture_output=True, check=True)
        for name in ("velocity.csv", "peak_velocity.png"):
            self.assertEqual((self.folder / "whole" / name).read_bytes(), (self.folder / "broken" / name).read_bytes())
        with netCDF4.Dataset(self.folder / "whole/surface.nc") as one, \
                netCDF4.Dataset(self.folder / "broken/surface.nc") as other:
            np.testing.assert_array_equal(one["vz"][:], other["vz"][:])
        write_map(self.folder / "case/mountain.asc", lambda x, y: -300 + 0.01 * x, 12800, 12800, 800)
        self.assertEqual(self.launch("seismic", "--restart", "--output", "broken").returncode, 1)


if __name__ == "__main__":
    unittest.main()
