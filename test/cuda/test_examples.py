"""The small examples on a GPU, against the CPU."""

import os
import unittest
from unittest import mock

from programs import SMALL_PICTURES, TINY, ProgramTest


class Examples(ProgramTest):
    def test_summaries_agree(self):
        for name in ("advection", "diffusion"):
            on_gpu = self.succeed(name, *TINY[name], *SMALL_PICTURES)
            self.assertRegex(self.launch(name, *TINY[name], *SMALL_PICTURES, "--overwrite").stdout,
                             f"device +{os.environ['AMR_DEVICE']}")
            with mock.patch.dict(os.environ, AMR_DEVICE="cpu"):
                on_cpu = self.succeed(name, *TINY[name], *SMALL_PICTURES)
            self.assertEqual(on_gpu.keys(), on_cpu.keys())
            for key, value in on_cpu.items():
                self.assertAlmostEqual(on_gpu[key], value, delta=1e-6 * abs(value) + 1e-12, msg=key)


if __name__ == "__main__":
    unittest.main()
