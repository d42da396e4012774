"""How arguments reach a kernel, and how wrong ones are refused."""

import inspect
import signal
import sys
import unittest

import amrcc
import numpy as np
from cases import HERE, InFolder
from fixtures import physics

kernels = amrcc.load(HERE / "signatures.cpp", compact=True, gpu=False)
mesh = amrcc.Mesh(blocks=(1, 1), block_cells=4, device="cpu")
numbers = kernels.outer.numbers


class Calls(InFolder):
    def test_every_form_of_a_number_gives_the_same(self):
        for arguments in [(0.5, -128, True, (3, 1.0)), (np.float32(0.5), np.int64(-128), np.True_, np.array([3.0, 1])),
                          (np.array(0.5), np.array(-128), True, np.array([1, 3], ">i2")[::-1]),
                          (np.float16(0.5), np.int8(-128), True, range(3, 0, -2))]:
            self.assertEqual(numbers(mesh, *arguments).tolist(), [0.5, -128, 1, 2, 7])
            self.assertEqual(
                numbers(mesh, *arguments[:1], count=65535, pair=arguments[3], small=127, flag=False).tolist(),
                [0.5, 127, 0, 2, 65535])
        self.assertEqual(numbers(mesh=mesh, lambda_=2, small=0, flag=False, pair=[0, 0])[0], 2)
        for value in (0, 2**63 - 1, 2**64 - 1):
            self.assertEqual(kernels.widest(mesh, value), value)

    def test_a_wrong_argument_is_named(self):
        good = dict(mesh=mesh, lambda_=1, small=1, flag=True, pair=(1, 2), count=1)
        for name, values in dict(mesh=[None, amrcc.Mesh((1, 1, 1), device="cpu"),
                                       amrcc.Field(mesh, "u")],
                                 lambda_=["1", None, 1j, [1.0], True, 1e39, 10**400,
                                          np.ma.masked], small=[128, -129, 1.0, 2**70, True], flag=[1, "yes", None],
                                 pair=[1, (1, ), (1, 2, 3), [[1, 2]], ("a", "b"), [1, [2]],
                                       np.zeros((2, 1)), {1, 2}], count=[-1, 65536, np.int64(-1)]).items():
            for value in values:
                self.refuses(lambda: numbers(**good | {name: value}), "outer::numbers", f"'{name}'")
        self.refuses(lambda: kernels.widest(mesh, -1), "'value'", "range")
        self.refuses(lambda: numbers(mesh, 1), "'small' is missing", "(mesh, lambda_, small, flag, pair, count)")
        self.refuses(lambda: numbers(*good.values(), 1), "7 arguments")
        self.refuses(lambda: numbers(**good, cuont=2), "'cuont' is no parameter")
        self.refuses(lambda: numbers(*good.values(), count=2), "'count' was given twice")

    def test_a_wrong_field_is_named(self):
        u = amrcc.Field(mesh, "u")
        cube = amrcc.Mesh((1, 1, 1), device="cpu")
        for wrong in (amrcc.Field(mesh, "w", dtype="f4"), amrcc.Field(mesh, "w", dtype="i8"), amrcc.Field(cube, "w"),
                      amrcc.Field(mesh, "w", dtype="f4", components=2), np.zeros((4, 4)), mesh, amrcc.Field):
            self.refuses(lambda: physics.step(u, wrong, 0.1), "physics::step: 'next' must be a 2D Field of float64")
        self.refuses(lambda: physics.step(u, u, 0.1), "passed twice", kind=amrcc.Error)
        self.refuses(lambda: physics.step(u, object.__new__(amrcc.Field), 0.1), kind=AttributeError)
        self.refuses(lambda: physics.total(amrcc.Region(cube, any), u), "'region' must be a 2D Region")
        self.refuses(lambda: physics.ramp(amrcc.dirichlet(1.0), [0, 0]),
                     "'boundary' must be dirichlet(field, axis, side)")
        pairs = amrcc.Field(mesh, "pairs", components=2)
        self.refuses(lambda: physics.ramp(amrcc.dirichlet(pairs, 0, "lower"), [0, 0]), "'boundary'", "2D float64")
        self.refuses(lambda: physics.fall(u, u, u, 1), "'drop' must be Particles of physics::Drop")
        self.refuses(lambda: physics.greatest(u), "restrict=")

    def test_enumerations(self):
        scheme = kernels.outer.Scheme
        self.assertEqual(kernels.choices(mesh, scheme.weno, amrcc.face(1), amrcc.Side.upper), 411)
        self.assertEqual(kernels.choices(mesh, "upwind", amrcc.node, "lower"), -100)
        self.refuses(lambda: kernels.choices(mesh, "eno", amrcc.cell, "lower"), "'scheme'", "'upwind', 'weno'")
        self.refuses(lambda: kernels.choices(mesh, "weno", amrcc.cell, 2), "'side'")
        self.refuses(lambda: kernels.choices(mesh, amrcc.Side.lower, amrcc.cell, "lower"), "'scheme'")

    def test_tables_in_any_order_and_byte_order(self):
        rows, weights = np.array([[5, 1], [7, 4], [1, 9]], np.float32), np.array([1, 10, 100], np.int32)
        unaligned = np.frombuffer(b"\0" + rows.tobytes(), np.float32, offset=1).reshape(3, 2)
        for given in (rows, np.asfortranarray(rows), rows.astype(">f4"), rows.astype(int), rows.tolist(), unaligned,
                      np.repeat(rows, 2, axis=0)[::2]):
            for each in (weights, [1, 10, 100], weights.astype(">i8"), weights[::-1].copy()[::-1]):
                self.assertEqual(kernels.weighted(mesh, given, each), 4 + 30 - 800)
        self.assertEqual(kernels.weighted(mesh, [], ()), 0)
        self.refuses(lambda: kernels.weighted(mesh, rows.T.copy(), weights), "'rows'", "(n, 2)", "(2, 3)")
        self.refuses(lambda: kernels.weighted(mesh, rows, weights / 2), "'weights'", "integer")
        self.refuses(lambda: kernels.weighted(mesh, rows, 3), "'weights'", "(n,)")
        self.refuses(lambda: kernels.weighted(mesh, rows, weights[:2]), "weights", kind=amrcc.Error)

    def test_templates_and_overloads(self):
        single, double = amrcc.Field(mesh, "single", dtype=np.float32), amrcc.Field(mesh, "double")
        for launch, field, expected in [(kernels.fill, single, 6), (kernels.fill, double, 6),
                                        (kernels.fill[float, 8], double, 24), (kernels.fill["float"], single, 6)]:
            launch(field, 3)
            self.assertEqual(field.at((0, 0)), expected)
            launch(field)
            self.assertEqual(field.at((0, 0)), 1)
        self.assertEqual([kernels.scheme_of[each](mesh) for each in (kernels.outer.Scheme.weno, "upwind")], [4, -1])
        for value, chosen in [(1, 1), (1.0, 2), (np.int64(1), 1), (np.float32(1), 2), (2**40, 2), (kernels.second, 3)]:
            self.assertEqual(kernels.overloaded(mesh, value), chosen)
        self.refuses(lambda: kernels.scheme_of(mesh), "equally well", "scheme_of[...]")
        self.refuses(lambda: kernels.fill[float, 3], "no instantiation", "fill<double, 8>")
        self.refuses(lambda: kernels.fill(amrcc.Field(mesh, "n", dtype=int)), "fill<float, 2>: 'u'",
                     "fill<double, 8>: 'u'")

    def test_a_kernel_that_would_end_the_process_raises(self):
        large = amrcc.Mesh(blocks=(8, 8), block_cells=16, device="cpu")
        for own in (mesh, large):
            for every, far, cause in [(0, 0, "by zero"), (-1, 0, "assertion"), (1, 2**58, "out of range")] * 2:
                self.refuses(lambda: kernels.fragile(own, every, far), "fragile: ", cause, kind=amrcc.Error)
            self.assertEqual(kernels.fragile(own, 2, 1), own.leaf_cells() / 2)
        self.assertGreater(sys.float_info.min / 4, 0)
        self.run_script("import amrcc, ctypes; ctypes.string_at(8)", status=-signal.SIGSEGV)
        self.run_script("import amrcc, os; os.abort()", status=-signal.SIGABRT)

    def test_constants_names_and_help(self):
        self.assertEqual((kernels.outer.gravity, kernels.outer.sizes.tolist()), (9.81, [3, 4]))
        self.refuses(lambda: kernels.numbers, "outer.numbers", kind=AttributeError)
        self.refuses(lambda: setattr(kernels.outer, "gravity", 1), "compiled", kind=AttributeError)
        self.assertEqual(list(inspect.signature(physics.step).parameters), ["u", "next", "dt"])
        self.assertRegex(physics.step.__doc__, r"(?s)Takes a step of the heat equation.*u: reads x -1\.\.1")

    def test_every_public_name_has_a_docstring(self):
        for name in amrcc.__all__:
            public = getattr(amrcc, name)
            members = [each for key, each in vars(public).items() if not key.startswith("_") and (
                inspect.isfunction(each) or isinstance(each, property))] if inspect.isclass(public) else []
            for each in [public, *members]:
                self.assertTrue(each.__doc__, f"{name}: {each}")


if __name__ == "__main__":
    unittest.main()
