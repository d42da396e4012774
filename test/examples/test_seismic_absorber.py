"""The absorbing layers of the example seismic, against larger boxes and over long runs."""

import unittest

from programs import sets
from test_seismic import CASES, QUIET, Seismic, read_table


class Absorber(Seismic):
    def assert_little_echo(self, case, places, margin, *assignments):
        """In a box that is wider by `margin` cells on each side, waves that reach the absorber are not back in time."""
        def in_box(cells, depth):
            return self.traces(str(CASES / case / "run.toml"), *sets(
                f"grid.cells=[{64 + 2 * cells}, {64 + 2 * cells}, {depth}]", *assignments,
                *(f"{key}.position={[x + 100 * cells, y + 100 * cells, z]}" for key, (x, y, z) in places.items())))

        self.assert_match(in_box(0, 48), in_box(margin, 96), 0.01)

    def test_absorber_leaves_under_a_hundredth(self):
        places = {"source.1": (2750, 2850, 1550), "station.1": (4250, 3750, 50), "station.2": (2250, 4150, 50),
                  "station.3": (3950, 2250, 550), "station.4": (3550, 3650, 2450)}
        self.assert_little_echo("layered", places, 32, "time.steps=320", "source.1.duration=1.3")

    def test_absorber_leaves_as_little_of_short_waves_in_hard_rock(self):
        places = {"source.1": (3150, 3250, 1550), "station.1": (4550, 4150, 850), "station.2": (1950, 4250, 2450),
                  "station.3": (2250, 1850, 50), "station.4": (4450, 1950, 2950)}
        self.assert_little_echo("elastic", places, 48, "time.steps=300")

    def test_guided_waves_leave(self):
        for vs, duration, steps in ((1200, 1.2, 3000), (800, 8, 6000)):
            self.succeed("seismic", *QUIET, *sets(
                "grid.cells=[48, 48, 32]", "basin=[]", "station=[]", "source.1.position=[2400, 2400, 500]",
                f"layer.1.vs={vs}", "layer.2.top=600", "time.step=0.008", f"time.steps={steps}",
                f"source.1.duration={duration}",
                *(f"layer.{number}.{key}=1e6" for number in (1, 2) for key in ("qp", "qs"))))
            totals = [row[-1] for row in read_table(self.folder / "output/seismic/history.csv")[1]]
            self.assertLess(totals[-1], 1e-4 * max(totals))


if __name__ == "__main__":
    unittest.main()
