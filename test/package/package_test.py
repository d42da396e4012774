"""Builds users' projects in each way of getting amrcc."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from user_project import BOTH_FILES, BUILD, CHECKOUT, CMAKE, UserProject

READY_MADE = f"-DAMR_COMPILER={os.environ['AMR_TEST_AMRCC']}"
PYTHON = os.environ["AMR_TEST_PYTHON"]
SETTINGS = ["AMR_CACHE=cache", "MPLBACKEND=agg"]


class Fetched(UserProject):
    """It builds the runtime once, with Clang and without CUDA, MPI, HDF5 and NetCDF."""

    def test_from_a_git_url(self):
        repository = self.make_repository()
        self.configure("-GUnix Makefiles", f"-DAMRCC_URL=file://{repository}", READY_MADE,
                       "-DCMAKE_CXX_COMPILER=clang++-19", "-DAMR_CUDA=OFF", "-DAMR_MPI=OFF", "-DAMR_HDF5=OFF",
                       "-DAMR_NETCDF=OFF",
                       "-DAMR_SOLVER=OFF", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON",
                       "-D_amr_own_kernel_options=-O0")
        self.check_the_parent_is_untouched()
        self.check_kernel_error()
        self.check_reruns()
        self.check_only_generated_code_is_tuned()
        self.check_building_without_amrcc()

        self.configure("-DAMR_INSTALL=ON")
        prefix = self.install(self.binary)
        shutil.rmtree(self.binary)
        shutil.rmtree(repository)
        self.assertFalse((prefix / "bin").exists())
        self.assertIn("Set AMR_COMPILER", " ".join(self.run_command(
            CMAKE, "-S", self.source, "-B", self.binary, f"-DCMAKE_PREFIX_PATH={prefix}", succeeds=False).split()))
        self.configure(READY_MADE)
        self.expect_build(BOTH_FILES, prints=100)
        self.assertIn("AMR_CUDA", self.run_on_cuda(succeeds=False))
        self.assertIn("AMR_HDF5", self.save_checkpoint(succeeds=False))
        self.assertIn("AMR_MPI", self.run_command("env", "PMI_SIZE=2", self.binary / "user", succeeds=False))

    def check_the_parent_is_untouched(self):
        built = {path.name for path in (self.binary / "_deps/amrcc-build").iterdir()}
        self.assertEqual(built & {"app", "examples", "runtime", "test", "tools"}, {"runtime"})
        self.assertEqual(shlex.split(self.compile_commands()["bystander.cpp"])[1:-4], ["-g"])
        self.run_command(CMAKE, "--install", self.binary, "--prefix", self.root / "nothing")
        self.assertFalse((self.root / "nothing").exists())

    def check_building_without_amrcc(self):
        def refusal():
            return " ".join(self.run_command(CMAKE, "--build", self.binary, "-t", "user", succeeds=False).split())

        self.configure(f"-DAMR_GENERATED={self.root / 'made there'}", "-DAMR_SOLVER=ON", "-DAMR_COMPACT=ON")
        self.run_command(CMAKE, "--build", self.binary, "-j", "2", "-t", "amr_generate")
        carried = (self.root / "made there").rename(self.root / "carried here")
        self.configure(f"-DAMR_GENERATED={carried}", "-DAMR_COMPILER=OFF")
        self.expect_build(set(), prints=300)
        self.assertEqual(self.run_command(self.binary / "solving"), "7\n")

        self.edit("headers/factor.hpp", "100", "101")
        self.assertIn("factor.hpp has changed", refusal())
        self.edit("headers/factor.hpp", "101", "100")
        self.configure("-DSHIFT=2")
        self.assertIn("the definition of SHIFT has changed", refusal())
        self.configure("-DSHIFT=3", "-DAMR_CHECKED=ON")
        self.assertIn(".amr.hpp is missing", refusal())


class FindPackage(UserProject):
    def test_with_ninja_and_clang(self):
        prefix = self.install(BUILD)
        for path in (prefix / "lib").rglob("*"):
            if path.suffix in (".cmake", ".pc"):
                for tree in (CHECKOUT, BUILD, self.root):
                    self.assertNotIn(str(tree), path.read_text(), path)
        self.configure(
            "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CUDA_ARCHITECTURES=80-real",
            "-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wshadow")
        self.expect_build(BOTH_FILES, prints=10)
        self.expect_build(set(), prints=10)
        self.edit("headers/factor.hpp", "10", "100")
        self.expect_build({"shift.cpp"}, prints=100)
        self.check_only_generated_code_is_tuned()
        self.assertEqual(self.run_command(self.binary / "solving"), "7\n")
        self.save_checkpoint()
        self.assertEqual((self.root / "u.h5").read_bytes()[:4], b"\x89HDF")
        if os.environ["AMR_TEST_CUDA"] == "ON":
            self.assertIn("code=sm_80", self.run_command("ninja", "-C", self.binary, "-t", "commands"))
        # An editor finds all that the kernel file needs.
        self.assertEqual(self.run_command(*shlex.split(self.compile_commands()["shift.cpp"]), "-fsyntax-only"), "")
        self.check_another_version_is_refused(prefix)

    def check_another_version_is_refused(self, prefix):
        header = prefix / "include/amr/version.hpp"
        header.write_text(header.read_text().replace("define AMR_VERSION ", "define AMR_VERSION 9"))
        for name in ("shift.amr.cpp", "main.cpp"):
            log = self.run_command(*shlex.split(self.compile_commands()[name]), "-E", "-o/dev/null", succeeds=False)
            self.assertIn("the amr/ headers are of another version", log)
        log = self.run_command(prefix / "bin/amrcc", self.source / "ramp.cpp", succeeds=False)
        self.assertIn("amrcc and the amr/ headers are of different versions", log)


class DebianPackage(UserProject):
    def test_the_starter_and_the_examples(self):
        self.run_command(Path(CMAKE).with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-B", self.root,
                         "-DCPACK_DEBIAN_COMPRESSION_TYPE=none")
        package, = self.root.glob("amrcc_*.deb")
        depends = self.run_command("dpkg-deb", "--field", package, "Depends")
        for name in ("g++", "libclang-cpp19", "libclang-common-19-dev", "libfmt-dev", "libhdf5-dev", "libpng-dev",
                     "libtomlplusplus-dev"):
            self.assertIn(name, depends)
        self.run_command("dpkg-deb", "--extract", package, self.root / "system")
        prefix = self.root / "system/usr"
        self.assertIn("MIT License", (prefix / "share/doc/amrcc/copyright").read_text())
        for page in (prefix / "share/amrcc/docs").glob("*.md"):
            for link in re.findall(r"\]\((\.\./[^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), link)
        self.take_the_starter(prefix)
        if PYTHON:
            self.assertIn("python3-numpy", depends)
            self.expect_the_tutorials_result("env", f"PYTHONPATH={prefix}/lib/python3/dist-packages", *SETTINGS, PYTHON,
                                             self.source / "main.py")
        # Once it is installed, the command shares its folder of headers with the C library.
        shutil.copy(prefix / "bin/amrcc", self.source)
        (self.root / "include").symlink_to("/usr/include")
        self.configure("-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", "-DAMR_COMPACT=ON",
                       f"-DAMR_COMPILER={self.source / 'amrcc'}")
        self.run_command(CMAKE, "--build", self.binary)
        self.expect_the_tutorials_result(self.binary / "front")
        if os.environ["AMR_TEST_EXAMPLES"] == "0":
            return
        examples = prefix / "share/amrcc/examples"
        for run_file in examples.glob("*/default.toml"):
            self.assertIn("[output]", self.run_command(prefix / f"bin/amrcc-{run_file.parent.name}", "--help"))
        self.assertIn("mass drift", self.run_command(
            prefix / "bin/amrcc-blast", examples / "blast/sod.toml", "--set", "mesh.cells=32", "--output", "sod"))
        self.run_command(CMAKE, "-S", examples, "-B", "examples", f"-DCMAKE_PREFIX_PATH={prefix}")


class Makefile(UserProject):
    def test_with_pkg_config(self):
        prefix = self.install(BUILD)
        environment = ["env", f"PKG_CONFIG_PATH={next(prefix.rglob('pkgconfig'))}"]
        flags = shlex.split(self.run_command(*environment, "pkg-config", "--cflags", "--libs", "amrcc-solver"))
        self.run_command(os.environ["AMR_TEST_CXX"], self.source / "solving.cpp", *flags, "-o", "solving")
        self.assertEqual(self.run_command(self.root / "solving"), "7\n")

        self.take_the_starter(prefix)
        make = [*environment, "make", "-C", self.source, f"CXX={os.environ['AMR_TEST_CXX']}"]
        self.assertNotIn("warning", self.run_command(*make, "-j2"))
        self.run_command(*make, "--question")
        launcher = shlex.split(os.environ["AMR_TEST_MPIRUN"])
        self.expect_the_tutorials_result(*launcher, *(["2"] if launcher else []), self.source / "front")


class Pip(UserProject):
    def install_with_pip(self, *what):
        """Returns the Python of a new environment."""
        self.run_command(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        python = self.root / "venv/bin/python"
        self.run_command("env", "CMAKE_ARGS=-DAMR_CUDA=OFF", python, "-m", "pip", "install", "--no-index", *what)
        return python

    def check(self, python):
        self.assertRegex(self.run_command(python, python.with_name("amrcc"), "--version"), r"\Aamrcc \d")
        self.source = Path(shutil.copytree(CHECKOUT / "starter", self.root / "my starter"))
        self.expect_the_tutorials_result("env", *SETTINGS, python, self.source / "main.py")
        self.assertEqual(
            self.run_command(python, "-c",
                             "import xarray; print(xarray.open_dataset('output/front.hdf.series').u.shape)"),
            "(4, 512, 512)\n")
        self.run_command(python, "-m", "pip", "uninstall", "--yes", "amrcc")
        self.assertEqual(list(self.root.glob("venv/**/amr*")), [])

    def test_from_a_git_url(self):
        self.check(self.install_with_pip(f"git+{self.make_repository().as_uri()}"))


class MissingPackages(UserProject):
    def test_they_are_named(self):
        for name, package in (("Clang", "libclang-cpp19-dev"), ("fmt", "libfmt-dev"), ("PNG", "libpng-dev"),
                              ("HDF5", "libhdf5-dev"), ("CLI11", "libcli11-dev"), ("GTest", "libgtest-dev")):
            with self.subTest(name):
                self.assertIn(package, self.run_command(
                    CMAKE, "-S", CHECKOUT, "-B", self.binary, "-DAMR_CUDA=OFF", "-DAMR_MPI=OFF", "-DAMR_HDF5=ON",
                    "-UCMAKE_DISABLE_FIND_PACKAGE_*", f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON", succeeds=False))


class Emulated(UserProject):
    def test_runs_with_cuda(self):
        prefix = self.install(BUILD)
        self.configure("-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DAMR_GENERATED={self.root / 'generated'}",
                       f"-DCMAKE_EXE_LINKER_FLAGS={os.environ['AMR_TEST_LINK']}")
        self.run_command(CMAKE, "--build", self.binary, "-t", "amr_generate")
        self.configure("-DAMR_COMPILER=OFF")
        self.expect_build(set(), prints=10)
        self.assertEqual(self.run_on_cuda(), "10\n")


if __name__ == "__main__":
    unittest.main()
