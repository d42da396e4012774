"""Flags, run files as people save them, and the progress line."""

import os
import pty
import re
import subprocess
import unittest

from programs import BIN, DRAWN, SMALL_PICTURES, SOURCES, TINY, ProgramTest, sets

CLEAN = "[mesh]\ncells = 64\n\n[time]\nend = 1.0\nstep = 0.01\n"
SAVED_OTHERWISE = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "no last newline": CLEAN.rstrip(),
    "integer for a real": CLEAN.replace("1.0", "1"),
    "real for an integer": CLEAN.replace("64", "64.0"),
    "dotted keys": "mesh.cells = 64\ntime = {end = 1.0, step = 0.01}\n",
    "empty table": CLEAN + "[output]\n",
    "樹枝 状": CLEAN + "# 一周期\n",
}
PROGRESS = r" *(\d+)%  step \d+ of \d+  time \S+  \d+:\d\d:\d\d left"


class CommandLine(ProgramTest):
    def test_runs_anywhere_and_writes_to_the_default_folder(self) -> None:
        for name, tiny in TINY.items():
            self.succeed(name, *tiny, *SMALL_PICTURES)
            self.assertTrue((self.folder / "output" / name / f"{DRAWN[name][-1]}_0004.png").is_file())

    def test_output_folder_may_be_new_and_have_spaces(self) -> None:
        self.succeed("advection", *TINY["advection"], "--output", "my runs/no. 1")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["my runs"])
        self.assertTrue((self.folder / "my runs/no. 1/u_0000.png").is_file())

    def test_help_shows_the_default_run_file(self) -> None:
        for name in TINY:
            result = self.launch(name, "--help")
            self.assertEqual(result.returncode, 0)
            self.assertIn((SOURCES / name / "default.toml").read_text(), result.stdout)

    def test_last_flag_wins_over_the_run_file_wherever_it_stands(self) -> None:
        (self.folder / "run.toml").write_text(CLEAN)
        flags = sets("time.end=5", "time.end = 0.07")
        self.assertEqual(self.succeed("advection", *flags, "run.toml")["steps"], 7)

    def test_text_needs_no_quotes_in_a_flag(self) -> None:
        (self.folder / "run.toml").write_text(CLEAN)
        run = self.succeed("advection", "run.toml", *SMALL_PICTURES, *sets("time.step=auto"))
        self.assertEqual(run["steps"], 88)  # 2 * 64 / (0.9 * 1.625), rounded up

    def test_run_files_saved_otherwise_read_alike(self) -> None:
        def run(name: str, text: str) -> dict[str, float]:
            (self.folder / f"{name}.toml").write_bytes(text.encode())
            return self.succeed("advection", f"{name}.toml", *SMALL_PICTURES)

        expected = run("clean", CLEAN)
        self.assertEqual(expected["steps"], 100)
        for name, text in SAVED_OTHERWISE.items():
            with self.subTest(name):
                self.assertEqual(run(name, text), expected)

    def test_log_gets_a_plain_line_for_each_tenth(self) -> None:
        (self.folder / "run.toml").write_text(CLEAN)
        log = self.launch("advection", "run.toml", *SMALL_PICTURES).stderr
        self.assertRegex(log, rf"\A({PROGRESS}\n)+\Z")
        self.assertEqual(re.findall(PROGRESS, log), [str(10 * n) for n in range(1, 11)])

    def test_terminal_gets_one_rewritten_line(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [str(BIN / "advection"), *TINY["advection"], *SMALL_PICTURES]
        subprocess.run(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal, check=True
        )
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 4096)
        self.assertRegex(shown.decode(), rf"\A(\r{PROGRESS}\x1b\[K)+\r\n\$\Z")


if __name__ == "__main__":
    unittest.main()
