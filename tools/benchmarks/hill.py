"""Runs seismic and OpenSWPC, in float, under a hill. The arguments are their programs.

Each is compared with its own run on a grid three times as fine, and then the two are timed at one finest spacing."""

import importlib
import math
import struct
import sys
import tempfile
from pathlib import Path

from seismic import misfits, race, run

SECONDS = 2.0
# From the summit to its foot. All are centres of cells of 100 m, and so of 33 m, to which OpenSWPC moves them.
STATIONS = [(0, 0), (300, 200), (-500, 300), (1200, -600)]
SOURCE = (-900, -700, 1450)


def height(x: float, y: float) -> float:
    return 500 * math.exp(-(x * x + y * y) / 700 ** 2)


def write_ours(folder: Path, width: int, depth: int, finest: float) -> list[str]:
    """The box has that many metres, with an absorber of 1600. The summit lies 50 m from its middle."""
    corner, spacing, step = -width / 2 - 50, 2 * finest, 8e-5 * finest
    nodes = range(-width // 2 - 100, width // 2 + 1, 25)
    (folder / "hill.asc").write_text(
        f"ncols {len(nodes)}\nnrows {len(nodes)}\nxllcenter {nodes[0]}\nyllcenter {nodes[0]}\ncellsize 25\n"
        + "".join(" ".join(f"{height(x, y):.3f}" for y in nodes) + "\n" for x in reversed(nodes)))
    (folder / "run.toml").write_text(f"""
        grid.cells = {[round(size / spacing) for size in (width, width, depth)]}
        grid.spacing = {spacing}
        grid.corner = [{corner}, {corner}]
        time = {{step = {step}, steps = {round(SECONDS / step)}, record_every = {round(0.016 / step)}}}
        absorber.cells = {round(1600 / spacing)}
        ground.map = "hill.asc"
        layer = [{{file = "layers.dat", format = "lhm"}}]
        source = [{{file = "source.dat", format = "xym0dc", time_function = "kupper"}}]
        station = [{{file = "stations.dat", format = "xy"}}]""")
    return [sys.argv[1], "run.toml", "--overwrite", "--set", "output.pictures=1", "--output", f"ours{finest:.0f}"]


def write_theirs(folder: Path, width: int, depth: int, spacing: float) -> list[str]:
    """It has as many planes of air above z = 0 as seismic's box does."""
    cells, step, air = round(width / spacing), 8e-5 * spacing, 700
    with importlib.import_module("netCDF4").Dataset(folder / "hill.grd", "w") as file:
        degrees = [at / 4000 for at in range(-320, 321)]
        for name in ("lon", "lat"):
            file.createDimension(name, len(degrees))
            file.createVariable(name, "f8", (name,))[:] = degrees
        file.createVariable("z", "f8", ("lat", "lon"))[:] = [
            [-height(110563.2 * north, 111308.4 * east) for east in degrees] for north in degrees]
    (folder / "layers.lst").write_text("'hill.grd' 2.6 5.2 3 1e6 1e6 0\n")
    settings = {
        "title": "'hill'", "odir": "'./out'", "nproc_x": 1, "nproc_y": 1, "nx": cells, "ny": cells,
        "nz": round((depth + air) / spacing), "nt": round(SECONDS / step), "dt": step, "tbeg": -step / 2,
        **{name: spacing / 1000 for name in ("dx", "dy", "dz")}, "zbeg": -air / 1000, "clon": 0, "clat": 0, "phi": 0,
        **{name: (-width / 2 - 50) / 1000 for name in ("xbeg", "ybeg")}, "vcut": 0, "fq_min": 0.2, "fq_max": 3,
        "fq_ref": 1, "vmodel_type": "'grd'", "fn_grdlst": "'layers.lst'", "dir_grd": "'.'", "is_ocean": ".false.",
        "stf_format": "'xym0dc'", "stftype": "'kupper'", "fn_stf": "'source.dat'", "abc_type": "'pml'",
        "na": round(1600 / spacing), "sw_wav_v": ".true.", "ntdec_w": round(0.016 / step), "st_format": "'xy'",
        "fn_stloc": "'stations.dat'", "wav_format": "'sac'"}
    (folder / "input.inf").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    return [sys.argv[2], "-i", "input.inf"]


def their_table(folder: Path, name: str) -> Path:
    files = [next((folder / "out/wav").glob(f"*.S{number}.V{axis}.sac")).read_bytes()[632:]
             for number in range(len(STATIONS)) for axis in "xyz"]
    columns = [struct.unpack(f"{len(data) // 4}f", data) for data in files]
    (folder / name).write_text("header\n" + "".join(f"0,{','.join(map(str, row))}\n" for row in zip(*columns)))
    return folder / name


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "layers.dat").write_text("0 2.6 5.2 3 1e6 1e6\n")
        (folder / "source.dat").write_text(" ".join(str(at / 1000) for at in SOURCE) + " 0.1 0.7 1e15 35 62 -48\n")
        (folder / "stations.dat").write_text(
            "".join(f"{x / 1000} {y / 1000} 0 S{number} fsb\n" for number, (x, y) in enumerate(STATIONS)))
        theirs = []
        for spacing in (100, 100 / 3):
            run(write_ours(folder, 6400, 4000, spacing), folder, 2)
            run(write_theirs(folder, 6400, 4000, spacing), folder, 2)
            theirs.append(their_table(folder, f"theirs{spacing:.0f}.csv"))
        for who, found in (("seismic", misfits(folder / "ours100/velocity.csv", folder / "ours33/velocity.csv")),
                           ("OpenSWPC", misfits(*theirs))):
            print(f"the hill, 100 m against 33 m, {who}:", ", ".join(f"{each:.1%}" for each in found), flush=True)
        race("seismic, the hill at 50 m, against OpenSWPC", write_ours(folder, 12800, 9600, 50),
             write_theirs(folder, 12800, 9600, 50), folder, threads=2, count=1, target=3)


if __name__ == "__main__":
    main()
