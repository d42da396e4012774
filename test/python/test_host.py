"""The host interface, against NumPy and closed forms."""

import copy
import multiprocessing
import os
import signal
import subprocess
import unittest

import amrcc
import numpy as np
from cases import PYTHON, InFolder
from fixtures import centres, physics


def refined_mesh(**options):
    mesh = amrcc.Mesh(blocks=(4, 2), block_cells=4, levels=2, **options)
    mesh.refine((1, 0))
    mesh.regrid()
    return mesh


def heat_of_a_spot(width):
    u = amrcc.Field(amrcc.Mesh(blocks=(8, 8), block_cells=32), "u")
    physics.spot(u, (0.5, 0.5), width)
    return physics.total(u)


class Fields(InFolder):
    def test_steps_equal_those_of_numpy(self):
        mesh = amrcc.Mesh(blocks=(4, 2), block_cells=4, upper=(16, 8), periodic=(True, True))
        u, next = amrcc.Field(mesh, "u"), amrcc.Field(mesh, "next")
        values = np.random.default_rng(1).integers(0, 1024, (8, 16)).astype(float)
        u.from_array(values, 0)

        def steps():
            for _ in range(5):
                physics.step(u, next, 0.125)
                amrcc.swap(u, next)

        amrcc.chain(steps)
        for _ in range(5):
            values = values / 2 + sum(np.roll(values, by, axis) for by in (-1, 1) for axis in (0, 1)) / 8
        np.testing.assert_array_equal(u.to_array(0), values)

    def test_arrays_in_any_order_and_byte_order(self):
        mesh = amrcc.Mesh(blocks=(2, 1, 3), block_cells=4, periodic=(False, True, False))
        values = np.arange(12 * 4 * 9 * 2).reshape(12, 4, 9, 2)
        for dtype in ("f4", "f8", "i4", "i8"):
            u = amrcc.Field(mesh, "u", dtype=dtype, components=2, centring=amrcc.edge(2))
            for given in (values.astype(dtype), np.asfortranarray(values), values.astype(f">{dtype}"), values.tolist(),
                          np.repeat(values, 2, axis=2)[:, :, ::2], values[::-1].copy()[::-1]):
                u.from_array(np.broadcast_to(0, values.shape), 0)
                u.from_array(given, 0)
                self.assertEqual(u.to_array(0).dtype, dtype)
                np.testing.assert_array_equal(u.to_array(0), values)
        self.refuses(lambda: u.from_array(values.transpose(2, 1, 0, 3), 0), "'values'", "(12, 4, 9, 2)",
                     "(9, 4, 12, 2)")
        self.refuses(lambda: u.from_array(values + 0.5, 0), "'values'", "integer")
        self.refuses(lambda: u.from_array(np.ma.masked_equal(values, 5), 0), "'values'", "masked")
        self.refuses(lambda: u.to_array(1), "level 1", kind=amrcc.Error)
        np.testing.assert_array_equal(u.to_array(0), values)

    def test_a_plane_is_interpolated_exactly(self):
        mesh = refined_mesh()
        self.assertEqual((mesh.level((1, 0)), mesh.level_at((0.9, 0.9)), mesh.block_count(), mesh.leaf_cells(),
                          mesh.cells(1), mesh.spacing(1, 1)), (1, 0, 8, 7 * 16 + 64, (32, 16), 1 / 16))
        u = amrcc.Field(mesh, "u")
        for side in amrcc.Side:
            u.set_boundary(0, side, amrcc.neumann(2))
            u.set_boundary(1, side, amrcc.neumann(-1))
        x, y = centres(mesh, 1)
        u.from_array(2 * x - y, 1)
        self.assertAlmostEqual(u.at((0.25, 0.4)), 0.1)
        places = np.array([[0.5, 0.5], [0, 1], [0.3, 0.1]])
        stations = amrcc.Stations(mesh, places)
        stations.record(u)
        stations.record(u)
        for found in (u.at(places), *stations.take()):
            np.testing.assert_allclose(found, places @ [2, -1], atol=1e-13)
        np.testing.assert_allclose(amrcc.slice(u).values, 2 * x - y, atol=1e-13)
        np.testing.assert_allclose(amrcc.slice(u, 0, 0.25).values, 0.5 - y[:, 0], atol=1e-13)
        np.testing.assert_allclose(amrcc.plane_averages(u, 1, [0.5, 0.75]).values, [0.5, 0.25], atol=1e-13)
        self.assertEqual(amrcc.slice(u, 0).values.shape, (8, 16))
        amrcc.Sources(mesh, places).add(u, [1, 2, 4])
        self.assertAlmostEqual(physics.total(u), 7.5)

    def test_regions(self):
        mesh = refined_mesh()
        left = amrcc.Region(mesh, lambda block: block[0] == 0)
        self.assertEqual((left.block_count(), left.contains((0, 1)), left.contains((1, 1))), (2, True, False))
        u = amrcc.Field(left, "u")
        physics.spot(left, u, (0, 0), np.inf)
        self.assertEqual((physics.total(left, u), u.at((0.9, 0.5))), (0.25, 0))
        self.refuses(lambda: physics.total(amrcc.Field(u, "like")), "confined", kind=amrcc.Error)
        self.refuses(lambda: amrcc.Region(mesh, lambda block: 1 / 0), kind=ZeroDivisionError)

    def test_own_transfers_and_kept_divergence(self):
        mesh = amrcc.Mesh(blocks=(1, 1), block_cells=4, levels=2)
        u = amrcc.Field(mesh, "u", prolong=physics.tilted, restrict=physics.greatest)
        bx, by = (amrcc.Field(mesh, "b", centring=amrcc.face(axis)) for axis in (0, 1))
        amrcc.keep_divergence(bx, by)
        potential = np.random.default_rng(2).random((5, 5))
        bx.from_array(np.diff(potential, axis=0), 0)
        by.from_array(-np.diff(potential, axis=1), 0)
        mesh.refine_at((0.5, 0.5))
        self.assertTrue(mesh.regrid())
        self.assertEqual((u.to_array(1)[0, :4].tolist(), u.to_array(0)[0, 0]), ([-1, 1, -1, 1], 1))
        np.testing.assert_allclose(np.diff(bx.to_array(1), axis=1), -np.diff(by.to_array(1), axis=0), atol=1e-14)
        self.refuses(lambda: amrcc.Field(mesh, "u", prolong=physics.greatest), "'prolong'")
        self.refuses(lambda: amrcc.Field(mesh, "u", dtype="f4", prolong=physics.tilted), "tilted", kind=amrcc.Error)

    def test_layers(self):
        mesh = amrcc.Mesh(blocks=(1, 2, 1), block_cells=4, upper=(1, 1), layers=np.array([1, 2, 4, 8]))
        q, column = amrcc.Field(mesh, "q", dtype=np.float32), amrcc.Field(mesh.surface(), "column")
        q.from_array(np.broadcast_to(np.array([1, 10, 100])[:, None, None], (3, 8, 4)), 0)
        physics.climb(0.5, q, column)
        np.testing.assert_array_equal(column.to_array(0), np.full((8, 4), 421.5))
        self.assertEqual(mesh.options().upper, (1, 1, 8))

    def test_wrong_arguments_are_named(self):
        mesh = refined_mesh()
        u = amrcc.Field(mesh, "u")
        for name, value in dict(blocks=(1, ), block_cells=4.0, levels=2**40, lower=(0, 0, 0), periodic=(1, 0),
                                device="gpu", layers="abc", communicator=0).items():
            self.refuses(lambda: amrcc.Mesh(**{"blocks": (1, 1), name: value}), f"'{name}'")
        for name, value in dict(mesh=None, name=3, dtype="f2", components=0, centring=2, transfer="cubic",
                                restrict=abs).items():
            self.refuses(lambda: amrcc.Field(**{"mesh": mesh, "name": "u", name: value}), f"'{name}'")
        self.refuses(lambda: amrcc.Field(u, "v", centring=amrcc.node), "only a name")
        self.refuses(lambda: amrcc.swap(u, amrcc.Field(mesh, "v", dtype="i8")), "'b'", "float64")
        self.refuses(lambda: u.set_boundary(0, "left", amrcc.dirichlet(1)), "'side'")
        self.refuses(lambda: u.set_boundary(0, "lower", 1.0), "'boundary'")
        self.refuses(lambda: u.at((1, 2, 3)), "'position'")
        self.refuses(lambda: amrcc.Stations(mesh, [(0, 0)]).record(amrcc.Field(mesh, "v", components=2)), "'field'")
        self.refuses(lambda: amrcc.Sources(mesh, [(0, 0)]).add(u, [1, 2]), "'amounts'")
        self.refuses(lambda: copy.copy(u), "cannot be copied")
        self.refuses(lambda: amrcc.Mesh((1, 1), block_cells=5), "block_cells", kind=amrcc.Error)


class Solvers(InFolder):
    def test_poisson_converges_to_a_sine(self):
        solver = amrcc.Poisson(tolerance=1e-6, smoother="red_black")
        for dtype in ("f8", "f4"):
            mesh = refined_mesh()
            p, f, beta = (amrcc.Field(mesh, name, dtype=dtype) for name in ("p", "f", "beta"))
            faces = [amrcc.Field(mesh, "face", dtype=dtype, centring=amrcc.face(axis)) for axis in (0, 1)]
            for each in (beta, *faces):
                each.from_array(each.to_array(0) + 4, 0)
            for side in amrcc.Side:
                p.set_boundary(0, side, amrcc.dirichlet(0))
            exact = np.sin(np.pi * centres(mesh, 1)[0])
            f.from_array(-np.pi**2 * exact, 1)
            for given, factor in ((None, 1), (beta, 4), (faces, 4)):
                self.assertLess(solver.solve(p, f, given).residual, 1e-6)
                np.testing.assert_allclose(factor * p.to_array(0), exact[::2].reshape(8, 16, 2).mean(2), atol=0.01)
        self.refuses(lambda: solver.solve(p, amrcc.Field(mesh, "f")), "'f'", "float32")
        self.refuses(lambda: solver.solve(p, f, faces[:1]), "'beta'")

    def test_orthomin_inverts_an_operator(self):
        mesh = refined_mesh()
        exact, b, x = (amrcc.Field(mesh, name) for name in ("exact", "b", "x"))
        physics.spot(exact, (0.4, 0.4), 0.1)
        lent = []

        def implicit_step(given, result):
            lent.append(given)
            physics.step(given, result, -1e-3)

        physics.step(exact, b, -1e-3)
        solver = amrcc.Orthomin(tolerance=1e-12)
        self.refuses(lambda: solver.solve(x, b, lambda *_: 1 / 0), kind=ZeroDivisionError)
        self.refuses(lambda: solver.solve(x, b, lambda *_: solver.solve(x, b, implicit_step)), "its own",
                     kind=amrcc.Error)
        solver.solve(x, b, implicit_step, lambda given, result: physics.step(given, result, 1e-4))
        np.testing.assert_allclose(x.to_array(1), exact.to_array(1), atol=1e-10)
        solver = None
        self.refuses(lambda: physics.total(lent[-1]), "after that call", kind=amrcc.Error)


class Particles(InFolder):
    def test_they_are_added_in_every_form_and_move(self):
        mesh = refined_mesh(periodic=(True, False))
        wind, wet = amrcc.Field(mesh, "wind"), amrcc.Field(mesh, "wet")
        drops = amrcc.Particles(mesh, "drops", physics.Drop)
        drops.set_boundary(1, "lower", amrcc.reflecting("velocity"))
        drops.set_boundary(1, "upper", amrcc.absorbing())
        self.assertEqual(drops.add(physics.Drop(position=(0.25, 0.25), velocity=(1, -1))), 0)
        self.assertEqual(drops.add([{"position": (0.5, 0.75), "velocity": (0, 1), "mass": 2}]), 1)
        self.assertEqual(drops.add(position=np.array([[0.75, 0.5], [0.5, 0.5]], ">f4").T, velocity=(1, 0), mass=[4, 8]),
                         2)
        self.assertEqual(drops.add(drops.to_vector()[:1]), 4)
        physics.fall(drops, wind, wet, 0.5)
        self.assertEqual((drops.size(), drops.ids().tolist()), (4, [0, 2, 3, 4]))
        found = drops.to_vector()
        self.assertEqual(found["position"].tolist(), [[0.75, 0.25], [0.25, 0.5], [0, 0.5], [0.75, 0.25]])
        self.assertEqual((found["velocity"][:, 1].tolist(), found["mass"].tolist()), ([1, 0, 0, 1], [1, 4, 8, 1]))
        self.assertAlmostEqual(physics.total(wet), 16)
        self.refuses(lambda: drops.add(position=np.zeros((3, 2)), mass=[1, 2]), "'mass'", "(3,)")
        self.refuses(lambda: drops.add(position=np.zeros((2, 3))), "'position'")
        self.refuses(lambda: drops.set_boundary(1, "lower", amrcc.reflecting("mass")), "'mass'", "velocity")
        self.refuses(lambda: amrcc.Particles(amrcc.Mesh((1, 1, 1)), "drops", physics.Drop), "'mesh' is 3D")
        self.refuses(lambda: amrcc.Particles(mesh, "drops", dict), "'struct'")


class Interpreter(InFolder):
    def test_a_step_of_a_subcycle_may_raise_or_drop_its_fields(self):
        mesh = refined_mesh()
        u = amrcc.Field(mesh, "u")
        physics.spot(u, (0.4, 0.4))
        before = physics.total(u)
        spares = 3 * [(amrcc.Field(mesh, "next"), amrcc.Sources(mesh, [(0.1, 0.9)]))]

        def step(t, dt):
            next, sources = spares.pop()
            sources.add(u, [0])
            physics.step(u, next, dt)
            amrcc.mark_stage(next, u, 1)
            amrcc.swap(u, next)

        self.refuses(lambda: amrcc.subcycle([u], 0, 1e-4, lambda t, dt: mesh.regrid()), "regrid", kind=amrcc.Error)
        self.refuses(lambda: amrcc.subcycle([u], 0, 1e-4, lambda t, dt: 1 / 0), kind=ZeroDivisionError)
        amrcc.subcycle([u], 0, 1e-4, step)
        self.assertEqual(spares, [])
        self.assertAlmostEqual(physics.total(u) / before, 1, places=13)

    def test_ctrl_c_stops_a_loop_also_after_stop_signals(self):
        script = """if True:
            import os, signal, amrcc
            from fixtures import physics
            signal.signal(signal.SIGINT, signal.default_int_handler)
            mesh = amrcc.Mesh((4, 4))
            u, next = amrcc.Field(mesh, "u"), amrcc.Field(mesh, "next")
            with amrcc.StopSignals(mesh) as stop:
                os.kill(os.getpid(), signal.SIGINT)
                while not stop.received():
                    pass
            try:
                print("looping", flush=True)
                while True:
                    amrcc.subcycle([u], 0, 0, lambda t, dt: (physics.step(u, next, dt), amrcc.swap(u, next)))
            except KeyboardInterrupt:
                print(physics.total(u))"""
        with subprocess.Popen([*PYTHON, "-c", script], stdout=subprocess.PIPE, text=True) as process:
            self.addCleanup(process.kill)
            self.assertEqual(process.stdout.readline(), "looping\n")
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.communicate(timeout=60)[0], "0.0\n")

    @unittest.skipIf(os.environ.get("AMR_DEVICE") != "cpu", "a GPU does not survive a fork")
    def test_forked_workers_run_after_their_parent_has(self):
        self.assertAlmostEqual(heat_of_a_spot(0.01), 0.01 * np.pi)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            np.testing.assert_allclose(
                pool.map_async(heat_of_a_spot, [0.002, 0.004]).get(60), [0.002 * np.pi, 0.004 * np.pi])


if __name__ == "__main__":
    unittest.main()
