"""Builds the user's project beside this file, in both ways of getting amrcc.

CTest runs this, and sets the AMR_TEST_* variables.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Union

HERE = Path(__file__).resolve().parent
CMAKE = os.environ["AMR_TEST_CMAKE"]
BOTH_FILES = {"ramp.cpp", "shift.cpp"}


class UserProject(unittest.TestCase):
    """A copy of the project, in a folder with a space in its name."""

    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="amr package "))
        self.addCleanup(shutil.rmtree, self.root)
        self.source = self.root / "my source"
        self.binary = self.root / "my build"
        shutil.copytree(HERE / "project", self.source)

    def run_command(self, *command: Union[str, Path],
                    succeeds: bool = True) -> str:
        result = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True, check=False)
        self.assertEqual(result.returncode == 0, succeeds, result.stdout)
        return result.stdout

    def configure(self, *options: str) -> None:
        self.run_command(CMAKE, "-S", self.source, "-B", self.binary,
                         "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)

    def install(self, build: Union[str, Path]) -> Path:
        staged = self.root / "staged"
        self.run_command(CMAKE, "--install", build, "--prefix", staged)
        return staged.rename(self.root / "my prefix")

    def run_on_cuda(self, succeeds: bool = True) -> str:
        return self.run_command(
            "env", "AMR_DEVICE=cuda", self.binary / "user", succeeds=succeeds)

    def save_checkpoint(self, succeeds: bool = True) -> str:
        return self.run_command(
            self.binary / "user", self.root / "u.h5", succeeds=succeeds)

    def edit(self, name: str, old: str, new: str) -> None:
        path = self.source / name
        path.write_text(path.read_text().replace(old, new))

    def expect_build(self, regenerates: set[str], prints: int) -> None:
        log = self.run_command(CMAKE, "--build", self.binary, "-j", "2")
        self.assertEqual(
            set(re.findall(r"Running amrcc on (\S+)", log)), regenerates, log)
        self.assertNotIn("warning", log)
        self.assertEqual(self.run_command(self.binary / "user"), f"{prints}\n")

    def check_reruns(self) -> None:
        self.expect_build(BOTH_FILES, prints=10)
        self.expect_build(set(), prints=10)

        self.configure()
        (self.source / "main.cpp").touch()
        self.expect_build(set(), prints=10)

        self.edit("headers/factor.hpp", "10", "100")
        self.expect_build({"shift.cpp"}, prints=100)

        self.configure("-DSHIFT=3")
        self.expect_build(BOTH_FILES, prints=300)
        self.expect_build(set(), prints=300)

    def check_kernel_error(self) -> None:
        """Requires that nothing has been built yet."""
        self.edit("shift.cpp", "u(SHIFT, 0)", "u(5, 0)")
        for _ in range(2):
            log = self.run_command(
                CMAKE, "--build", self.binary, "-j", "2", succeeds=False)
            self.assertRegex(log, r"shift\.cpp:5:\d+: error: ")
            self.assertEqual(list(self.binary.rglob("shift.amr.[ch]pp*")), [])
        self.edit("shift.cpp", "u(5, 0)", "u(SHIFT, 0)")
        # Whether the other file got its turn before the failure is open.
        (self.source / "ramp.cpp").touch()

    def check_only_generated_code_is_tuned(self) -> None:
        commands = (self.binary / "compile_commands.json").read_text()
        tuned = {Path(entry["file"]).name for entry in json.loads(commands)
                 if "=native" in entry["command"]}
        self.assertEqual(tuned, {"shift.amr.cpp"})


class AddSubdirectory(UserProject):
    def test_with_make(self) -> None:
        checkout = self.root / "my amrcc"
        checkout.symlink_to(HERE.parent.parent)
        self.configure(
            "-GUnix Makefiles", f"-DAMRCC_SOURCE={checkout}",
            "-DCMAKE_BUILD_TYPE=Debug",
            f"-DCMAKE_CXX_COMPILER={os.environ['AMR_TEST_CXX']}",
            f"-DAMR_COMPILER={os.environ['AMR_TEST_AMRCC']}",
            "-DBUILD_TESTING=OFF", "-DAMR_CUDA=OFF", "-DAMR_MPI=OFF",
            "-DAMR_HDF5=OFF", "-DAMR_SOLVER=OFF",
            "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON")
        self.assertFalse((self.binary / "amrcc" / "test").exists())
        self.check_kernel_error()
        self.check_reruns()
        self.check_only_generated_code_is_tuned()

        # Without CUDA, MPI and HDF5 it installs too.
        prefix = self.install(self.binary)
        self.binary = self.root / "another build"
        self.configure("-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.expect_build(BOTH_FILES, prints=100)
        log = self.run_on_cuda(succeeds=False)
        self.assertIn("built without CUDA", log)
        self.assertIn("AMR_HDF5", self.save_checkpoint(succeeds=False))
        self.assertIn("AMR_MPI", self.run_command(
            "env", "PMI_SIZE=2", self.binary / "user", succeeds=False))


class FindPackage(UserProject):
    def test_with_ninja_and_clang(self) -> None:
        prefix = self.install(os.environ["AMR_TEST_BUILD"])
        self.configure(
            "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}",
            "-DCMAKE_CUDA_ARCHITECTURES=80-real",
            "-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_BUILD_TYPE=Release",
            "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wshadow")
        self.expect_build(BOTH_FILES, prints=10)
        self.expect_build(set(), prints=10)
        self.edit("headers/factor.hpp", "10", "100")
        self.expect_build({"shift.cpp"}, prints=100)
        self.check_only_generated_code_is_tuned()
        self.assertEqual(self.run_command(self.binary / "solving"), "7\n")
        self.save_checkpoint()
        self.assertEqual((self.root / "u.h5").read_bytes()[:4], b"\x89HDF")
        if os.environ["AMR_TEST_CUDA"] == "ON":
            self.assertIn("code=sm_80", self.run_command(
                "ninja", "-C", self.binary, "-t", "commands"))


class Emulated(UserProject):
    def test_runs_with_cuda(self) -> None:
        prefix = self.install(os.environ["AMR_TEST_BUILD"])
        self.configure(
            "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}",
            f"-DCMAKE_EXE_LINKER_FLAGS={os.environ['AMR_TEST_LINK']}")
        self.expect_build(BOTH_FILES, prints=10)
        self.assertEqual(self.run_on_cuda(), "10\n")


if __name__ == "__main__":
    unittest.main()
