"""Python against the same program in C++, on the device that AMR_DEVICE names."""

import os
import unittest

import h5py
from cases import HERE, MPIRUN, PYTHON, InFolder

CPP = [os.environ["TWIN"]]
SCRIPT = [*PYTHON, HERE / "twin.py"]


def contents(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[:]}) if isinstance(item, h5py.Dataset) else None)
    return {name: values.tolist() if name == "values/step" else values.tobytes() for name, values in found.items()}


class Twin(InFolder):
    def test_both_give_the_same_bits_and_continue_each_other(self):
        printed = self.run_command(*CPP, "-", "cpp.h5").stdout
        self.assertEqual(self.run_command(*SCRIPT, "-", "python.h5").stdout, printed)
        self.assertEqual(contents("python.h5"), contents("cpp.h5"))
        self.assertEqual(len(set(contents("cpp.h5")["mesh/block_levels"])), 3)

        later = self.run_command(*CPP, "python.h5", "cpp later.h5").stdout
        self.assertNotEqual(later, printed)
        launcher = [*MPIRUN, "3"] if MPIRUN else []
        self.assertEqual(self.run_command(*launcher, *SCRIPT, "cpp.h5", "python later.h5").stdout, later)
        self.assertEqual(contents("python later.h5"), contents("cpp later.h5"))
        self.assertEqual(contents("python later.h5")["values/step"], [20])

    def test_kernels_that_are_loaded_later_find_the_same_data(self):
        self.run_script('''
            import amrcc
            source = """#include <cmath>
                #include <amr/kernel.hpp>
                double root(double x) { return std::sqrt(x); }
                const double added = root(SQUARE);
                [[amr::kernel]] void add(amr::InOut<double, 2> u) { u() += added; }"""
            u = amrcc.Field(amrcc.Mesh((2, 2)), "u")
            first = amrcc.load(source=source, definitions={"SQUARE": 4}, compact=True)
            first.add(u)
            amrcc.load(source=source, definitions={"SQUARE": 900}, compact=True).add(u)
            first.add(u)
            assert (u.to_array(0) == 34).all()''')


if __name__ == "__main__":
    unittest.main()
