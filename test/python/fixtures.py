"""The kernels of physics.cpp."""

from pathlib import Path

import amrcc
import numpy as np

physics = amrcc.load(Path(__file__).with_name("physics.cpp"), compact=True).physics


def centres(mesh, level):
    """The coordinates of the cells of a 2D mesh on the unit square."""
    return np.meshgrid(*((np.arange(count) + 0.5) / count for count in mesh.cells(level)))
