"""The pictures are valid PNGs, and show the field with the blocks on top."""

import unittest

from png_file import Colour, read_plot
from programs import DRAWN, TINY, ProgramTest, sets

LOWEST = (10, 14, 36)
HIGHEST = (250, 252, 255)
# From the finest level down.
OUTLINES = [(226, 74, 60), (214, 160, 50), (52, 140, 96), (70, 76, 94)]


class Pictures(ProgramTest):
    def draw(self, name: str, picture: str, *assignments: str) -> list[list[Colour]]:
        self.succeed(name, *TINY[name], "--output", ".", *sets("output.pictures=1", *assignments))
        return read_plot(self.folder / picture)

    def assert_lines_every(self, pitch: int, pixels: list[list[Colour]]) -> None:
        size = len(pixels)
        lines = {*range(0, size, pitch), size - 1}
        drawn = {(x, y) for y in range(size) for x in range(size) if pixels[y][x] in OUTLINES}
        wanted = {(x, y) for y in range(size) for x in range(size) if x in lines or y in lines}
        self.assertEqual(drawn, wanted)

    def test_number_and_size_are_as_asked(self) -> None:
        for name, tiny in TINY.items():
            flags = sets("output.pictures=3", "output.pixels=75")
            self.succeed(name, *tiny, *flags, "--output", name)
            paths = sorted((self.folder / name).glob("*.png"))
            names = [f"{field}_{n:04}.png" for field in DRAWN[name] for n in range(4)]
            self.assertEqual([path.name for path in paths], names)
            for path in paths:
                self.assertEqual([len(row) for row in read_plot(path)], [75] * 75)

    def test_uniform_mesh_has_only_the_finest_outline(self) -> None:
        pixels = self.draw("advection", "u_0001.png", "mesh.adaptive=false", "output.pixels=64")
        self.assert_lines_every(16, pixels)
        self.assertEqual({pixel for row in pixels for pixel in row} & {*OUTLINES}, {OUTLINES[0]})

    def test_levels_fall_away_from_a_seed_at_the_lower_right(self) -> None:
        seed = ("model.seed_position=[1, 0]", "model.seed_radius=25")
        pixels = self.draw("dendrite", "phi_0000.png", *seed, "mesh.cells=512", "output.pixels=128")
        self.assert_lines_every(16, pixels)
        self.assertEqual(pixels[2][125], HIGHEST)
        self.assertEqual([pixels[2][2], pixels[125][2], pixels[125][125]], [LOWEST] * 3)
        left_edges = [pixels[8][x] for x in range(112, -1, -16)]
        self.assertEqual(left_edges, OUTLINES + [OUTLINES[-1]] * 4)

    def test_fine_blocks_follow_the_bell(self) -> None:
        moved = ("mesh.cells=256", "model.velocity=[1, -1]", "time.end=0.25", "output.pixels=128")
        pixels = self.draw("advection", "u_0001.png", *moved)
        self.assertGreater(min(pixels[33][97]), 200)
        self.assertEqual(pixels[32][96], OUTLINES[0])
        self.assertEqual(pixels[97][33], LOWEST)
        self.assertEqual(pixels[96][32], OUTLINES[2])

    def test_cube_is_cut_through_its_middle(self) -> None:
        narrow = ("mesh.cells=128", "mesh.block_cells=4", "model.width=0.02", "time.end=1e-5")
        pixels = self.draw("diffusion", "u_0000.png", *narrow, "output.pixels=128")
        self.assert_lines_every(16, pixels)
        self.assertEqual(pixels[63][63], HIGHEST)
        self.assertEqual(pixels[40][40], LOWEST)
        self.assertEqual([pixels[64][64], pixels[16][16]], [OUTLINES[0], OUTLINES[2]])

    def test_blocks_too_small_to_outline_leave_the_field_visible(self) -> None:
        pixels = self.draw("advection", "u_0000.png", "mesh.cells=256", "output.pixels=32")
        self.assertEqual(pixels[2][1:-1], [LOWEST] * 30)
        self.assertIn(OUTLINES[0], pixels[16])


if __name__ == "__main__":
    unittest.main()
