"""Draws the validation cases of les, beside the published figures. It needs matplotlib and h5py.

RUNS holds a folder of output for each run file, under its name. That of convective_layer.toml is there twice, as
deardorff and as smagorinsky. amr_snapshot.py must be on PYTHONPATH.
"""

import argparse
from pathlib import Path
from typing import Any

import amr_snapshot
import matplotlib.pyplot as plt  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

PUBLISHED = {"color": "black", "linestyle": ":", "label": "published"}


def table(path: Path) -> NDArray[Any]:
    return np.genfromtxt(path, delimiter=",", names=True)


def last_field(run: Path, name: str, level: int = 0) -> NDArray[Any]:
    _, snapshot = amr_snapshot.series(run / "snapshot.hdf.series")[-1]
    return amr_snapshot.read_field(snapshot, name, level)


def centres(count: int) -> NDArray[Any]:
    return (np.arange(count) + 0.5) / count


def vortex(axes: Any, runs: Path) -> None:
    series = table(runs / "taylor_green/series.csv")
    time = series["time"]
    axes.plot(time, -np.gradient(series["kinetic_energy"], time), label="−dE/dt")
    axes.plot(time, series["dissipation"], label="dissipation")
    axes.axhline(0.01286, **PUBLISHED)
    axes.set(title="Taylor–Green vortex", xlabel="time")
    axes.legend(loc="center left")


def cavity(axes: Any, runs: Path) -> None:
    u = last_field(runs / "cavity", "u")
    axes.plot(u[:, u.shape[1] // 2], centres(len(u)), label="centre line")
    axes.axvline(-0.3886, **PUBLISHED)
    axes.set(title="Cavity", xlabel="u", ylabel="y")
    axes.legend(loc="lower right")


def heated_cavity(axes: Any, runs: Path) -> None:
    theta = last_field(runs / "heated_cavity", "temperature")
    axes.contourf(centres(theta.shape[1]), centres(len(theta)), theta, np.linspace(0.5, 1.5, 21), cmap="RdBu_r")
    axes.set(title="Heated cavity: temperature", xlabel="x", ylabel="y", aspect=1)


def wake(axes: Any, runs: Path) -> None:
    u, v = (last_field(runs / "square_cylinder", name) for name in "uv")
    spacing = 20 / len(u)
    vorticity = (np.diff(v[1:-1], axis=1) - np.diff(u[:, 1:-1], axis=0)) / spacing
    axes.imshow(vorticity, origin="lower", cmap="RdBu_r", vmin=-1.5, vmax=1.5, interpolation="bilinear",
                extent=(spacing / 2, 36 - spacing / 2, spacing / 2, 20 - spacing / 2))
    axes.add_patch(plt.Rectangle((11.5, 9.5), 1, 1, color="grey"))
    axes.set(title="Square cylinder: vorticity", xlabel="x", ylabel="y", xlim=(10, 32), ylim=(2, 18))


def forces(axes: Any, runs: Path) -> None:
    force = table(runs / "square_cylinder/forces.csv")
    axes.plot(force["time"], 2 * force["force_x"], label="drag")
    axes.plot(force["time"], 2 * force["force_y"], label="lift")
    axes.set(title="Square cylinder: coefficients", xlabel="time", ylim=(-0.5, 2))
    axes.legend(loc="center right")


def convective_layer(axes: Any, runs: Path) -> None:
    for model in ("deardorff", "smagorinsky"):
        profile = table(runs / model / "heat_flux.csv")
        axes.plot(profile["heat_flux"] / profile["heat_flux"][0], profile["height"], label=model.title())
    axes.axvspan(-0.3, -0.1, color="0.9", label="expected least")
    axes.set(title="Convective layer", xlabel="heat flux over the ground's", ylabel="height (m)")
    axes.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, metavar="RUNS")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    figure, grid = plt.subplots(2, 3, figsize=(12, 7), layout="constrained")
    for draw, axes in zip((vortex, cavity, heated_cavity, wake, forces, convective_layer), grid.flat):
        draw(axes, arguments.runs)
    figure.savefig(arguments.picture, dpi=90)


if __name__ == "__main__":
    main()
