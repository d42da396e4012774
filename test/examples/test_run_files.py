"""The run files and READMEs that come with the examples."""

import re
import tomllib
import unittest

from programs import EVERY_TINY, SMALL_PICTURES, SOURCES, TINY, ProgramTest, sets


class RunFiles(ProgramTest):
    def test_each_takes_a_step(self) -> None:
        for name in TINY:
            run_files = sorted((SOURCES / name).glob("*.toml"))
            self.assertIn(SOURCES / name / "default.toml", run_files)
            # A cube of full size would take gigabytes.
            size = sets("mesh.cells=64") if name == "diffusion" else []
            for path in run_files:
                with self.subTest(path):
                    run = self.succeed(name, str(path), *size, *SMALL_PICTURES, *sets("time.end=1e-9"))
                    self.assertEqual(run["steps"], 1)

    def test_readme_lists_every_key(self) -> None:
        for name in EVERY_TINY:
            defaults = tomllib.loads((SOURCES / name / "default.toml").read_text())
            tables = {key: each[0] if isinstance(each, list) else each for key, each in defaults.items()}
            keys = [f"{table}.{key}" for table in tables for key in tables[table]]
            readme = (SOURCES / name / "README.md").read_text(encoding="utf-8")
            self.assertEqual(re.findall(r"^\| `(\w+\.\w+)` \|", readme.split("## Keys")[-1], re.MULTILINE), keys)


if __name__ == "__main__":
    unittest.main()
