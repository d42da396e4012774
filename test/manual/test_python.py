"""Runs the manual's Python. CTest sets BLOCKS, MPIRUN and PYTHONPATH."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import amrcc
import pages

BLOCKS = Path(os.environ["BLOCKS"])
MPIRUN = shlex.split(os.environ["MPIRUN"])


class Python(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *command):
        result = subprocess.run(command, cwd=self.folder, env=os.environ | {"AMR_CACHE": "cache", "MPLBACKEND": "agg"},
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.splitlines()

    def test_the_tutorial_prints_what_it_says_and_what_cpp_does(self):
        for name in ("kernels.cpp", "main.py"):
            shutil.copy(pages.ROOT / "starter" / name, self.folder)
        uniform, adaptive, saved = re.findall(r"It prints `(.*?)`",
                                              (pages.ROOT / "docs/python-tutorial.md").read_text())
        for line in (uniform, adaptive):
            self.assertIn(f"It prints `{line}`", (pages.ROOT / "docs/tutorial.md").read_text())
        self.assertEqual(self.output(*MPIRUN, *["2"] * bool(MPIRUN), sys.executable, "-B", "main.py"), [adaptive])
        self.assertEqual(self.output(sys.executable, "-B", BLOCKS / "python-tutorial-a-uniform-grid-1.py"),
                         [uniform] * 2)
        self.assertEqual(self.output(sys.executable, "-B", BLOCKS / "python-tutorial-looking-at-the-results-1.py"),
                         [saved])
        self.assertEqual(sorted(path.name for path in self.folder.glob("output/*.png")), ["front.png", "times.png"])

    def test_the_snippets_run(self):
        (self.folder / "kernels.cpp").write_text((pages.ROOT / "test/contract/heat/kernels.cpp").read_text() +
                                                 (BLOCKS / "particles-particles-1.cpp").read_text())
        first, *rest = ((BLOCKS / name).read_text()
                        for name in ("python-python-1.py", "python-checkpoints-1.py",
                                     "python-snapshots-as-xarray-data-1.py", "python-particles-1.py"))
        script = "\n".join(["import os", first, rest[0], "snapshots.wait()", *rest[1:], "print(data.u.shape, len(x))"])
        start, end = self.output(sys.executable, "-B", "-c", script)
        self.assertRegex(start, r"\A0\.[45]\d+ \(256, 256\)\Z")
        self.assertEqual(end, "(2, 64, 64) 1001")

    def test_the_package_has_the_names_of_the_host_interface(self):
        reference = (pages.ROOT / "docs/reference.md").read_text()
        for name in amrcc.__all__:
            self.assertRegex(reference, rf"`(amr::|amrcc\.)?{name}\b")
        host = "".join(path.read_text() for pattern in ("*.hpp", "files/*.hpp")
                       for path in (pages.ROOT / "include/amr").glob(pattern)
                       if path.stem not in ("accessors", "kernel", "particle", "point", "table"))
        declared = re.findall(r"^(?:(?:class|struct|enum class) |\S.* (?=\w+\())(\w+)", host, re.MULTILINE)
        names = set(re.findall(r"`amr::(\w+)", reference)) & set(declared)
        self.assertGreater(len(names), 50)
        # Options are keywords, and the others are types that C++ needs for conversions.
        self.assertEqual({name for name in names - set(amrcc.__all__) if not name.endswith("Options")},
                         {"Absorbing", "Communicator", "FieldRef", "Kept", "ParticlesRef", "Reflecting"})


if __name__ == "__main__":
    unittest.main()
