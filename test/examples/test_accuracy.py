"""The advection and diffusion examples against their exact solutions."""

import math
import unittest

from programs import SMALL_PICTURES, SOURCES, ProgramTest, sets


class Advection(ProgramTest):
    def bell(self, *assignments: str) -> dict[str, float]:
        return self.succeed("advection", *SMALL_PICTURES, *sets(*assignments))

    def test_adaptive_bell_returns_nearly_as_well_as_uniform(self) -> None:
        uniform = self.bell("mesh.adaptive=false")
        self.assertLess(uniform["max error"], 0.01)
        for adaptive in (self.bell(), self.bell("time.subcycle=true")):
            self.assertLess(adaptive["cells"], uniform["cells"] / 3)
            for norm in ("max error", "mean error"):
                self.assertLessEqual(adaptive[norm], 1.2 * uniform[norm], norm)

    def test_error_falls_faster_than_the_square_of_the_spacing(self) -> None:
        # The bell's curvature jumps at its foot, which costs some of the third order.
        coarse, fine = (
            self.bell(f"mesh.cells={cells}", "mesh.adaptive=false", "model.radius=0.3")
            for cells in (128, 256)
        )
        self.assertGreater(coarse["mean error"] / fine["mean error"], 4)

    def test_every_direction_is_upwinded_alike(self) -> None:
        errors = [
            self.bell("mesh.cells=256", "time.end=0.7", f"model.velocity={velocity}")["max error"]
            for velocity in ([1, 0.5], [-1, 0.5], [0.5, -1], [-0.5, -1])
        ]
        self.assertLess(max(errors), 0.02)
        self.assertLess(max(errors), 1.02 * min(errors))

    def test_bell_at_rest_stays(self) -> None:
        still = self.bell("model.velocity=[0, 0]", "mesh.cells=64")
        self.assertLess(still["max error"], 1e-14)


class Diffusion(ProgramTest):
    def spot(self, cells: int, *assignments: str) -> dict[str, float]:
        flags = sets(f"mesh.cells={cells}", "mesh.block_cells=4", *assignments)
        return self.succeed("diffusion", *SMALL_PICTURES, *flags)

    def assert_second_order(self, runs: list[dict[str, float]]) -> None:
        # The order shows only once the spot's width spans three cells or more.
        coarse, fine = runs
        order = math.log2(coarse["max error"] / fine["max error"])
        self.assertAlmostEqual(order, 2, delta=0.15)

    def test_uniform_mesh_converges_at_second_order(self) -> None:
        runs = [self.spot(cells, "mesh.adaptive=false") for cells in (64, 128)]
        self.assert_second_order(runs)

    def test_adaptive_mesh_converges_at_second_order(self) -> None:
        # The subcycled runs end after 4 and 16 steps, which are then in the ratio of the spacings' squares.
        for steps in ([], ["time.subcycle=true", "time.end=0.0023"]):
            runs = [self.spot(cells, f"mesh.tolerance={4 / cells**2}", *steps) for cells in (64, 128)]
            self.assertLess(runs[-1]["cells"], 128**3 / 2)
            self.assert_second_order(runs)

    def test_walls_keep_the_heat_in(self) -> None:
        late = ("mesh.adaptive=false", "model.width=0.2", "time.end=0.02")
        self.assert_second_order([self.spot(cells, *late) for cells in (32, 64)])

    def test_peak_falls_as_the_cube_of_the_width(self) -> None:
        run = self.spot(128, "model.width=0.06", "model.diffusivity=0.5", "time.end=0.0028")
        self.assertAlmostEqual(run["peak"], (0.06 / 0.08) ** 3, delta=0.003)


class Dendrite(ProgramTest):
    def test_subcycling_keeps_the_speed_of_the_tip(self) -> None:
        flags = [str(SOURCES / "dendrite/tip-speed.toml"), *SMALL_PICTURES, *sets("time.end=150", "mesh.cells=256")]
        together, apart = (self.succeed("dendrite", *flags, *sets(f"time.subcycle={on}")) for on in ("false", "true"))
        self.assertAlmostEqual(together["steps"] / apart["steps"], 4, delta=0.01)
        self.assertAlmostEqual(apart["tip speed V*d0/D"] / together["tip speed V*d0/D"], 1, delta=0.002)


if __name__ == "__main__":
    unittest.main()
