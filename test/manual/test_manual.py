"""Runs the manual's code, and follows its links. CTest sets BIN, BLOCKS and MPIRUN."""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import pages

BIN = Path(os.environ["BIN"])
TUTORIAL = (pages.ROOT / "docs/tutorial.md").read_text()


class Manual(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *command):
        result = subprocess.run(command, cwd=self.folder, env=os.environ | {"PYTHONPATH": str(pages.ROOT / "python")},
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout.strip()

    def test_the_tutorial_prints_what_it_says(self):
        printed = [self.output(BIN / f"tutorial_{step}").splitlines()[-1]
                   for step in ("flat", "uniform", "adaptive", "whole")]
        self.assertEqual(printed, re.findall(r"It prints `(.*?)`", TUTORIAL))
        flat, uniform, adaptive, whole = (float(re.search(r"area +([\d.]+)", line)[1]) for line in printed)
        self.assertEqual((uniform, whole), (flat, adaptive))
        self.assertAlmostEqual(adaptive / flat, 1, delta=1e-3)

    def test_the_starter_goes_on_after_an_interrupt(self):
        with subprocess.Popen([BIN / "tutorial_whole"], cwd=self.folder, stderr=subprocess.PIPE, text=True) as first:
            while first.poll() is None and not (self.folder / "output/front/history.csv").exists():
                time.sleep(0.001)
            first.send_signal(signal.SIGINT)
            self.assertIn("--restart continues", first.communicate()[1])
        launcher = shlex.split(os.environ["MPIRUN"])
        printed = self.output(*launcher, *(["2"] if launcher else []), BIN / "tutorial_whole", "--restart")
        self.assertIn(f"It prints `{re.search('^area.*', printed, re.MULTILINE)[0]}`", TUTORIAL)

    def test_the_ready_made_tag_matches_the_uniform_grid(self):
        def figures(*flags):
            printed = self.output(BIN / "app_page_adaptive", "--overwrite", "--set", "output.pixels=32", *flags)
            return [float(re.search(rf"^{row} +(\S+)", printed, re.MULTILINE)[1]) for row in ("area", "cells")]

        (area, cells), (uniform_area, uniform_cells) = figures(), figures("--set", "mesh.adaptive=false")
        self.assertAlmostEqual(area / uniform_area, 1, delta=1e-3)
        self.assertLess(cells, uniform_cells / 2)

    def test_a_run_of_varying_steps_can_be_extended(self):
        self.output(BIN / "app_page_varying", "--set", "output.pixels=32")
        self.output(BIN / "app_page_varying", "--restart", "--set", "time.end=12")
        times = [float(row.split(",")[1]) for row in (self.folder / "output/front/history.csv").read_text().split()[1:]]
        self.assertEqual(times, sorted(set(times)))
        self.assertEqual((times[0], 10 in times, times[-1]), (0, True, 12))

    def test_the_snippets_run(self):
        self.output(BIN / "manual_tests")
        reader = Path(os.environ["BLOCKS"]) / "files-snapshots-1.py"
        self.assertEqual(self.output(sys.executable, "-B", reader).splitlines(), ["['u']"] * 10)

    def test_the_hot_spot_prints_what_amrex_printed(self):
        line = r"(\d+) leaf cells, integrals (\S+) (\S+)"
        ours, theirs = (re.search(line, text).groups()
                        for text in (self.output(BIN / "hot_spot"), (pages.ROOT / "docs/amrex.md").read_text()))
        for own, other in zip(ours, theirs):
            self.assertAlmostEqual(float(own) / float(other), 1, delta=1e-12)

    def test_links_lead_somewhere(self):
        others = ("CHANGELOG.md", "examples/*/*.md", "test/examples/*/README.md", "tools/benchmarks/*/README.md")
        for page in [*pages.PAGES, *(path for pattern in others for path in pages.ROOT.glob(pattern))]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', prose):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, pages.anchors(target))


if __name__ == "__main__":
    unittest.main()
