"""Draws fields with Matplotlib."""

from typing import Any

import numpy as np
from matplotlib import pyplot  # type: ignore[import]
from matplotlib.collections import PolyCollection  # type: ignore[import]
from matplotlib.colors import to_rgba_array  # type: ignore[import]
from numpy.typing import NDArray

from . import _arguments as check
from . import _slices
from ._field import Field

_MOST_CELLS = 2048
# From the finest level down, as in write_png.
_OUTLINES = ["tab:red", "orange", "tab:green", "0.6"]


def plot_field(field: Field, axis: int | None, position: float | None, level: int | None, component: int,
               outline_blocks: bool, colorbar: bool, ax: Any, style: dict[str, Any]) -> Any:
    mesh, options = field.mesh, field.mesh.options()
    if not 0 <= check.integer(component, "plot: 'component'") < field.components:
        raise ValueError(f"plot: 'component' is {component}, but {field!r} has components 0 to {field.components - 1}")
    if axis is None and mesh.dimensions == 3:
        axis = 2
    if axis is None and position is not None:
        raise TypeError("plot: 'position' needs an 'axis' in 2D")
    if axis is not None and not 0 <= check.integer(axis, "plot: 'axis'") < mesh.dimensions:
        raise ValueError(f"plot: 'axis' is {axis}, but the mesh has axes 0 to {mesh.dimensions - 1}")
    if axis is not None and position is None:
        position = (options.lower[axis] + options.upper[axis]) / 2
    if level is None:
        level = mesh._handle.finest_level()
        while level > 0 and max(mesh.cells(level)) > _MOST_CELLS:
            level -= 1
    cut = _slices.slice(field, axis, position, level)
    values = cut.values[..., component] if field.components > 1 else cut.values
    name = f"{cut.name}[{component}]" if field.components > 1 else cut.name

    if ax is None:
        ax = pyplot.figure(layout="compressed").add_subplot()
    labels = ["xyz"[each.number] for each in cut.axes] + [name.replace("$", r"\$")]
    ax.set(xlabel=labels[0], ylabel=labels[1])
    if axis is not None:
        ax.set_title(f"{'xyz'[axis]} = {position:g}")
    if len(cut.axes) == 1:
        ax.plot(cut.axes[0].positions, values, **style)
        return ax

    edges = []
    for along, each in zip((1, 0), cut.axes):
        is_nodal = field.options().centring.is_nodal_along(each.number)
        positions = each.positions
        if is_nodal and options.periodic[each.number]:
            positions = np.append(positions, each.upper)
            values = np.concatenate([values, np.take(values, [0], along)], along)
        edges.append(np.array(options.layers) if each.number == 2 and options.layers and not is_nodal else
                     np.concatenate([[each.lower], (positions[1:] + positions[:-1]) / 2, [each.upper]]))
    image = ax.pcolorfast(*edges, values, **style)
    if outline_blocks:
        _outline(ax, cut, np.frombuffer(cut._handle.blocks([options.blocks[each.number] for each in cut.axes])))
    width, height = (each.upper - each.lower for each in cut.axes)
    ax.set_aspect("equal" if 1 / 8 <= width / height <= 8 else "auto")
    if colorbar:
        ax.figure.colorbar(image, ax=ax, label=labels[2])
    return ax


def _outline(ax: Any, cut: _slices.Slice, blocks: NDArray[np.float64]) -> None:
    """Each block has its lower and its upper corner, in shares of the plane, and its levels below the finest."""
    boxes = blocks.reshape(-1, 5)
    boxes = boxes[np.argsort(-boxes[:, 4])]
    lower, upper = np.transpose([(each.lower, each.upper) for each in cut.axes])
    corners = lower + boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] * (upper - lower)
    colours = to_rgba_array(_OUTLINES)[np.minimum(boxes[:, 4].astype(int), len(_OUTLINES) - 1)]
    # Small blocks get thin lines, which leave their values visible.
    widths = np.minimum(0.5, 16 * (boxes[:, 2] - boxes[:, 0]))
    ax.add_collection(PolyCollection(corners, facecolors="none", edgecolors=colours, linewidths=widths), autolim=False)
