"""Python under mpirun."""

import unittest

from cases import MPIRUN, InFolder


@unittest.skipUnless(MPIRUN, "there is no MPI")
class Ranks(InFolder):
    def test_with_mpi4py_before_or_after(self):
        for first, later in (("from mpi4py import MPI", ""), ("", "from mpi4py import MPI")):
            self.run_script(f"""
                {first}
                import amrcc, numpy
                from fixtures import physics
                whole = amrcc.Mesh((4, 4))
                {later}
                world = MPI.COMM_WORLD
                assert (amrcc.rank(), amrcc.ranks()) == (world.rank, 3)
                part = world.Split(world.rank % 2)
                u = amrcc.Field(amrcc.Mesh((4, 4), communicator=part), "u")
                u.from_array(numpy.full((32, 32), world.rank % 2), 0)
                assert world.allgather(physics.total(u)) == [0, 1, 0]
                drops = amrcc.Particles(whole, "drops", physics.Drop)
                amrcc.with_values_of_each_rank(lambda: drops.add(position=(0, 0), mass=world.rank))
                assert drops.to_vector()["mass"].tolist() == [0, 1, 2]""", ranks=3)

    def test_ranks_may_drop_a_field_at_different_times(self):
        self.run_script("""
            import amrcc, resource
            from fixtures import physics
            mesh = amrcc.Mesh((4, 4), block_cells=64, levels=2)
            u, stations = amrcc.Field(mesh, "u"), amrcc.Stations(mesh, [(0, 0)])
            physics.spot(u, (0, 0), float("inf"))
            stations.record(u)
            if amrcc.rank() == 0:
                del u, stations
            mesh.refine((0, 0))
            mesh.regrid()
            amrcc.save_checkpoint("a.h5", mesh, [])
            before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            for _ in range(300):
                u = amrcc.Field(mesh, "u")
                physics.spot(u, (0, 0), float("inf"))
            assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 30_000
            assert physics.total(u) == 1""", ranks=2)

    def test_errors_are_shared_or_end_the_job(self):
        start = "import amrcc; from fixtures import physics; mesh = amrcc.Mesh((4, 4)); u = amrcc.Field(mesh, 'u')\n"
        printed = self.run_script(
            start + "try: amrcc.on_first_rank(mesh, lambda: 1 / 0)\n"
            "except amrcc.Error as error: amrcc.exit_with_error(str(error))", ranks=2, status=1).stderr
        self.assertEqual(printed.count("ZeroDivisionError"), 1)
        printed = self.run_script(start + "1 / amrcc.rank(); physics.total(u)", ranks=2, status=1).stderr
        self.assertIn("ZeroDivisionError", printed)
        printed = self.run_script(start + "physics.spot(u, (0, amrcc.rank())); physics.total(u)", ranks=2,
                                  status=1).stderr
        self.assertIn("physics::spot", printed)


if __name__ == "__main__":
    unittest.main()
