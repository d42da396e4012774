"""Bad input is named, with its place, before anything is written."""

import re
import unittest

from programs import SMALL_PICTURES, TINY, ProgramTest, sets

# Each is a table, a key, a value, and what every example must say about them.
BAD_SETTINGS = [
    ("mesh", "levles", "2", "unknown key 'mesh.levles'; did you mean 'mesh.levels'?"),
    ("Mesh", "LEVELS", "2", "unknown key 'Mesh.LEVELS'; did you mean 'mesh.levels'?"),
    ("mesh", "end", "2", "unknown key 'mesh.end'; did you mean 'time.end'?"),
    ("mesh", "colour", "2", "unknown key 'mesh.colour'; the keys are model."),
    ("mesh", "levels", '"2"', "'mesh.levels' must be a whole number from 1 to 20, not the text"),
    ("mesh", "levels", "2.5", "'mesh.levels' must be a whole number from 1 to 20, not 2.5"),
    ("mesh", "levels", "true", "'mesh.levels' must be a whole number from 1 to 20, not true"),
    ("mesh", "levels", "0", "'mesh.levels' must be a whole number from 1 to 20, not 0"),
    ("mesh", "levels", "4294967298", "'mesh.levels' must be a whole number"),
    ("mesh", "levels", "{}", "'mesh.levels' must be a whole number from 1 to 20, not this table"),
    ("mesh", "levels", "10", "'mesh.cells' must be a multiple of"),
    ("mesh", "cells", "100", "'mesh.cells' must be a multiple of"),
    ("mesh", "block_cells", "12", "'mesh.block_cells' must be a power of two, not 12"),
    ("mesh", "max_block_cells", "24", "'mesh.max_block_cells' must be a power of two, not 24"),
    ("mesh", "max_block_cells", "2", "'mesh.max_block_cells' must be \"auto\" or a number from 4 to"),
    ("mesh", "adaptive", "1", "'mesh.adaptive' must be true or false, not 1"),
    ("mesh", "tolerance", "nan", "'mesh.tolerance' must be a number from 0 to 1, not nan"),
    ("time", "end", "-1", "'time.end' must be a number"),
    ("time", "end", "inf", "'time.end' must be a number"),
    ("time", "end", "1e20", "'time.end' = 1e+20 takes"),
    ("time", "step", "0", "'time.step' must be \"auto\" or a number"),
    ("time", "step", '"fast"', "'time.step' must be \"auto\" or a number"),
    ("time", "step", "0.5", "'time.step' = 0.5 is unstable"),
    ("output", "pixels", "[1, 2]", "'output.pixels' must be a whole number"),
]

BAD_MODELS = [
    ("advection", "model.velocity=1", "must be [x, y] with numbers"),
    ("advection", "model.velocity=[1, 2, 3]", "not [1, 2, 3]"),
    ("advection", 'model.velocity=[1, "2"]', "not this array"),
    ("advection", "model.radius=0.6", "to 0.5, not 0.6"),
    ("blast", "model.problem=noh", 'must be "sedov" or "sod", not the text "noh"'),
    ("blast", "model.problem=1", 'must be "sedov" or "sod", not 1'),
    ("blast", "model.gamma=1", "'model.gamma' must be a number from 1.01 to 3, not 1"),
    ("blast", "model.blast_radius=0.0001", "is less than a finest cell"),
    ("blast", "mesh.dimensions=1", "'mesh.dimensions' must be a whole number from 2 to 3, not 1"),
    ("dendrite", "mesh.max_block_cells=4", "must be at least 'mesh.block_cells', which is 8, not 4"),
    ("dendrite", "model.anisotropy=0.07", "from 0 to 0.066, not 0.07"),
    ("dendrite", "model.seed_position=[0, 2]", "from 0 to 1, not [0, 2]"),
    ("dendrite", "model.undercooling=0,5", 'not the text "0,5"'),
    ("diffusion", "model.diffusivity=0", "'model.diffusivity' must be a number"),
    ("diffusion", "model.width=", 'not the text ""'),
    ("diffusion", "model.width", "expected key=value"),
    ("diffusion", "width=0.1", "did you mean 'model.width'?"),
    ("mhd", "model.problem=rotor", 'must be "orszag-tang" or "alfven", not the text "rotor"'),
    ("mhd", "model.gamma=1", "'model.gamma' must be a number from 1.01 to 3, not 1"),
    ("mhd", "mesh.refine=[0, 1]", "[x0, x1, y0, y1] with numbers from 0 to 1, not [0, 1]"),
    ("mhd", "mesh.refine=[0, 1, 0.6, 0.4]", "'mesh.refine' is empty"),
]


class BadInput(ProgramTest):
    def refuse(self, name: str, arguments: list[str], *parts: str) -> str:
        before = set(self.folder.rglob("*"))
        result = self.launch(name, *arguments)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, rf"\A{name}: error: .*\n\Z")
        for part in parts:
            self.assertIn(part, result.stderr)
        self.assertEqual(set(self.folder.rglob("*")), before)
        return result.stderr

    def test_run_file_is_blamed_by_line(self) -> None:
        for name in TINY:
            for table, key, value, message in BAD_SETTINGS:
                with self.subTest(name=name, key=key, value=value):
                    text = f"# a comment\n\n[{table}]\n{key} = {value}\n"
                    (self.folder / "my run.toml").write_text(text)
                    self.refuse(name, ["my run.toml"], f"my run.toml:4: {message}")

    def test_flag_is_blamed_by_its_text(self) -> None:
        for table, key, value, message in BAD_SETTINGS:
            assignment = f"{table}.{key}={value}"
            with self.subTest(assignment):
                self.refuse("dendrite", sets(assignment), f"--set {assignment}: {message}")

    def test_model_values(self) -> None:
        for name, assignment, message in BAD_MODELS:
            with self.subTest(assignment):
                self.refuse(name, sets(assignment), f"--set {assignment}: ", message)

    def test_broken_toml(self) -> None:
        for text in (b"[time]\nend 3\n", b"time.end = 1\ntime.end = 2\n", b"\n# caf\xe9\n"):
            with self.subTest(text):
                (self.folder / "run.toml").write_bytes(text)
                self.refuse("advection", ["run.toml"], "run.toml:2: not valid TOML")

    def test_empty_run_file_does_not_pass_for_the_default(self) -> None:
        (self.folder / "run.toml").touch()
        self.refuse("advection", ["run.toml"], "run.toml: the run file sets no key")

    def test_bad_arguments(self) -> None:
        (self.folder / "runs").mkdir()
        self.refuse("advection", ["absent.toml"], "does not exist", "absent.toml")
        self.refuse("advection", ["--ouput", "absent"], "--ouput")
        self.refuse("advection", ["mesh.levels=2"], "--set mesh.levels=2")
        self.refuse("advection", ["runs"], "directory", "runs")
        self.refuse("advection", ["--outptu"], "--outptu")
        self.refuse("advection", ["--set"], "--set")

    def test_step_that_the_message_offers_is_accepted(self) -> None:
        for name, tiny in TINY.items():
            with self.subTest(name):
                output = ["--output", name, "--overwrite", *SMALL_PICTURES]
                message = self.refuse(name, tiny + output + sets("time.step=9"))
                limit = float(re.findall(r"use at most (\S+),", message)[0])
                self.refuse(name, tiny + output + sets(f"time.step={limit * 1.02}"), "unstable")
                self.succeed(name, *tiny, *output, *sets(f"time.step={limit}"))

    def test_step_is_blamed_when_a_finer_mesh_makes_it_unstable(self) -> None:
        (self.folder / "run.toml").write_text("[time]\nstep = 1e-4\n")
        arguments = ["run.toml", *sets("mesh.cells=64")]
        self.refuse("diffusion", arguments, "run.toml:2: 'time.step' = 0.0001 is unstable")

    def test_mesh_too_large_for_memory(self) -> None:
        huge = sets("mesh.cells=32768", "mesh.block_cells=256", "mesh.adaptive=false")
        self.refuse("diffusion", huge, "memory")

    def test_output_folder_that_cannot_be_made(self) -> None:
        (self.folder / "file").touch()
        for name, tiny in TINY.items():
            for folder in ("file", "file/inside"):
                self.refuse(name, [*tiny, "--output", folder], f"output folder '{folder}'")

    def test_output_folder_that_takes_no_picture(self) -> None:
        # Permissions would not stop root, but a folder in the picture's place does.
        (self.folder / "out/u_0000.png").mkdir(parents=True)
        arguments = [*TINY["advection"], "--output", "out"]
        self.refuse("advection", arguments, "cannot write 'out/u_0000.png'")

    def test_run_that_turns_nan_stops_and_says_when(self) -> None:
        violent = sets("model.noise=1000", "time.step=0.05", "time.end=1000")
        result = self.launch("dendrite", *TINY["dendrite"], *SMALL_PICTURES, *violent)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stdout, "")
        self.assertIn("NaN or infinite at step 50 (time 2.5)", result.stderr)
        written = sorted(path.name for path in self.folder.rglob("*.png"))
        self.assertEqual(written, ["phi_0000.png", "u_0000.png"])


if __name__ == "__main__":
    unittest.main()
