"""A user's project, and what the tests of the package do with it. CTest sets the AMR_TEST_* variables."""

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
CHECKOUT = HERE.parent.parent
BUILD = Path(os.environ["AMR_TEST_BUILD"])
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
            command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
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

    def make_repository(self) -> Path:
        repository = self.root / "my amrcc"
        for name in "app compiler docs examples include python runtime starter test tools".split():
            shutil.copytree(CHECKOUT / name, repository / name)
        for name in ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml"):
            shutil.copy(CHECKOUT / name, repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for words in ("init -b main", "add .", "commit -m all"):
            self.run_command(*git, *words.split())
        return repository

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
        tuned = {name for name, command in self.compile_commands().items() if "=native" in command}
        self.assertEqual(tuned, {"shift.amr.cpp"})

    def compile_commands(self) -> dict[str, str]:
        entries = json.loads((self.binary / "compile_commands.json").read_text())
        return {Path(entry["file"]).name: entry["command"] for entry in entries}

    def take_the_starter(self, prefix: Path) -> None:
        self.source = Path(shutil.copytree(prefix / "share/amrcc/starter", self.root / "my starter"))

    def expect_the_tutorials_result(self, *command: Union[str, Path]) -> None:
        printed, = re.findall(r"^area.*", self.run_command(*command), re.MULTILINE)
        self.assertIn(f"It prints `{printed}`", (CHECKOUT / "docs/tutorial.md").read_text())
