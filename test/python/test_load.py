"""Compiling kernel files, and the cache."""

import os
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import amrcc
from cases import PYTHON, InFolder

mesh = amrcc.Mesh(blocks=(1, 1), block_cells=4, device="cpu")
SOURCE = """#include <amr/kernel.hpp>
#include "factor.hpp"
struct Drop { std::array<double, 2> position; MORE };
inline constexpr std::array<int, 2> table{FACTOR, 0};
[[amr::max]] int answer(amr::Point<2> p) { return table[p.level()] + 1; }
[[amr::sum]] int count(amr::Particle<const Drop>) { return 1; }
"""


class Load(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, AMR_CACHE=str(self.folder / "cache")))

    def entries(self):
        return list(self.folder.glob("cache/*/*/kernels.so"))

    def test_the_cache_follows_the_file_its_headers_and_the_flags(self):
        file, far, near = Path('-my "kernels".cpp'), Path("far/factor.hpp"), Path("factor.hpp")
        far.parent.mkdir()
        far.write_text("#define FACTOR 10\n")
        file.write_bytes(b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())

        def expect(answer, entries, more=""):
            kernels = amrcc.load(file, include_directories=["far"], definitions={"MORE": more}, compact=True, gpu=False)
            self.assertEqual((kernels.answer(mesh), len(self.entries())), (answer, entries))
            return kernels

        first = expect(11, 1)
        file.touch()
        self.assertIs(expect(11, 1), first)
        drops = amrcc.Particles(mesh, "drops", first.Drop)
        drops.add(first.Drop(position=(0, 0)))

        before = far.stat()
        far.write_text("#define FACTOR 20\n")
        os.utime(far, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(expect(21, 2).count(drops), 1)
        near.write_text("#define FACTOR 30\n")
        expect(31, 3)
        near.unlink()
        expect(21, 3)
        self.refuses(lambda: expect(21, 4, more="double mass;").count(drops), "another version")
        file.write_text(SOURCE.replace("+ 1", "+ 2"))
        expect(22, 5)
        self.assertEqual(first.answer(mesh), 11)

    def test_processes_share_one_compilation_and_mend_a_damaged_one(self):
        Path("factor.hpp").write_text("#define FACTOR 5\n#define MORE\n")
        script = (f"import amrcc; kernels = amrcc.load(source={SOURCE!r}, compact=True, gpu=False);"
                  "print(kernels.answer(amrcc.Mesh((1, 1), device='cpu')))")
        processes = [subprocess.Popen([*PYTHON, "-c", script], stdout=subprocess.PIPE) for _ in range(4)]
        self.assertEqual([process.communicate()[0] for process in processes], [b"6\n"] * 4)
        library, = self.entries()
        os.truncate(library, 5000)
        self.assertEqual(self.run_script(script).stdout, "6\n")

    @unittest.skipUnless(os.environ["GPU"] == "ON", "amrcc is built without nvcc")
    def test_code_from_nvcc_shares_the_runtime_of_the_module(self):
        Path("factor.hpp").write_text("#define FACTOR 5\n#define MORE\n")
        self.assertEqual(amrcc.load(source=SOURCE, compact=True, gpu=True).answer(mesh), 6)
        self.assertIn(b".nv_fatbin", self.entries()[0].read_bytes())
        for library in (*self.entries(), amrcc._core.__file__):
            self.assertRegex(self.run_command("nm", "--dynamic", library).stdout, r" U __cudaRegisterFatBinary@")

    def test_errors_and_warnings_are_amrccs(self):
        source = "#include <amr/kernel.hpp>\n[[amr::sum]] double f(amr::In<double, 2> u) { return u(5, 0); }\n"
        for _ in range(2):
            self.refuses(lambda: amrcc.load(source=source), "source.cpp:2:", "error: ", "u(5, 0)",
                         kind=amrcc.CompileError)
        self.assertEqual(list(self.folder.glob("cache/*/*/")), list(self.folder.glob("cache/*/lock/")))
        for _ in range(2):
            with self.assertWarnsRegex(UserWarning, "no function for the host"):
                self.assertEqual(amrcc.load(source="constexpr auto n = N;", definitions={"N": 0.1}, gpu=False).n, 0.1)

    def test_wrong_arguments_are_named(self):
        self.refuses(amrcc.load, "'file' or 'source'")
        self.refuses(lambda: amrcc.load("absent.cpp"), "absent.cpp", kind=FileNotFoundError)
        self.refuses(lambda: amrcc.load(SOURCE), "source=")
        for name, value in dict(include_directories="far", definitions={"A B": 1}, checked=1, edges=16).items():
            self.refuses(lambda: amrcc.load(source="", **{name: value}), f"'{name}'")
        with mock.patch.dict(os.environ, CXX="absent++"):
            self.refuses(lambda: amrcc.load(source=""), "absent++", "CXX", kind=amrcc.CompileError)
        Path("cache").touch()
        self.refuses(lambda: amrcc.load(source=""), "AMR_CACHE", kind=amrcc.Error)


if __name__ == "__main__":
    unittest.main()
