"""The structs of a kernel file."""

import copy
import pickle
import unittest

import amrcc
import numpy as np
from cases import HERE, InFolder

kernels = amrcc.load(HERE / "structs.cpp", compact=True, gpu=False)
mesh = amrcc.Mesh(blocks=(1, 1), block_cells=4, device="cpu")
Material, Layer = kernels.Material, kernels.Layer
GIVEN = dict(id=1000, is_active=True, weights=(0, 50), phase="ice", low=5, high=-16, index=2j, either=b"\x09\0\0\0",
             grain={"shape": 2}, layers=[Layer(), (2.5, 1)], unnamed={"in": 4})
SEEN = [1000, 1, 50, -1, 5, -16, 2, 9, 6, 2.5, 4]


class Structs(InFolder):
    def test_members_that_are_left_out_have_their_defaults(self):
        for material in (Material(), {}):
            self.assertEqual(kernels.members(mesh, material).tolist(), [7, 0, 0, 4, 0, -2, 0, 0, 15, 1.5, 0.25])

    def test_members_are_given_read_and_changed(self):
        changed = Material()
        for name, value in GIVEN.items():
            setattr(changed, name, value)
        for material in (Material(**GIVEN), GIVEN, changed, Material(*GIVEN.values())):
            self.assertEqual(kernels.members(mesh, material).tolist(), SEEN)
        self.assertEqual((changed.phase, changed.low, changed.high, changed.index), (kernels.Phase.ice, 5, -16, 2j))
        before = copy.copy(changed)
        changed.weights[1], changed.grain.size, changed.layers[1].depth, changed.unnamed.in_ = 8, 10, 0.5, 3
        self.assertEqual(kernels.members(mesh, changed).tolist(), [1000, 1, 8, -1, 5, -16, 2, 9, 20, 0.5, 3])
        self.assertEqual(before, Material(**GIVEN))
        self.assertNotEqual(before, changed)
        self.assertEqual(repr(Material.Grain(size=1)), "Grain(size=1, shape=5)")
        self.assertEqual(Layer.__doc__, "A slab of rock.")

    def test_a_default_follows_the_members_that_it_uses(self):
        grid = kernels["Grid<double>"]
        self.assertEqual(kernels.derived(mesh, []).tolist(), [0, 1 / 16, 14, 0.25])
        self.assertEqual(
            [kernels.derived(mesh, [], each)[1] for each in (grid(cells=2), {"spacing": 3}, grid(2, area=5))],
            [0.25, 9, 5])
        self.refuses(lambda: kernels.Derived(id=1), "'twice' must be given too")
        self.refuses(lambda: kernels.Constructed(value=2), "'inverse' must be given")
        self.refuses(lambda: kernels.Constructed(2), "by name")
        self.assertEqual(kernels.derived(mesh, [], made=kernels.Constructed())[3], 0.25)
        self.assertIs(kernels.Square, grid)

    def test_structs_and_enumerators_are_pickled(self):
        given = [Material(**GIVEN), kernels.Phase.ice]
        self.assertEqual(pickle.loads(pickle.dumps(given)), given)
        self.assertIs(pickle.loads(pickle.dumps(given))[1], kernels.Phase.ice)

    def test_tables_of_structs(self):
        exact = np.zeros(2, Layer.dtype)
        exact["depth"], exact["count"] = (1.5, 2), (2, 10)
        for table in (exact, [Layer(count=2), {"depth": 2, "count": 10}], [(1.5, 2), (2, 10)], exact[::-1],
                      np.array([(2, 1.5), (10, 2)], [("count", ">i2"), ("depth", ">f8")])):
            self.assertEqual(kernels.derived(mesh, table)[0], 23)
        self.refuses(lambda: kernels.derived(mesh, np.zeros(2, [("dpeth", "f4")])), "'layers'", "'dpeth'")
        self.refuses(lambda: kernels.derived(mesh, [Layer(), 3]), "'layers'[1]")
        self.refuses(lambda: kernels.derived(mesh, Layer()), "'layers'", "sequence")

    def test_a_wrong_member_is_named(self):
        for name, value in dict(id=-1, weights=[1], phase="steam", low=8, high=16, either=1, grain=Layer(),
                                mass=1).items():
            self.refuses(lambda: Material(**{name: value}), f"'{name}'")
        self.refuses(lambda: kernels.members(mesh, {"grain": {"size": 0.5}}), "members: 'm': 'grain': 'size'")
        self.refuses(lambda: kernels.members(mesh, Layer()), "'m' must be a Material")
        self.refuses(lambda: setattr(Layer(), "dpeth", 1), "dpeth", kind=AttributeError)


if __name__ == "__main__":
    unittest.main()
