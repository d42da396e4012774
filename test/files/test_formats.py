"""Reads the files with other programs: h5py, the Python module, and Python's own readers."""

import csv
import shutil
import subprocess
import unittest

import h5py
import numpy as np
from written import FIELDS, LAYERED, LAYERS, MPIRUN, NODE, ROOT, STEMS, WHOLE, InFolder, command, linear

import amr_snapshot
from png_file import read_plot


def positions(dimensions, sampled, level):
    axes = [-1 + (np.arange((4 - axis) * (4 << level) + flag) + 0.5 * (1 - flag)) / (4 << level)
            for axis, flag in enumerate(sampled[:dimensions])]
    return np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], axis=-1)


class Formats(InFolder):
    def check_snapshot(self, path, dimensions):
        self.assertEqual(amr_snapshot.field_names(path), [*FIELDS, "whole"])
        for name, (sampled, components, kind) in FIELDS.items():
            for level in range(4):
                values = amr_snapshot.read_field(path, name, level)
                self.assertEqual(values.dtype, kind)
                at = positions(dimensions, sampled, level)
                # An average is repeated from the level of its block, which is 2 at (0, 1, 0) and falls away.
                block = np.floor(at + 1)
                distance = np.abs(block - [0, 1, 0][:dimensions]).max(axis=-1, keepdims=True)
                spacing = 0.25 / 2 ** np.minimum(np.maximum(2 - distance, 0), level)
                held = np.where(sampled[:dimensions], at, (np.floor(at / spacing) + 0.5) * spacing)
                # A sample on a block's side may belong to a finer neighbour, and those beside it are blends of that.
                on_side = np.logical_and(sampled[:dimensions], np.abs(at - np.round(at)) < spacing)
                clear = ~on_side.any(axis=-1) | all(sampled[:dimensions]) | (level == 0)
                np.testing.assert_array_equal(values[clear], linear(held, components)[clear], f"{name} at {level}")
        self.assertEqual(set(amr_snapshot.read_field(path, "whole").flat), {WHOLE})

    def test_module_reads_every_centring_at_every_level(self):
        folder = self.write()
        for dimensions, stem in STEMS.items():
            series = amr_snapshot.series(folder / f"{stem}.hdf.series")
            self.assertEqual(series, [(0, folder / f"{stem}_0000.hdf"), (0.25, folder / f"{stem}_0001.hdf")])
            self.assertEqual(amr_snapshot.read_field(series[0][1], "cell").shape, (8, 12, 16)[-dimensions:])
            self.check_snapshot(series[1][1], dimensions)
        self.assertRaisesRegex(KeyError, "no field .*u.* it has .*cell", amr_snapshot.read_field, series[0][1], "u")
        self.assertRaisesRegex(ValueError, "levels 0 to 3", amr_snapshot.read_field, series[0][1], "cell", 4)

        expected = np.loadtxt(folder / "periodic.csv", delimiter=",", skiprows=1)[:, 2].reshape(24, 24)
        np.testing.assert_allclose(amr_snapshot.read_field(folder / "periodic_0000.hdf", "u"), expected, atol=1e-15)

    def test_module_reads_the_blocks_and_any_box_of_a_deep_mesh(self):
        path = self.write() / "deep_0000.hdf"
        volume, levels = 0, set()
        for block in amr_snapshot.blocks(path, "node"):
            at = np.meshgrid(*np.linspace(block.lower, block.upper, 5).T[::-1], indexing="ij")
            np.testing.assert_array_equal(block.values, linear(np.stack(at[::-1], axis=-1), 1))
            volume += np.prod(np.subtract(block.upper, block.lower))
            levels.add(block.level)
        self.assertEqual((volume, max(levels)), (2, 11))

        first, end = (5701, 2440, 8150), (5760, 2471, 8193)
        at = np.meshgrid(*(np.arange(a, b) / 8192 for a, b in zip(first[::-1], end[::-1])), indexing="ij")
        np.testing.assert_array_equal(amr_snapshot.read_box(path, "node", first, end),
                                      linear(np.stack(at[::-1], axis=-1), 1))
        np.testing.assert_array_equal(amr_snapshot.read_box(path, "cell", (19, 7, 25), (30, 12, 32), 3),
                                      amr_snapshot.read_field(path, "cell", 3)[25:32, 7:12, 19:30])
        self.assertRaisesRegex(ValueError, "8192", amr_snapshot.read_box, path, "cell", first, end)
        self.assertRaisesRegex(MemoryError, "read_box", amr_snapshot.read_field, path, "cell")

    def test_layers(self):
        folder = self.write()
        path = folder / "layered_0000.hdf"
        self.assertEqual(list(amr_snapshot.layers(path)), LAYERS)
        self.assertIsNone(amr_snapshot.layers(folder / "deep_0000.hdf"))
        centres = np.convolve(LAYERS, [0.5, 0.5], "valid")

        def grid(sampled, lower, upper, cells):
            axes = [np.linspace(a, b, 2 * n + 1)[1 - flag::2]
                    for flag, a, b, n in zip(sampled[:2], lower, upper, cells)]
            axes += [LAYERS if flag else centres for flag in sampled[2:]]
            return np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], axis=-1)

        for name, (sampled, components) in LAYERED.items():
            level = 3 if all(sampled[:2]) else 0
            expected = linear(grid(sampled, (0, 0), (3, 2), (12 << level, 8 << level)), components)
            np.testing.assert_array_equal(amr_snapshot.read_field(path, name, level), expected, name)
        area = 0
        for block in amr_snapshot.blocks(path, "cell"):
            at = grid((0, 0, 0), block.lower, block.upper, block.values.shape[::-1])
            np.testing.assert_array_equal(block.values, linear(at, 1))
            area += np.prod(np.subtract(block.upper, block.lower)[:2])
        self.assertEqual(area, 6)
        x, z, values = np.loadtxt(folder / "section.csv", delimiter=",", skiprows=1).T
        self.assertEqual(sorted(set(z)), list(centres))
        np.testing.assert_allclose(values, x + 10 * 0.3 + 100 * z, rtol=1e-15)

    def test_particles(self):
        folder = self.write()
        (_, empty), (_, full) = amr_snapshot.series(folder / "motes.hdf.series")
        self.assertEqual(amr_snapshot.read_particles(empty)["position"].shape, (0, 2))
        motes = amr_snapshot.read_particles(full)
        ids = np.array([n for n in range(21) if n % 3 != 0])
        expected = {"id": ids, "position": np.stack([ids, 20 - ids], axis=1) / 20, "mass": ids, "kind": -1,
                    "velocity": [[1, 2]] * 14, "seen.real": 0.5, "seen.pair": [[3, 4]] * 14, "seen.whole": 0}
        self.assertEqual(motes.keys(), expected.keys())
        for name, values in expected.items():
            np.testing.assert_array_equal(motes[name], values, name)
        self.assertEqual((motes["kind"].dtype, motes["seen.pair"].dtype), (np.int16, np.float32))
        specks = amr_snapshot.read_particles(folder / "specks_0000.hdf")
        np.testing.assert_array_equal([specks["amr id"], -specks["id"]], [np.arange(21)] * 2)
        with h5py.File(folder / "motes.h5") as file:
            np.testing.assert_array_equal(file["particles/motes/members/mass"], file["particles/motes/ids"])
        self.assertRaisesRegex(ValueError, "read_particles", amr_snapshot.field_names, full)
        self.assertRaisesRegex(ValueError, "no particles", amr_snapshot.read_particles, folder / "cube_0000.hdf")

    def test_snapshot_of_version_1_still_opens(self):
        self.check_snapshot(ROOT / "test/files/stored/version1.hdf", 2)

    @unittest.skipUnless(MPIRUN, "built without MPI")
    def test_files_are_the_same_from_any_number_of_ranks(self):
        def files(folder):
            return {path.name: path.read_bytes() for path in folder.iterdir()}

        self.assertTrue(files(self.write(3)) == files(self.write()))

    def test_table_and_picture(self):
        folder = self.write()
        with open(folder / "node.csv", newline="", encoding="utf-8") as table:
            header, *rows = csv.reader(table)
        self.assertEqual(header, ["x", "y", *(f"{NODE}[{c}]" for c in range(5))])
        numbers = np.array(rows, float)
        np.testing.assert_array_equal(numbers[:, :2], positions(2, (1, 1), 0).reshape(-1, 2))
        np.testing.assert_array_equal(numbers[:, 2:], linear(numbers[:, :2], 5))

        pixels = np.array(read_plot(folder / "cell.png"), int)
        self.assertEqual(pixels.shape[:2], (192, 256))
        column = pixels[1:63, 200]  # within a block
        self.assertTrue((np.diff(column.sum(axis=-1)) >= 0).all())
        self.assertGreater(len({*map(tuple, column)}), 10)

        # Its lower half is NaN, and above that the wind blows along y. The arrows are 12 pixels apart.
        pixels = np.array(read_plot(folder / "wind.png"), int)
        self.assertTrue((pixels[:80] == (1, 2, 3)).all())
        arrows = pixels[120:, :, 0] > 128
        self.assertGreater(arrows[:, 8::12].mean(), 0.8)
        self.assertEqual(arrows[:, 2::12].sum(), 0)

    def test_checkpoint_that_was_edited_or_is_newer_is_refused(self):
        folder = self.new_folder()
        subprocess.run(command(1, "count", 2), cwd=folder, check=True, capture_output=True)
        shutil.copy(folder / "state.h5", folder / "good.h5")
        edits = {
            "version 3, which is newer": lambda file: file.attrs.modify("amrcc_checkpoint_version", [3]),
            "not a checkpoint": lambda file: file.attrs.pop("amrcc_checkpoint_version"),
            "checksum of /values/step": lambda file: file["values/step"].write_direct(np.int32([1])),
            "of /fields/u is wrong": lambda file: file["fields/u/values"].__setitem__(40000, 3),
            "lacks /fields/u/checksums": lambda file: file.pop("fields/u/checksums"),
            "checksum of /mesh/marks": lambda file: file["mesh/marks"].__setitem__(3, 3),
        }
        for message, edit in edits.items():
            shutil.copy(folder / "good.h5", folder / "state.h5")
            with h5py.File(folder / "state.h5", "r+") as file:
                edit(file)
            result = subprocess.run(command(1, "count", 2), cwd=folder, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, rf"\Acannot load 'state.h5': .*{message}.*\n\Z")


if __name__ == "__main__":
    unittest.main()
