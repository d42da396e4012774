"""Reads back what figure_writer.cpp draws. Its map runs from (-130, 15) to (270, 215), at a pixel to the unit."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))

from png_file import framed_areas, read_png  # noqa: E402

LOWEST = (10, 14, 36)
HIGHEST = (250, 252, 255)
MARK = (255, 221, 0)


class Picture:
    def __init__(self, path):
        pixels = read_png(path)
        self.plot, self.bar = framed_areas(pixels)
        self.pixels = np.array(pixels, int)

    def within(self, area):
        return self.pixels[area.y:area.y + area.height, area.x:area.x + area.width]

    def heading(self):
        return self.pixels[self.bar.y + self.bar.height + 4:]

    def ticks(self, area, edge):
        """The middles of the black lines just outside the frame, in pixels from the area's corner."""
        line, start = {"bottom": (self.pixels[area.y - 4], area.x),
                       "left": (self.pixels[:, area.x - 4], area.y),
                       "right": (self.pixels[:, area.x + area.width + 3], area.y)}[edge]
        ends = np.flatnonzero(np.diff(line.sum(axis=-1) == 0)) + 1
        return ends.reshape(-1, 2).mean(axis=-1) - start


def colours(pixels):
    return {*map(tuple, pixels.reshape(-1, 3))}


class Figures(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        subprocess.run([os.environ["FIGURE_WRITER"]], cwd=cls.folder, check=True)
        cls.plain = cls.read("plain")

    @classmethod
    def read(cls, name):
        return Picture(cls.folder / f"{name}.png")

    def changes(self, name):
        """The rows and the columns of the pixels that differ from the plain picture's."""
        picture = self.read(name)
        self.assertEqual((picture.pixels.shape, picture.plot), (self.plain.pixels.shape, self.plain.plot))
        return np.nonzero((picture.pixels != self.plain.pixels).any(axis=-1))

    def assert_near(self, found, expected):
        self.assertEqual(len(found), len(expected), found)
        np.testing.assert_allclose(found, expected, atol=1)

    def test_ticks_are_at_round_coordinates(self):
        xs, ys = np.arange(-100, 270, 50) + 130, np.arange(50, 215, 50) - 15
        self.assertEqual(self.plain.plot[2:], (400, 200))
        self.assert_near(self.plain.ticks(self.plain.plot, "bottom"), xs)
        self.assert_near(self.plain.ticks(self.plain.plot, "left"), ys)
        turned = self.read("marks transposed")
        self.assertEqual(turned.plot[2:], (200, 400))
        self.assert_near(turned.ticks(turned.plot, "bottom"), ys)
        self.assert_near(turned.ticks(turned.plot, "left"), xs)

    def test_each_tick_has_a_smooth_label_centred_below_it(self):
        plot = self.plain.plot
        labels = self.plain.pixels[plot.y - 20:plot.y - 7, :, 0]
        self.assertGreater(len({*labels.flat}), 50)
        for tick in plot.x + self.plain.ticks(plot, "bottom").astype(int):
            inked = np.flatnonzero((labels[:, tick - 24:tick + 25] < 255).any(axis=0))
            self.assertAlmostEqual((inked[0] + inked[-1]) / 2, 24, delta=1.5)

    def test_colour_bar_has_round_ticks_and_the_colours_of_the_plot(self):
        picture = self.read("range")
        self.assert_near(picture.ticks(picture.bar, "right"), (np.arange(-1, 5) / 10 + 0.13) / 0.6 * 200)
        bar = self.plain.within(self.plain.bar)[:, 0]
        self.assertEqual([tuple(bar[0]), tuple(bar[-1])], [LOWEST, HIGHEST])
        # The field is x, and the centres of its outermost cells are half of 6.25 from the boundary.
        for value, tick in zip(range(-100, 270, 50), self.plain.ticks(self.plain.bar, "right"), strict=True):
            self.assertAlmostEqual(tick, (value + 126.875) / 393.75 * 200, delta=1)
            np.testing.assert_allclose(bar[int(tick)], self.plain.within(self.plain.plot)[0, value + 130], atol=8)

    def test_marks_are_centred_on_their_positions(self):
        for name, order in (("marks", 1), ("marks transposed", -1)):
            picture = self.read(name)
            marked = np.argwhere((picture.within(picture.plot) == MARK).all(axis=-1))[:, ::-order] + 0.5
            for centre in ((80, 45), (385, 155)):
                near = np.hypot(*(marked - centre).T) < 8
                np.testing.assert_allclose(marked[near].mean(axis=0), centre, atol=0.5)
                marked = marked[~near]
            self.assertEqual(len(marked), 0)

    def test_labels_of_marks_avoid_each_other_and_the_frame(self):
        rows, columns = self.changes("marks")
        ys, xs = rows - self.plain.plot.y, columns - self.plain.plot.x
        self.assertLess(xs[ys == 45].min(), 80 - 15)
        self.assertGreater(xs[ys == 45].max(), 80 + 15)
        self.assertLess(xs[ys == 155].min(), 385 - 30)
        self.assertLess(xs.max(), 400)
        self.assertEqual(len(self.changes("outside")[0]), 0)

    def test_arrows_follow_the_wind_and_the_reference_has_their_scale(self):
        def length_and_direction(pixels):
            points = np.argwhere((pixels[..., 0] > 190) & (pixels[..., 2] < 90))[:, ::-1]
            points = points - points.mean(axis=0)
            direction = np.linalg.svd(points)[2][0]
            along, across = points @ direction, points @ (-direction[1], direction[0])
            head = along[np.abs(across).argmax()]
            return along.max() - along.min(), direction * np.sign(head)

        for name, wind in (("arrows", (0.6, 0.8)), ("arrows transposed", (0.8, 0.6))):
            picture = self.read(name)
            length, direction = length_and_direction(picture.within(picture.plot)[:25, :25])
            np.testing.assert_allclose(direction, wind, atol=0.05)
            # The speed is 5, which is round already.
            reference, direction = length_and_direction(picture.heading())
            np.testing.assert_allclose(direction, (1, 0), atol=0.05)
            self.assertAlmostEqual(reference, length, delta=2)
        self.assertTrue(all(red == blue for red, _, blue in colours(self.read("calm").heading())))

    def test_words_change_only_their_own_margin(self):
        plot, bar = self.plain.plot, self.plain.bar
        for name in ("title", "long title", "odd title", "time", "time unit"):
            rows, columns = self.changes(name)
            self.assertGreater(rows.min(), plot.y + plot.height, name)
            self.assertLess(columns.max(), self.plain.pixels.shape[1] - 3, name)
        self.assertEqual(len(self.changes("default title")[0]), 0)
        self.assertGreater(self.changes("value unit")[1].min(), bar.x + bar.width)
        rows, columns = self.changes("length unit")
        self.assertEqual({*zip(rows < plot.y, columns < plot.x)}, {(True, False), (False, True)})

    def test_frames_of_a_movie_match_whatever_their_values(self):
        self.assertEqual([side % 2 for side in self.plain.pixels.shape[:2]], [0, 0])
        for name, colour in (("constant", LOWEST), ("nan", (255, 0, 255))):
            picture = self.read(name)
            self.assertEqual(picture.pixels.shape, self.plain.pixels.shape)
            self.assertEqual(colours(picture.within(self.plain.plot)) | colours(picture.within(picture.bar)), {colour})
            self.assert_near(picture.ticks(picture.bar, "right"), [100])
        extreme = self.read("extreme")
        self.assertEqual(extreme.pixels.shape, self.plain.pixels.shape)
        self.assertEqual([tuple(extreme.within(extreme.plot)[0, x]) for x in (3, 9, 15)], [LOWEST, HIGHEST, HIGHEST])
        self.assert_near(extreme.ticks(extreme.bar, "right"), (np.arange(-1.5, 1.6, 0.5) + 1.7) / 3.4 * 200)

    def test_thin_and_tiny_plots_keep_their_size_and_lose_no_text(self):
        for name, size in (("wide", (400, 1)), ("tall", (1, 400)), ("tiny", (1, 1))):
            picture = self.read(name)
            self.assertEqual(picture.plot[2:], size)
            self.assertGreater(picture.bar.height, 100)
            for border in (picture.pixels[[0, -1]], picture.pixels[:, [0, -1]]):
                self.assertEqual(colours(border), {(255, 255, 255)}, name)


if __name__ == "__main__":
    unittest.main()
