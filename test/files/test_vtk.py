"""VTK's own reader finds each value at its position. tools/vtk-check runs this."""

import json
import unittest

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkIOHDF import vtkHDFReader
from written import FIELDS, LAYERED, MPIRUN, STEMS, WHOLE, InFolder, linear


def grids_of(tree):
    grids, walk = [], tree.NewIterator()
    walk.InitTraversal()
    while not walk.IsDoneWithTraversal():
        grids.append(walk.GetCurrentDataObject())
        walk.GoToNextItem()
    return grids


def cell_bounds(grid):
    bounds = np.empty((grid.GetNumberOfCells(), 6))
    for cell, row in enumerate(bounds):
        grid.GetCellBounds(cell, row)
    return bounds.reshape(-1, 3, 2)


class Vtk(InFolder):
    def check_grid(self, grid, dimensions):
        """Returns the volume of the cells that are drawn."""
        points = np.array([grid.GetPoint(point) for point in range(grid.GetNumberOfPoints())])
        centres = cell_bounds(grid).mean(axis=-1)
        for name, (sampled, components, kind) in FIELDS.items():
            data, at = (grid.GetPointData(), points) if all(sampled) else (grid.GetCellData(), centres)
            values = vtk_to_numpy(data.GetArray(name.replace("/", "\N{DIVISION SLASH}")))
            self.assertEqual(values.dtype, kind)
            np.testing.assert_array_equal(values, linear(at[:, :dimensions], components), name)
        self.assertEqual(set(vtk_to_numpy(grid.GetCellData().GetArray("whole"))), {WHOLE})
        drawn = sum(grid.IsCellVisible(cell) for cell in range(len(centres)))
        return drawn * np.prod(grid.GetSpacing()[:dimensions])

    def test_values_and_positions(self):
        complaints = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(complaints)
        folder = self.write(3 if MPIRUN else 1)
        for dimensions, stem in STEMS.items():
            index = json.loads((folder / f"{stem}.hdf.series").read_bytes())
            blocks = 12 if dimensions == 2 else 24
            for entry, counts in zip(index["files"], ([blocks], [blocks, blocks // 2, 1]), strict=True):
                reader = vtkHDFReader()
                reader.SetFileName(str(folder / entry["name"]))
                reader.Update()
                tree = reader.GetOutputDataObject(0)
                self.assertEqual(tree.GetClassName(), "vtkOverlappingAMR")
                self.assertEqual(tree.GetNumberOfLevels(), len(counts))
                grids = grids_of(tree)
                self.assertEqual([grid.GetSpacing()[0] for grid in grids],
                                 [0.25 / 2**level for level, count in enumerate(counts) for _ in range(count)])
                self.assertEqual(sum(self.check_grid(grid, dimensions) for grid in grids), blocks)
        self.assertEqual(complaints.GetOutput(), "")

    def test_layers_lie_at_their_heights(self):
        reader = vtkHDFReader()
        reader.SetFileName(str(self.write(3 if MPIRUN else 1) / "layered_0000.hdf"))
        reader.Update()
        grid = reader.GetOutputDataObject(0)
        self.assertEqual(grid.GetClassName(), "vtkUnstructuredGrid")
        bounds = cell_bounds(grid)
        self.assertEqual(np.diff(bounds).prod(axis=1).sum(), 3 * 2 * 6.5)
        for name, (sampled, components) in LAYERED.items():
            data, at = ((grid.GetPointData(), vtk_to_numpy(grid.GetPoints().GetData())) if all(sampled) else
                        (grid.GetCellData(), bounds.mean(axis=-1)))
            np.testing.assert_array_equal(vtk_to_numpy(data.GetArray(name)), linear(at[:, :len(sampled)], components))

    def test_particles_are_vertices(self):
        complaints = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(complaints)
        folder = self.write(3 if MPIRUN else 1)
        for name, count in (("motes_0000.hdf", 0), ("motes_0001.hdf", 14)):
            reader = vtkHDFReader()
            reader.SetFileName(str(folder / name))
            reader.Update()
            grid = reader.GetOutputDataObject(0)
            self.assertEqual([grid.GetCellType(cell) for cell in range(grid.GetNumberOfCells())], [1] * count)
        ids = vtk_to_numpy(grid.GetPointData().GetArray("id"))
        np.testing.assert_array_equal(cell_bounds(grid)[..., 0], np.stack([ids, 20 - ids, 0 * ids], axis=1) / 20)
        np.testing.assert_array_equal(vtk_to_numpy(grid.GetPointData().GetArray("mass")), ids)
        self.assertEqual(complaints.GetOutput(), "")


if __name__ == "__main__":
    unittest.main()
