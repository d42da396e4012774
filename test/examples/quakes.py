"""Run files and maps for the example seismic."""

import json
import math
import random
from pathlib import Path

import numpy as np

ROCK = {"top": 0, "vp": 5200, "vs": 3000, "density": 2600, "qp": 1e6, "qs": 1e6}
PULSE = {"time_function": "kupper", "start": 0, "duration": 0.7}


def write_run(path: Path, **tables) -> str:
    """A dictionary is a table, and a list a list of tables. The run has one layer of ROCK unless it says otherwise."""
    text = ""
    for name, value in {"layer": [ROCK], **tables}.items():
        for table in value if isinstance(value, list) else [value]:
            text += f"[[{name}]]\n" if isinstance(value, list) else f"[{name}]\n"
            text += "".join(f"{key} = {json.dumps(each)}\n" for key, each in table.items())
    path.write_text(text)
    return str(path)


def write_map(path: Path, elevation, north: float, east: float, spacing: float = 50) -> str:
    """In ESRI ASCII, with nodes from 0 to `north` and to `east`. `elevation` takes x and y."""
    rows, columns = round(north / spacing) + 1, round(east / spacing) + 1
    path.write_text(f"ncols {columns}\nnrows {rows}\nxllcenter 0\nyllcenter 0\ncellsize {spacing}\n" + "".join(
        " ".join(f"{elevation(row * spacing, column * spacing):.3f}" for column in range(columns)) + "\n"
        for row in reversed(range(rows))))
    return path.name


def stations(places) -> list[dict]:
    return [{"name": f"S{number}", "position": list(place)} for number, place in enumerate(places, 1)]


def hill(x: float, y: float, summit: tuple[float, float]) -> float:
    return 500 * math.exp(-math.dist((x, y), summit) ** 2 / 700 ** 2)


def rough(x: float, y: float) -> float:
    """Hills and hollows of a few hundred metres, with slopes of up to 60 degrees."""
    draw = random.Random(1)
    return sum(height * math.sin(draw.uniform(-k, k) * x + draw.uniform(-k, k) * y + draw.uniform(0, 6))
               for k, height in [(0.001, 250)] * 3 + [(0.004, 80)] * 5 + [(0.015, 25)] * 8)


def traces_in(folder: Path, name: str = "velocity") -> np.ndarray:
    """By time, station and axis."""
    table = np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, 1:].reshape(len(table), -1, 3)


def misfits(traces: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return np.sqrt(((traces - reference) ** 2).sum((0, 2)) / (reference ** 2).sum((0, 2)))


def slope(folder: Path, dip: float | None, *, spacing: float = 100, levels: int = 1, depth: float = 13,
          cells: int = 64, seconds: float = 1.6, **more) -> tuple[str, np.ndarray]:
    """A half space that dips towards 30 degrees east of north, or has no map at all. The source and the stations keep
    their places within it. Returns the run file, and the matrix that turns the traces into the half space's axes."""
    def turn(degrees, first, second):
        matrix, angle = np.eye(3), math.radians(degrees)
        matrix[first, first] = matrix[second, second] = math.cos(angle)
        matrix[second, first], matrix[first, second] = math.sin(angle), -math.sin(angle)
        return matrix

    axes = turn(30, 0, 1) @ turn(dip or 0, 0, 2) @ turn(-30, 0, 1)
    centre, normal = np.array([50 * cells, 50 * cells, 0 if dip is None else depth]), axes[:, 2]
    tensor = axes @ np.array([[3, 5, -6], [5, -8, 4], [-6, 4, 5]]) @ axes.T * 1e14
    if dip is not None:
        more["ground"] = {"map": write_map(folder / "slope.asc", lambda x,
                                           y: (normal @ ([x, y, 0] - centre)) / normal[2],
                                           100 * cells, 100 * cells, 200)}
    scale, step = round(100 / spacing), spacing / 2 ** (levels - 1) * 8e-5
    places = [(-700, -500), (130, 270), (1200, 900), (1100, -1000), (-900, 1300)]
    return write_run(
        folder / "slope.toml", mesh={"levels": levels}, absorber={"cells": 16 * scale},
        grid={"cells": [cells * scale, cells * scale, (40 + round(depth / 100)) * scale], "spacing": spacing},
        time={"step": step, "steps": round(seconds / step), "record_every": round(0.016 / step)},
        source=[{"position": list(centre + axes @ [-700, -600, 700]), **PULSE,
                 "tensor": [*np.diag(tensor), tensor[0, 1], tensor[0, 2], tensor[1, 2]]}],
        station=stations(centre + axes @ [x, y, 0] for x, y in places), **more), axes
