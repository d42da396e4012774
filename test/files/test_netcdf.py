"""amr::read and amr::NetcdfSeries, against files that Python's netCDF4 and h5py write and read."""

import os
import subprocess
import unittest

import h5py
import netCDF4
import numpy as np
from written import MPIRUN, InFolder, killed_runs

PROGRAM = os.environ["NETCDF_PROGRAM"]
# The centres of the program's finest cells.
X, Y = (np.arange(32) + 0.5) / 4, (np.arange(16) + 0.5) / 4


def bilinear(x, y):
    return 3 + x[None, :] + 10 * y[:, None] + x[None, :] * y[:, None]


class Netcdf(InFolder):
    def setUp(self):
        self.folder = self.new_folder()

    def launch(self, *words, ranks=1):
        command = [*([*MPIRUN, str(ranks)] if ranks > 1 else []), PROGRAM, *map(str, words)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)


class Read(Netcdf):
    def save(self, values, kind="f8", form="NETCDF4", attributes=None, **axes):
        """Each axis is its coordinates, or those and their attributes."""
        with netCDF4.Dataset(self.folder / "in.nc", "w", format=form) as file:
            for name, axis in axes.items():
                coordinates, own = axis if isinstance(axis, tuple) else (axis, {})
                file.createDimension(name, len(coordinates))
                file.createVariable(name, "f8", name).setncatts(own)
                file[name][:] = coordinates
            rest = dict(attributes or {})
            variable = file.createVariable("v", kind, tuple(axes), fill_value=rest.pop("_FillValue", None))
            variable.setncatts(rest)
            variable.set_auto_maskandscale(False)
            variable[:] = values

    def read(self, field, *options, name="v", ranks=1):
        result = self.launch(field, "in.nc", name, *options, ranks=ranks)
        self.assertEqual(result.returncode, 0, result.stderr)
        return np.array(result.stdout.split(), float).reshape((3, 16, 33) if field == "layers" else (16, 32))

    def refuse(self, message, *words):
        result = self.launch(*words)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertRegex(result.stderr, message)

    def test_uneven_axes_in_any_order_and_direction(self):
        x, y = np.array([-1, 0.3, 2, 2.1, 7, 9]), np.array([0, 1.5, 4])
        for form in ("NETCDF4", "NETCDF3_CLASSIC"):
            for along_x, along_y in ((x, y), (x[::-1], y), (x, y[::-1])):
                self.save(bilinear(along_x, along_y), form=form, y=along_y, x=along_x)
                np.testing.assert_allclose(self.read("sheet"), bilinear(X, Y), rtol=1e-14)
        for axes in ({"X": x, "Y": y}, {"a": (x, {"axis": "X"}), "b": y}):
            self.save(bilinear(x, y).T, **axes)
            np.testing.assert_allclose(self.read("sheet"), bilinear(X, Y), rtol=1e-14)

    def test_packed_and_missing_values(self):
        stored = np.arange(512, dtype="i2").reshape(16, 32)
        stored[3:5, 7] = -99
        self.save(stored, "i2", attributes={"_FillValue": -99, "scale_factor": 0.25, "add_offset": -8.0}, y=Y, x=X)
        expected = np.where(stored < 0, np.nan, stored / 4 - 8)
        np.testing.assert_array_equal(self.read("sheet"), expected)
        np.testing.assert_array_equal(self.read("sheet", "none", 77), np.nan_to_num(expected, nan=77))
        self.refuse("holds -7.75", "integers", "in.nc", "v")

    def test_missing_value_does_not_leak_into_its_neighbours(self):
        values = np.full((5, 9), 2.0)
        values[2, 4] = 1e20
        self.save(values, "f4", attributes={"missing_value": np.float32(1e20)}, y=np.arange(5.0), x=np.arange(9.0))
        np.testing.assert_allclose(self.read("sheet"), 2, rtol=1e-15)

    def test_classes_are_not_blended(self):
        self.save([[1, 5], [9, 20]], "i4", y=[1.0, 3], x=[2.0, 6])
        np.testing.assert_array_equal(self.read("integers"), np.kron([[1, 5], [9, 20]], np.ones((8, 16))))

    def test_depths_times_and_faces(self):
        x, y, depth = np.array([0.0, 8]), np.array([0.0, 4]), np.array([0.0, 5, 9])
        values = [bilinear(x, y) + 100 * depth[:, None, None] + 1000 * record for record in range(2)]
        self.save(values, time=[0.0, 1], lev=(depth, {"positive": "down"}), y=y, x=x)
        expected = bilinear(np.arange(33) / 4, Y) + 100 * np.array([6, 3, 1])[:, None, None] + 1000
        np.testing.assert_allclose(self.read("layers", 1), expected, rtol=1e-14)
        if MPIRUN:
            np.testing.assert_array_equal(self.read("layers", 1, ranks=3), self.read("layers", 1))
        self.refuse("Choose one entry of 'time'", "layers", "in.nc", "v")
        self.refuse("no record 2", "layers", "in.nc", "v", 2)

    def test_longitudes_from_0_to_360(self):
        lon, lat = np.arange(0.0, 360, 5), np.array([90.0, -90])
        self.save(bilinear((lon + 180) % 360 - 180, lat), lat=lat, lon=(lon, {"units": "degrees_east"}))
        np.testing.assert_allclose(self.read("globe"), bilinear(10 * X - 40, 10 * Y), atol=1e-11)

    def test_plain_hdf5(self):
        with h5py.File(self.folder / "in.nc", "w") as file:
            file["bare"] = bilinear(X, Y)
            file["g/x"], file["g/y"] = x, y = np.array([0.0, 1, 8]), np.array([4.0, 0])
            file["g/v"] = bilinear(x, y)
        np.testing.assert_array_equal(self.read("sheet", name="bare"), bilinear(X, Y))
        np.testing.assert_allclose(self.read("sheet", name="g/v"), bilinear(X, Y), rtol=1e-14)

    def test_refusals_name_the_cause(self):
        self.refuse("absent.nc.*No such file", "sheet", "absent.nc", "v")
        (self.folder / "text.nc").write_text("ncols 3\n")
        self.refuse("text.nc.*format", "sheet", "text.nc", "v")
        self.save(np.zeros((16, 30)), y=Y, x=X[:30])
        self.refuse("no variable 'depth'.*'v'", "sheet", "in.nc", "depth")
        self.refuse("does not cover the mesh: 'x' runs from 0.125 to 7.375", "sheet", "in.nc", "v")
        self.refuse("must be one along z", "layers", "in.nc", "v")
        self.save(np.zeros((2, 3)), y=[0.0, 4], x=[0.0, 8, 4])
        self.refuse("'x' must be finite, and all rise or all fall", "sheet", "in.nc", "v")

    def test_file_that_was_cut_short_is_refused(self):
        for form in ("NETCDF4", "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"):
            self.save(bilinear(X, Y), form=form, attributes={"units": "m", "range": [0.0, 9]}, y=Y, x=X)
            np.testing.assert_array_equal(self.read("sheet"), bilinear(X, Y))
            os.truncate(self.folder / "in.nc", (self.folder / "in.nc").stat().st_size - 1)
            self.refuse("in.nc", "sheet", "in.nc", "v")


class Series(Netcdf):
    def extend(self, last, ranks=1):
        result = self.launch("series", last, ranks=ranks)
        self.assertEqual(result.returncode, 0, result.stderr)
        return int(result.stdout)

    def check(self, last):
        with netCDF4.Dataset(self.folder / "run.nc") as file:
            steps = np.arange(1, last + 1)
            np.testing.assert_array_equal(file["time"][:], steps)
            cells = np.kron(np.arange(96).reshape(3, 4, 8), np.ones((2, 2)))
            np.testing.assert_array_equal(file["count"][:], 1000 * steps[:, None, None, None] + cells)
            np.testing.assert_array_equal(file["flat"][:, 7, 15], steps)

    def test_conventions(self):
        self.extend(3)
        self.check(3)
        with netCDF4.Dataset(self.folder / "run.nc") as file:
            self.assertEqual((file.data_model, file.Conventions, file.title), ("NETCDF4", "CF-1.8", 'Stufen "ä"'))
            self.assertEqual([(file[name].dimensions, file[name].dtype) for name in ("count", "across", "flat")], [
                (("time", "z", "y", "x"), "f8"), (("time", "z", "y", "x_face"), "f4"), (("time", "y", "x"), "i4")])
            self.assertEqual((file["count"].units, file["count"].standard_name), ("K", "air_temperature"))
            self.assertEqual((list(file["z"][:]), file["z"].positive, file["x"].units), ([-6, -3, -1], "up", "m"))
            np.testing.assert_array_equal(file["x_face"][:], np.arange(17) / 2)
            self.assertEqual(netCDF4.num2date(file["time"][2], file["time"].units).second, 3)

    def test_restart_drops_the_times_after_its_checkpoint(self):
        self.extend(5)
        self.assertEqual(self.extend(8, ranks=3 if MPIRUN else 1), 4)
        self.check(8)

    def test_file_of_another_run_stays(self):
        self.extend(2)
        (self.folder / "run.nc").write_text("observed")
        self.assertIn("is not the file that it continues", self.launch("series", 4).stderr)
        (self.folder / "state.h5").unlink()
        self.assertIn("run.nc", self.launch("series", 4).stderr)
        self.assertEqual((self.folder / "run.nc").read_text(), "observed")

    def test_kill_at_any_moment(self):
        self.extend(2)
        steps = []
        for step in killed_runs([PROGRAM, "series", "100000"], self.folder):
            steps.append(step)
            if len(steps) >= 25 and len(set(steps)) > 3:
                break
        self.assertEqual(steps, sorted(steps))
        last = self.extend(0) + 2
        self.extend(last)
        self.check(last)


if __name__ == "__main__":
    unittest.main()
