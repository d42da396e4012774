"""The check of the layers must find each kind of fault."""
import tempfile
import unittest
from pathlib import Path

from check_layers import find_faults


def faults_in(files):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for path, text in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text)
        return [fault.removeprefix(str(folder)) for fault in find_faults(folder, folder, [["low"], ["high"]])]


class Faults(unittest.TestCase):
    def test_an_earlier_part_may_be_included(self):
        self.assertEqual(faults_in({"low/a.hpp": "", "high.cpp": '#include "low/a.hpp"'}), [])

    def test_a_later_part_may_not_by_any_path(self):
        for path in ["high/b.hpp", "../high/b.hpp"]:
            self.assertEqual(faults_in({"low/a.hpp": f'\n#include "{path}"', "high/b.hpp": ""}),
                             ["/low/a.hpp:2: 'low' includes 'high', which comes later"])

    def test_the_table_must_match_the_files(self):
        self.assertEqual(faults_in({"low.hpp": "", "new.hpp": ""}), [": 'new' is in no layer", ": there is no 'high'"])


if __name__ == "__main__":
    unittest.main()
