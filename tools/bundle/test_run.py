"""Tries the verdicts of `run`, in a bundle whose programs are scripts that pretend to have a GPU."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
# A GPU's columns, a name with spaces, a row that is no kernel, and a kernel that is too short to count.
PROFILE = """cat >&2 <<END
profile            calls    seconds      halos         points   Mpoint/s     GB/s share registers occupancy way
push<3, true>        100     0.5000     0.1000        1000000       20.0  1800.00  0.54        64      0.50 march 4
strain               100     0.2000     0.0000        1000000       20.0  1300.00  0.39       128      0.25 packs of 2
(regrid)               3     0.1900
peak                   5     0.0100     0.0000           1000        2.0    10.00  0.00        32      1.00 march 1
total                        0.9000     0.1000
END"""
PROFILES = f'[ -z "$AMR_PROFILE" ] || {PROFILE}\n'
EXAMPLE = PROFILES + """
[ "$AMR_DEVICE" = cpu ] && seconds=40.00 || seconds=2.00
echo "device      ${DEVICE:-$AMR_DEVICE}"
echo "steps       9 of 0.1, in $seconds s"
[ "$AMR_DEVICE" = cpu ] && value=1.5 || value=${VALUE:-1.5}
echo "peak speed  $value"
echo "kinetic energy  $value"
"""
BENCHMARKS = PROFILES + """
case $1 in
  device) echo GPU ;;
  copy) echo result copy 2000 GB/s ;;
  uniform-dendrite) echo result dendrite-uniform "${UNIFORM:-0.9}" detail ;;
  adaptive-dendrite) sleep "${DELAY:-0}"; echo result dendrite-least 1.0; echo result dendrite-overall 2.5 ;;
  shell | regrid | poisson) echo step_ms=9 ms=2.0 checksum=1.0e-01 ;;
esac
"""
PEER = """
case $* in *box=256*) ms=5.0 ;; *) ms=30.0 ;; esac
echo "name gpu=${GPU:-1} ms=$ms checksum=${CHECKSUM:-1.0e-01}"
"""


class Verdicts(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.bundle = Path(shutil.copytree(SOURCES, Path(folder.name) / "a bundle"))
        (self.bundle / "device.txt").write_text("cuda\n")
        (self.bundle / "bin").mkdir()
        self.program("gpu_benchmarks", BENCHMARKS)
        self.program("nvidia-smi", "echo A card")
        self.program("nproc", 'echo "${CORES:-16}"')
        for line in (SOURCES / "examples.txt").read_text().splitlines():
            self.program(line.split()[0], EXAMPLE)

    def program(self, name: str, text: str) -> str:
        path = self.bundle / "bin" / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def report(self, status: int, *arguments: str, **settings: str) -> str:
        path = f"{self.bundle / 'bin'}:{os.environ['PATH']}"
        result = subprocess.run([self.bundle / "run", *arguments], cwd=self.bundle, capture_output=True, text=True,
                                env={**os.environ, "PATH": path, **settings})
        self.assertEqual((result.returncode, result.stderr), (status, ""), result.stdout)
        self.assertEqual((self.bundle / "gpu-report.txt").read_text(), result.stdout)
        return result.stdout

    def test_a_figure_must_reach_its_aim(self) -> None:
        self.assertRegex(self.report(0, "dendrite"), r"\nmet +0.90 +0.9  dendrite, 2048")
        self.assertRegex(self.report(1, "dendrite", UNIFORM="0.8999"), r"\nMISSED +0.89 +0.9  dendrite, 2048")
        self.assertRegex(self.report(1, "dendrite", UNIFORM="nan"), r"\nFAILED +- +0.9  dendrite, 2048")

    def test_a_program_that_gives_no_figure_fails(self) -> None:
        self.assertEqual(self.report(1, "stencils").count("it gave no figure"), 8)

    def test_a_part_that_runs_out_of_time_fails_and_the_next_still_runs(self) -> None:
        start = time.monotonic()
        report = self.report(1, "--seconds", "94", "dendrite", "applications", DELAY="100")
        self.assertLess(time.monotonic() - start, 94)
        self.assertIn("FAILED   adaptive-dendrite against flat kernels: its part ran out of time", report)
        self.assertRegex(report, r"\nFAILED +- +2  dendrite, whole")
        self.assertIn("passed   profile of seismic", report)

    def test_examples_must_agree_and_use_the_gpu(self) -> None:
        self.report(0, "examples")
        self.assertIn("got 1.501 for 1.5", self.report(1, "examples", VALUE="1.501"))
        self.assertIn("did not run on the device 'cuda'", self.report(1, "examples", DEVICE="cpu"))

    def test_applications_are_measured_against_16_cores_and_the_copy(self) -> None:
        report = self.report(1, "applications")
        self.assertRegex(report, r"\nmet +20.00 +12  seismic")
        self.assertRegex(report, r"\nMISSED +0.65 +0.7  seismic.* push<3, true> 0.90 for 60%[^;]*; strain 0.65 [^;]*\n")
        self.assertIn("128      0.25 packs of 2", report)
        self.assertRegex(self.report(1, "applications", CORES="4"), r"\nMISSED +5.00 +12  seismic")
        self.assertIn("disagree on the peak speed", self.report(1, "applications", VALUE="1.6"))

    def test_amrex_gets_its_best_setting_and_must_agree_on_a_gpu(self) -> None:
        self.assertRegex(self.report(3, "amrex"), r"\nNOT RUN +- +3  a step on the shell")
        arguments = ["amrex", "--amrex", self.program("peer", PEER)]
        self.assertRegex(self.report(1, *arguments), r"\nMISSED +2.50 +3  a step.*\nmet +2.50 +2 .*\nmet +2.50 +2 ")
        self.assertIn("built without CUDA", self.report(1, *arguments, GPU="0"))
        self.assertIn("checksums disagree", self.report(1, *arguments, CHECKSUM="1.0001e-01"))

    def test_only_a_sanitizer_that_finds_nothing_passes(self) -> None:
        self.assertIn("NOT RUN  memcheck: compute-sanitizer is not installed",
                      self.report(3, "memcheck", COMPUTE_SANITIZER=str(self.bundle / "missing")))
        for status, part, text in ((0, "memcheck", "echo ========= ERROR SUMMARY: 0 errors"),
                                   (0, "racecheck", "echo ========= RACECHECK SUMMARY: 0 hazards displayed"),
                                   (1, "racecheck", "echo ========= RACECHECK SUMMARY: 2 hazards displayed"),
                                   (1, "memcheck", "echo ========= ERROR SUMMARY: 0 errors; exit 1"),
                                   (1, "memcheck", "true")):
            self.report(status, part, COMPUTE_SANITIZER=self.program("sanitizer", text))

    def test_a_filter_that_finds_no_test_fails(self) -> None:
        for name in ("cuda", "les", "particle", "property", "solver", "unit"):
            self.program(f"{name}_tests", 'echo "[  PASSED  ] $COUNT tests."')
        self.report(0, "tests", COUNT="12")
        self.report(1, "tests", COUNT="0")


if __name__ == "__main__":
    unittest.main()
