"""What the tests of the package share. CTest sets AMR_CACHE, GPU, MPIRUN, PYTHONPATH and TWIN."""

import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
MPIRUN = shlex.split(os.environ["MPIRUN"])
PYTHON = [sys.executable, "-B"]
os.environ["PYTHONPATH"] += os.pathsep + str(HERE)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="amr 'python', ")))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def run_command(self, *command, status=0):
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def run_script(self, script, ranks=0, status=0):
        return self.run_command(*([*MPIRUN, str(ranks)] if ranks else []), *PYTHON, "-c", textwrap.dedent(script),
                                status=status)

    def refuses(self, call, *phrases, kind=(TypeError, ValueError)):
        with self.subTest(phrases):
            with self.assertRaises(kind) as caught:
                call()
            for phrase in phrases:
                self.assertIn(phrase, str(caught.exception))
