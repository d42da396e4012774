"""Checkpoints, snapshots, NetCDF and pictures."""

import unittest
from pathlib import Path

import amrcc
import numpy as np
import xarray
from cases import HERE, InFolder
from fixtures import centres, physics
from matplotlib import pyplot


class Files(InFolder):
    def setUp(self):
        super().setUp()
        self.mesh = amrcc.Mesh(blocks=(4, 2), block_cells=4, levels=3, periodic=(False, True), max_block_cells=4)
        self.mesh.refine((1, 0))
        self.mesh.regrid()
        self.u = amrcc.Field(self.mesh, "u", transfer="constant")
        self.values = np.random.default_rng(3).random((8, 16))
        self.u.from_array(self.values, 0)
        self.addCleanup(pyplot.close, "all")

    def test_values_come_back_in_their_form(self):
        saved = {"n": 2**40, "t": 0.1, "done": True, "name": "Ωx", "list": [1, 2], "pair": (1.5, 2.5),
                 "table": np.arange(6, dtype=">f4").reshape(3, 2).T, "small": np.int16(-3), "history": [0.5] * 3}
        amrcc.save_checkpoint("a.h5", self.mesh, [self.u, saved])
        wanted = {
            "n": 0, "t": 0.0, "done": False, "name": "", "list": [0], "pair": (0.0, 0.0), "table": np.zeros((2, 3)),
            "small": 0, "history": []}
        self.assertEqual(amrcc.load_checkpoint("a.h5", [("t", 0.0)]), {"t": 0.1})
        amrcc.load_checkpoint("a.h5", self.mesh, [wanted])
        np.testing.assert_equal(wanted, saved)
        self.assertEqual([type(wanted[name]) for name in ("n", "done", "pair")], [int, bool, tuple])
        for name, like in dict(n=np.int32(0), t=0, small=np.uint16(0), pair=np.zeros(2, "f4"), name=[0]).items():
            self.refuses(lambda: amrcc.load_checkpoint("a.h5", {name: like}), f"'{name}'", kind=amrcc.Error)
        self.refuses(lambda: amrcc.save_checkpoint("b.h5", self.mesh, [{"x": None}]), "'x'")
        self.refuses(lambda: amrcc.save_checkpoint("b.h5", self.mesh, self.u), "'kept'")

    def test_lists_and_arrays_take_the_saved_shape(self):
        saved = {
            "rows": [[0.5, 1.0], [2.0, 3.0]], "counts": [1, 2**60], "flags": [True],
            "table": np.arange(6.0).reshape(2, 3)}
        amrcc.save_checkpoint("a.h5", self.mesh, saved)
        for rows in ([], [(0.0, 0.0)]):
            found = amrcc.load_checkpoint("a.h5", {"rows": rows, "counts": [], "flags": [], "table": np.zeros((3, 2))})
            self.assertEqual(repr(found), repr(saved))

    def test_a_released_checkpoint_opens(self):
        found = amrcc.load_checkpoint(HERE.parent / "files/stored/version1.h5", {"step": 0, "a/b": "", "history": []})
        self.assertEqual(found, {"step": 7, "a/b": "二,\n", "history": [1, 2, 3]})

    def test_a_restart_continues_its_series(self):
        def run(times):
            outputs = {
                "snapshots": amrcc.Snapshots(self.mesh, "out/run"), "log": amrcc.CsvLog(self.mesh, "log.csv", ["t"]),
                "netcdf": amrcc.NetcdfSeries(self.mesh, "run.nc", level=0)}
            if Path("a.h5").exists():
                amrcc.load_checkpoint("a.h5", self.mesh, [outputs])
            for time in times:
                outputs["snapshots"].write(time, [self.u])
                outputs["log"].write([time])
                outputs["netcdf"].write(time, [amrcc.NetcdfVariable(self.u, units="K")])
                if time == 1:
                    amrcc.save_checkpoint("a.h5", self.mesh, [outputs])

        run([1, 2])
        run([3])
        self.assertEqual(Path("log.csv").read_text().split(), ["t", "1", "3"])
        self.assertEqual(xarray.open_dataset("out/run.hdf.series").time.values.tolist(), [1, 3])
        with xarray.open_dataset("run.nc", decode_times=False) as data:
            self.assertEqual((data.time.values.tolist(), data.u.units), ([1, 3], "K"))

    def test_netcdf_is_read_by_its_coordinates(self):
        x, y = np.linspace(-1, 2, 7), np.linspace(2, -1, 4)
        xarray.DataArray(x[:, None] + 10 * y, {"x": x, "y": y}, name="h", attrs={"units": "m"}).to_netcdf("h.nc")
        amrcc.read(self.u, "h.nc", "h")
        np.testing.assert_allclose(self.u.to_array(0), np.tensordot([1, 10], centres(self.mesh, 0), 1))
        variable = amrcc.GriddedVariable("h.nc", "h", 2)
        self.assertEqual((amrcc.GriddedVariable.names_in("h.nc", 2), variable.attribute("units")), (["h"], "m"))
        self.assertEqual(variable.axes()[1].positions.tolist(), [-1, 0, 1, 2])
        self.assertEqual(variable.read((2, 1), (3, 2)).tolist(), [[0, 0.5, 1], [10, 10.5, 11]])

    def test_snapshots_open_as_xarray(self):
        v = amrcc.Field(self.mesh, "v", dtype="f4", components=2, centring=amrcc.node)
        v.from_array(np.arange(8 * 17 * 2).reshape(8, 17, 2), 0)
        snapshots = amrcc.Snapshots(self.mesh, "run")
        snapshots.write(0.5, [self.u, v])
        self.u.from_array(-self.values, 0)
        snapshots.write(2, [self.u, v])
        snapshots.wait()
        data = amrcc.open_dataset("run.hdf.series", level=0)
        self.assertEqual((data.u.dims, data.v.dims), (("time", "y", "x"), ("time", "y_face", "x_face", "v_component")))
        np.testing.assert_array_equal(data.u[1, 6:1:-2, 3], -self.values[6:1:-2, 3])
        np.testing.assert_array_equal(data.u, [self.values, -self.values])
        np.testing.assert_array_equal(data.v.sel(time=2)[..., 1], v.to_array(0)[..., 1])
        np.testing.assert_array_equal(data.x, centres(self.mesh, 0)[0][0])
        np.testing.assert_array_equal(data.y_face, np.arange(8) / 8)
        first = xarray.open_dataset("run_0000.hdf", engine="amrcc")
        self.assertEqual((first.u.shape, first.time, first.level), ((16, 32), 0.5, 1))
        self.u.from_array(first.u.transpose("x", "y"), 1)
        np.testing.assert_array_equal(self.u.to_array(0), self.values)
        unread = amrcc.open_dataset("run.hdf.series")
        amrcc.Snapshots(self.mesh, "run", overwrite=True).write(0.5, [self.u, v])
        self.refuses(unread.u[0].load, "replaced", kind=OSError)

    def test_layers_and_particles_open_as_xarray(self):
        layered = amrcc.Mesh((1, 1, 1), block_cells=4, layers=[0, 1, 5])
        amrcc.Snapshots(layered, "layers").write(0, [amrcc.Field(layered, "q"), amrcc.Field(layered.surface(), "x")])
        data = amrcc.open_dataset("layers_0000.hdf")
        self.assertEqual((data.z.values.tolist(), data.q.values.shape, data.x_field.dims),
                         ([0.5, 3], (2, 4, 4), ("y", "x")))
        drops, tracks = amrcc.Particles(self.mesh, "drops", physics.Drop), amrcc.Snapshots(self.mesh, "drops")
        for time in (1, 2):
            drops.add(position=(0.5, 0.25 * time), mass=time)
            tracks.write(time, drops)
        tracks.wait()
        np.testing.assert_array_equal(amrcc.open_dataset("drops.hdf.series").mass, [[1, np.nan], [1, 2]])

    def test_the_last_snapshot_is_written_when_python_ends(self):
        self.run_script("""
            import ctypes, amrcc
            mesh = amrcc.Mesh((16, 16), block_cells=64)
            snapshots = amrcc.Snapshots(mesh, "run")
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(snapshots))
            snapshots.write(0, amrcc.Field(mesh, "u"))""")
        self.assertEqual(amrcc.open_dataset("run.hdf.series").u.shape, (1, 1024, 1024))

    def test_tables_pictures_and_own_files(self):
        line = amrcc.slice(self.u, 1, 1 / 16, level=0)
        line.values, line.name = 2 * line.values, "twice"
        amrcc.write_csv("line.csv", line)
        np.testing.assert_array_equal(np.genfromtxt("line.csv", delimiter=",", names=True)["twice"], 2 * self.values[0])
        for name, options in {
                "plain": {}, "upright": dict(transposed=True, marks=[amrcc.Mark((0.5, 0.5), "A", "star")],
                                             palette="warm", range=(0, 2), title="Noise", time=1)}.items():
            amrcc.write_png(f"{name}.png", amrcc.slice(self.u), pixels=64, **options)
        self.assertNotEqual(Path("plain.png").read_bytes(), Path("upright.png").read_bytes())
        self.assertGreater(min(pyplot.imread("plain.png").shape[:2]), 64)
        Path("own").touch()
        self.refuses(lambda: amrcc.write_file(self.mesh, "own", b"\0\xff"), "own", kind=amrcc.Error)
        amrcc.write_file(self.mesh, "own", b"\0\xff", overwrite=True)
        self.assertEqual(Path("own").read_bytes(), b"\0\xff")
        self.refuses(lambda: amrcc.load_checkpoint(b"\xff.h5", {}), r"\xff.h5", kind=amrcc.Error)

    def test_a_plot_has_the_values_and_the_blocks(self):
        ax = self.u.plot(level=0, cmap="gray")
        np.testing.assert_array_equal(ax.images[0].get_array(), self.values)
        self.assertEqual((ax.get_xlim(), ax.get_xlabel(), ax.figure.axes[1].get_ylabel()), ((0, 1), "x", "u"))
        boxes = sorted(tuple(path.get_extents().bounds) for path in ax.collections[0].get_paths())
        roots = [(i / 4, j / 2, 0.25, 0.5) for i in range(4) for j in range(2) if (i, j) != (1, 0)]
        self.assertEqual(boxes,
                         sorted(roots + [(0.25 + i / 8, j / 4, 0.125, 0.25) for i in range(2) for j in range(2)]))
        np.testing.assert_array_equal(self.u.plot(1, 1 / 16, level=0).lines[0].get_ydata(), self.values[0])
        self.assertEqual(amrcc.Field(self.mesh, "v", centring=amrcc.node).plot().images[0].get_array().shape, (17, 33))

        layered = amrcc.Mesh((2, 1, 1), block_cells=4, levels=2, start_level=1, max_block_cells=4, layers=[0, 1, 5])
        ax = amrcc.Field(layered, "q", components=2).plot(axis=1, component=1)
        ax.figure.savefig("layers.png")
        self.assertEqual((ax.get_ylim(), ax.get_title(), len(ax.collections[0].get_paths())), ((0, 5), "y = 0.5", 4))
        self.refuses(lambda: self.u.plot(component=1), "'component'")


if __name__ == "__main__":
    unittest.main()
