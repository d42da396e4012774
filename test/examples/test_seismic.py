"""The example seismic, against OpenSWPC, a closed form, and larger or finer runs of its own."""

import csv
import math
import re
import struct
import subprocess
import tomllib
import unittest
from pathlib import Path
from xml.etree import ElementTree

import double_couple
from png_file import read_plot
from programs import SMALL_PICTURES, SOURCES, TINY_QUAKE, ProgramTest, sets

CASES = Path(__file__).resolve().parent / "openswpc"
QUIET = SMALL_PICTURES + sets("output.pictures=1")


def read_table(path):
    with open(path, newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    return header, [[float(number) for number in row] for row in rows]


def misfit(rows, reference):
    flat, expected = ([number for row in each for number in row] for each in (rows, reference))
    return math.dist(flat, expected) / math.hypot(*expected)


def station(rows, number):
    return [row[1 + 3 * number:4 + 3 * number] for row in rows]


class Seismic(ProgramTest):
    def traces(self, *arguments):
        self.succeed("seismic", *arguments, *QUIET)
        return read_table(self.folder / "output/seismic/velocity.csv")[1]

    def assert_match(self, rows, reference, limit):
        for number in range(len(reference[0]) // 3):
            found = misfit(station(rows, number), station(reference, number))
            print(f"station {number + 1}: {found:.2%}")
            self.assertLess(found, limit)

    def assert_closed_form(self, rows, run, stations, history=double_couple.moment_rate):
        """Until the P wave is back from the surface."""
        (source,), (rock,) = run["source"], run["layer"]
        x, y, z = source["position"]
        for number, position in enumerate(each["position"] for each in run["station"][:stations]):
            end = source["start"] + math.dist(position, (x, y, -z)) / rock["vp"]
            early = [row for row in rows if row[0] < end]
            exact = [double_couple.velocity(source, rock, position, row[0], history) for row in early]
            found = misfit(station(early, number), exact)
            print(f"station {number + 1}, closed form: {found:.2%}")
            self.assertLess(found, 0.02)


class References(Seismic):
    def case(self, name, limit):
        rows = self.traces(str(CASES / name / "run.toml"))
        header, reference = read_table(CASES / name / "velocity.csv")
        self.assertEqual(read_table(self.folder / "output/seismic/velocity.csv")[0], header)
        self.assertEqual([round(row[0], 9) for row in rows], [row[0] for row in reference])
        self.assert_match(rows, reference, limit)
        return rows

    def test_elastic(self):
        rows = self.case("elastic", 0.03)
        self.assert_closed_form(rows, tomllib.loads((CASES / "elastic/run.toml").read_text()), 3)

    def test_layered(self):
        self.case("layered", 0.04)

    def between_cells(self, time_function):
        """In double, and in a box that is no whole number of blocks."""
        run = {
            "layer": [{"top": 0, "vp": 5200, "vs": 3000, "density": 2600, "qp": 1e6, "qs": 1e6}],
            "source": [{"position": [1730, 1810, 4020], "moment": 1e15, "strike": 200, "dip": 25, "rake": 130,
                        "time_function": time_function, "start": 0.3, "duration": 1.0}],
            "station": [{"name": "A", "position": [2890, 2460, 4480]}],
        }
        (self.folder / "run.toml").write_text("".join(
            f"[[{key}]]\n" + "".join(f"{member} = {value!r}\n" for member, value in tables[0].items())
            for key, tables in run.items()))
        flags = sets("grid.cells=[43, 41, 62]", "absorber.cells=13", "time.step=0.008", "time.steps=230",
                     "time.record_every=1", "scheme.precision=double")
        return self.traces("run.toml", *flags), run

    def test_gaussian(self):
        self.assert_closed_form(*self.between_cells("gaussian"), 1)

    def test_triangle(self):
        """Its velocity has jumps, which no grid holds, so the displacement is compared."""
        rows, run = self.between_cells("triangle")
        moved = [[0, 0, 0, 0]]
        for before, row in zip(rows, rows[1:]):
            moved.append([row[0], *(moved[-1][at] + 0.004 * (before[at] + row[at]) for at in (1, 2, 3))])
        self.assert_closed_form(moved, run, 1, double_couple.triangle_moment)


class OwnRuns(Seismic):
    def test_interface_within_a_cell(self):
        def with_top(depth):
            return self.traces(*sets("grid.cells=[48, 48, 48]", "basin=[]", "time.steps=500", f"layer.2.top={depth}",
                                     "source.1.position=[2000, 2000, 2000]",
                                     *(f"station.{n}.position=[3000, 2800, 0]" for n in range(1, 5))))

        above, between, below = (station(with_top(depth), 2) for depth in (1000, 1040, 1100))
        self.assertAlmostEqual(misfit(between, above) / misfit(below, above), 0.4, delta=0.1)

    def test_blocks_ahead_of_the_waves_are_at_rest(self):
        """Any noise makes every block run from the start."""
        flags = [str(CASES / "layered/run.toml"), *sets("time.steps=160", "source.1.duration=0.2", "mesh.levels=1")]
        self.assert_match(self.traces(*flags), self.traces(*flags, *sets("start.noise=1e-30")), 1e-5)

    def test_refined_basin_matches_the_uniform_fine_grid(self):
        places = {"source.1": (1850, 1950, 2050), "station.1": (1950, 4950, 0), "station.2": (3650, 3750, 0),
                  "station.3": (4050, 4050, 0), "station.4": (4050, 4050, 850)}
        small = sets("grid.cells=[80, 80, 48]", "basin.1.centre=[4000, 4000]", "basin.1.radii=[590, 590, 400]",
                     "time.steps=700", *(f"{key}.position={list(at)}" for key, at in places.items()))
        uniform = self.traces(*small, *sets("mesh.adaptive=false"))
        self.assert_match(self.traces(*small), uniform, 0.05)
        longer = sets("time.subcycle=true", "time.step=0.005", "time.steps=560", "time.record_every=4")
        self.assert_match(self.traces(*small, *longer), uniform, 0.05)

    def test_noise_grows_at_level_jumps_only_without_the_filter(self):
        def growth(*assignments):
            self.succeed("seismic", str(SOURCES / "seismic/noise.toml"), *QUIET, *sets("time.steps=3000", *assignments))
            totals = [row[-1] for row in read_table(self.folder / "output/seismic/history.csv")[1]]
            return totals[-1] / totals[len(totals) // 2]

        self.assertLess(growth(), 1)
        self.assertLess(growth("time.subcycle=true", "time.step=auto", "time.steps=1500"), 1)
        self.assertGreater(growth("scheme.filter=0"), 2)


class Files(Seismic):
    def test_sac_has_nanometres_with_z_up(self):
        rows = self.traces(*TINY_QUAKE)
        for axis, (name, scale) in enumerate((("Vx", 1e9), ("Vy", 1e9), ("Vz", -1e9))):
            path = self.folder / f"output/seismic/EDGE.{name}.sac"
            for ours, theirs in zip(struct.unpack(f"{len(rows)}f", path.read_bytes()[632:]), station(rows, 1)):
                self.assertAlmostEqual(ours, scale * theirs[axis], delta=1e-6 * abs(ours))
            said = subprocess.run(["sac2mseed", "-v", "-o", self.folder / "out.mseed", path],
                                  capture_output=True, text=True, check=True)
            count, rate = re.search(r"(\d+) samps @ (\S+) Hz", said.stderr).groups()
            self.assertEqual(int(count), len(rows))
            self.assertAlmostEqual(float(rate) * rows[1][0], 1, delta=1e-5)
            self.assertIn(f"S: 'EDGE', L: '', C: 'V{'NEZ'[axis]}'", said.stderr)

    def test_map_has_north_upwards(self):
        south_east = sets("basin=[]", "source.1.position=[2800, 8400, 800]", "time.steps=20", "output.pixels=128")
        self.succeed("seismic", *TINY_QUAKE, *south_east)
        pixels = read_plot(self.folder / "output/seismic/peak_velocity.png")
        points = [(y, x) for y in range(128) for x in range(128)]
        epicentre = (12, 68)  # from the box's corner, (1600, 1600)
        # The labels are almost grey, and the marks are yellow.
        bluest = max(points, key=lambda at: pixels[at[0]][at[1]][2] - pixels[at[0]][at[1]][0])
        self.assertLess(math.dist(bluest, epicentre), 20)
        self.assertEqual(pixels[12][68], (255, 221, 0))

    def test_names_stay_text(self):
        name = '../東京 <a>, "b"'
        self.succeed("seismic", *TINY_QUAKE, *QUIET, *sets(f"station.1.name='{name}'"))
        folder = self.folder / "output/seismic"
        self.assertEqual(read_table(folder / "velocity.csv")[0][1], name + "_vx")
        self.assertTrue((folder / '%2E.%2F東京 <a>, "b".Vz.sac').exists())
        plot = ElementTree.parse(folder / "seismograms.svg")
        self.assertIn(name, [text.text for text in plot.findall("{*}text")])
        self.assertEqual(len(plot.findall("{*}polyline")), 12)


class BadInput(Seismic):
    def assert_refused(self, message, *arguments):
        result = self.launch("seismic", *arguments)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn(message, result.stderr)
        self.assertFalse((self.folder / "output").exists())

    def test_values_are_refused_by_name(self):
        refusals = {
            "time.step=0.0095": "'time.step' = 0.0095 is unstable on this mesh; use at most 0.00948",
            "source.1.position=[5000, 13000, 900]": "source 1 lies outside the domain",
            "source.1.position=[5000, 5000, 4900]": "source 1 lies inside the absorbing layer",
            "station.2.position=[1500, 5000, 0]": "station 'S2' lies inside the absorbing layer",
            "station.2.position=[5000, 5000, -1]": "station 'S2' lies outside the domain",
            "station.2.name=S1": "two stations have the name 'S1'",
            "layer.2.top=0": "the layers are out of order: 'layer.2.top'",
            "layer.1.top=10": "'layer.1.top' must be 0",
            "layer.1.vs=2900": "'layer.1.vp' = 3000 is not physical",
            "layer.2.vp=-5200": "'layer.2.vp' must be",
            "layer.2.density=2.6": "'layer.2.density' must be",
            "layer.1.qs=nan": "'layer.1.qs' must be",
            "layer.1.qp=1": "'layer.1.qp' = 1 and 'layer.1.qs' = 25 are not physical",
            "attenuation.band=[3, 0.2]": "'attenuation.band' must rise",
            "layer.1.vs=1.6": "'layer.1.vs' must be",
            "absorber.cells=64": "leaves nothing",
            "source.1.duration=0.01": "at least 4 steps",
            "source=[]": "nothing would move",
            "layer.4.top=5": "there is no 'layer.4'",
            "layer.3.top=5000": "layer 3 lacks the key 'vp'",
            "layer.1.rho=5": "unknown key 'layer.1.rho'",
        }
        for assignment, message in refusals.items():
            with self.subTest(assignment):
                self.assert_refused(message, str(CASES / "layered/run.toml"), *sets(assignment))
        self.assert_refused("the box cannot grow", *sets("absorber.cells=0", "grid.cells=[128, 130, 64]"))
        self.assert_refused("the basin's edge lies inside the absorbing layer", *sets("basin.1.centre=[3000, 6000]"))

    def test_lists_in_a_run_file(self):
        whole = (CASES / "layered/run.toml").read_text()
        refusals = {
            whole.replace("qs = 100.0\n", ""): "run.toml:28: layer 2 lacks the key 'qs'",
            whole + "[[station]]\n": "station 5 lacks the key 'name'",
            whole.replace("[[source]]", "[source]"): "'source' is a list",
            whole.replace("[[source]]", "[[Sources]]"): "did you mean 'source'?",
            whole[whole.index("[[source]]"):]: "there is no [[layer]]",
        }
        for text, message in refusals.items():
            with self.subTest(message):
                (self.folder / "run.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
                self.assert_refused(message, "run.toml")

    def test_short_waves_draw_a_warning(self):
        def log(duration):
            result = self.launch("seismic", str(CASES / "layered/run.toml"), "--overwrite", *QUIET,
                                 *sets("time.steps=1", "mesh.levels=1", f"source.1.duration={duration}"))
            self.assertEqual(result.returncode, 0)
            return result.stderr

        self.assertRegex(log(0.7), "warning: .* 5.6 points per wavelength.* trustworthy frequency is 2.67 Hz")
        self.assertRegex(log(0.76), r"^seismic: warning: a source starts at 0.1 s, after the run has ended\n100%")


if __name__ == "__main__":
    unittest.main()
