"""However a job ends, it does end, and says why."""

import os
import subprocess
import unittest

PROGRAM = os.environ["RANK_ENDINGS"]
MPIRUN = os.environ["MPIRUN"].split()


def launch(way):
    return subprocess.run([*MPIRUN, "3", PROGRAM, way], capture_output=True, text=True, timeout=120)


class Endings(unittest.TestCase):
    def test_mpi_is_not_started_without_a_launcher(self):
        self.assertEqual(subprocess.check_output([PROGRAM], text=True), "rank 0 of 1, started 0, least 1\n")

    def test_static_fields_and_those_that_outlive_mpi(self):
        lines = [f"rank {rank} of 3, started 1, least 1" for rank in range(3)]
        late = [f"rank {rank}: unit::total: the mesh is shared among ranks, but MPI has been finalized"
                for rank in range(3)]
        for way, expected in (("static", lines), ("late", lines), ("same-values", lines), ("own-mpi", lines + late)):
            result = launch(way)
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            self.assertCountEqual(result.stdout.splitlines(), expected)

    def test_fault_of_one_rank_ends_the_job_with_its_cause(self):
        causes = {
            "throw": "the lone fault",
            "memory": "error on rank 1 of 3: unit::fetch: out of memory",
            "return-at-once": "'a new mesh' where rank 1 came to 'the end of the program'",
            "return": "rank 1 came to 'the end of the program'",
            "lone-sum": "rank 1 came to 'unit::total'",
            "other-sum": "rank 0 came to 'unit::least' where rank 1 came to 'unit::total'",
            "other-wall": "gave 'set_boundary' different ones",
            "other-argument": "gave 'unit::add' different ones",
            "other-table": "gave 'guarded::look_up' different ones",
            "other-array": "gave 'from_array' different ones",
            "other-amount": "gave 'sources.add' different ones",
            "short-table": "table 'columns'",
            "uncaught": "error: field 'u'",
            "lone-swap": "came to 'swap'",
            "far-ahead": "rank 1 came to 'unit::total'",
        }
        for way, cause in causes.items():
            with self.subTest(way):
                result = launch(way)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(cause, result.stderr)
                self.assertNotRegex(result.stdout, "least|caught")  # MPICH's launcher writes there too
                self.assertLessEqual(result.stderr.count("error on rank") + result.stderr.count("error: field"), 1)

    def test_launcher_of_another_mpi_is_refused(self):
        """To this MPI, a rank of another's launcher is a job by itself."""
        foreign = {"OMPI_COMM_WORLD_SIZE": "4", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self"}
        result = subprocess.run([PROGRAM], env={**os.environ, **foreign}, capture_output=True, text=True, timeout=120)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("started on 4 ranks, but its MPI sees only this one", result.stderr)


if __name__ == "__main__":
    unittest.main()
