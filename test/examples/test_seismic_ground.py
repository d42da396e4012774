"""The example seismic under slopes and seas, against closed forms and rotated runs."""

import math
import unittest

import numpy as np
from programs import SMALL_PICTURES, SOURCES, ProgramTest, sets
from quakes import PULSE, ROCK, hill, misfits, rough, slope, stations, traces_in, write_map, write_run

SOFT = {**ROCK, "vp": 2500, "vs": 1200, "density": 2000}
EXPLOSION = [1e12, 1e12, 1e12, 0, 0, 0]
CLOSED = {"absorber": {"cells": 0}}


class Quake(ProgramTest):
    def traces(self, run, *assignments):
        self.summary = self.succeed("seismic", run, *SMALL_PICTURES, *sets("output.pictures=1", *assignments))
        return traces_in(self.folder / "output/seismic")

    def run_file(self, **tables):
        return write_run(self.folder / "run.toml", **tables)

    def totals(self, run, *assignments):
        self.succeed("seismic", run, *SMALL_PICTURES, *sets("output.pictures=1", *assignments))
        return np.loadtxt(self.folder / "output/seismic/history.csv", delimiter=",", skiprows=1)[:, -1]

    def assert_close(self, traces, reference, limit):
        found = misfits(traces, reference)
        print(np.round(100 * found, 3), "%")
        self.assertLess(max(found), limit)
        return found


class Slopes(Quake):
    def turned(self, dip, **options):
        run, axes = slope(self.folder, dip, **options)
        return self.traces(run) @ axes

    def test_half_space_converges_to_the_rotated_level_one(self):
        reference = self.turned(None, spacing=50)
        coarse = misfits(self.turned(35), reference)
        np.testing.assert_array_less(self.assert_close(self.turned(35, levels=2), reference, 0.1), coarse)
        coarse = self.assert_close(self.turned(10), reference, 0.1)
        np.testing.assert_array_less(self.assert_close(self.turned(10, levels=2), reference, 0.1), coarse)

    def test_water_slips_along_a_sloping_floor(self):
        """The sea's surface is too far away to echo. Without its water, the floor moves quite differently."""
        def floor(dip, **sea):
            return self.turned(dip, depth=3013, layer=[{**SOFT, "vp": 4000, "vs": 2200}], seconds=2, **sea)

        level = floor(0, sea={})
        self.assert_close(floor(25, sea={}), level, 0.05)
        self.assertGreater(min(misfits(floor(0), level)), 0.1)

    def test_force_and_station_are_reciprocal(self):
        """Between a hillside and a place in the sea, and in level ground between its surface and a depth."""
        coast = {"sea": {}, "ground": {"map": write_map(
            self.folder / "hill.asc", lambda x, y: hill(x, y, (1000, 1100)) - 330, 3200, 3200)}}
        for one, other, tables in (([1230, 1320], [2410, 2130, 140], coast), ([1230, 1320, 0], [2410, 2130, 640], {})):
            def green(source, axis, station):
                return self.traces(self.run_file(
                    grid={"cells": [32, 32, 32]}, mesh={"levels": 1}, time={"step": 0.008, "steps": 200}, **CLOSED,
                    source=[{"position": source, "force": [1e9 * (each == axis) for each in range(3)], **PULSE}],
                    station=stations([station]), **tables))

            self.assert_close(green(one, 0, other)[:, :, 2:], green(other, 2, one)[:, :, :1], 1e-4)

    def test_force_gives_the_displacement_of_stokes(self):
        """Along its own line, where it is the near field's integral and the P wave (Aki and Richards, 4.23)."""
        self.traces(self.run_file(
            grid={"cells": [64, 64, 80]}, time={"step": 0.008, "steps": 160, "record_every": 2},
            seismograms={"displacement": True, "acceleration": True}, station=stations([(4450, 3250, 4050)]),
            source=[{"position": [2450, 3250, 4050], "force": [1e10, 0, 0], **PULSE}]))
        moved, speed, acceleration = (traces_in(self.folder / "output/seismic", name)
                                      for name in ("displacement", "velocity", "acceleration"))

        def exact(times):
            def force(t):
                return 1e10 * np.sin(np.pi * np.clip(t / 0.7, 0, 1)) ** 3

            lags = np.linspace(2000 / 5200, 2000 / 3000, 2001)
            near = np.mean(lags * force(times[:, None] - lags), 1) * (lags[-1] - lags[0])
            return (2 * near / 2000 ** 3 + force(times - lags[0]) / (5200 ** 2 * 2000))[:, None, None] * [1, 0, 0] / (
                4 * np.pi * 2600)

        times = 0.016 * np.arange(80)
        before, now, after = (exact(times + lag) for lag in (-0.002, 0, 0.002))
        self.assert_close(moved, now, 0.01)
        self.assert_close(speed, (after - before) / 0.004, 0.02)
        self.assert_close(acceleration, (after - 2 * now + before) / 0.002 ** 2, 0.05)


class Sea(Quake):
    def plane_wave(self, floor, source, station, seconds, rock_cells):
        return self.traces(self.run_file(
            grid={"cells": [4, 4, rock_cells], "spacing": 50}, mesh={"levels": 1, "block_cells": 4}, **CLOSED, sea={},
            time={"step": 0.004, "steps": round(seconds / 0.004), "record_every": 1}, ground={"elevation": -floor},
            source=[{"position": [25 + 50 * i, 25 + 50 * j, source], "tensor": EXPLOSION, **PULSE}
                    for i in range(4) for j in range(4)],
            station=stations([(100, 100, station)])))[:, 0, 2]

    def test_floor_reflects_by_the_impedances(self):
        for floor in (6000, 6017):
            speed = self.plane_wave(floor, 3025, 5000, 3.5, 200)
            direct, echo = speed[:575], speed[575:]
            self.assertAlmostEqual(np.linalg.norm(echo) / np.linalg.norm(direct) / 0.8003, 1, delta=0.005)
            self.assertLess(echo[np.argmax(np.abs(echo))], 0)
            # A sheet of explosions moves the water at half its moment rate for each area, over its modulus.
            self.assertAlmostEqual(max(direct) / (1e12 * 3 * math.pi / 2.8 / 50 ** 2 / (2 * 2.25e9)), 1, delta=0.02)

    def test_layer_resonates_at_a_quarter_wavelength(self):
        for depth in (1000, 380):
            seconds = 0.03 * depth
            speed = self.plane_wave(depth, depth + 225, 0, seconds, 4 * math.ceil(seconds * 13 + 8))
            frequencies = np.fft.rfftfreq(1 << 19, 0.004)
            pulse = np.fft.rfft(np.sin(np.pi * np.arange(175) / 175) ** 3, 1 << 19)
            low = frequencies < 1500 / (2 * depth)
            peak = frequencies[np.argmax(np.abs(np.fft.rfft(speed, 1 << 19)[low] / pulse[low]))]
            self.assertAlmostEqual(peak * 4 * depth / 1500, 1, delta=0.01)

    def test_scholte_wave_has_its_speed(self):
        """Slow forces along one wavelength leave a standing wave, which is the slowest that the floor has."""
        for floor, levels in ((2400, 1), (2437, 2)):
            speed = self.traces(self.run_file(
                grid={"cells": [24, 4, 64]}, mesh={"levels": levels, "block_cells": 4}, **CLOSED, sea={}, layer=[SOFT],
                time={"step": 0.008, "steps": 2500, "record_every": 1}, ground={"elevation": -floor},
                source=[{"position": [50 * i, 50 * j], "force": [0, 0, 1e9 * math.cos(math.pi * i / 24)],
                         **PULSE, "duration": 4.8} for i in range(48) for j in range(8)],
                station=stations([(0, 200)])))[600:, 0, 2]
            spectrum = np.abs(np.fft.rfft(speed * np.hanning(len(speed)), 1 << 19))
            found = 2400 * np.fft.rfftfreq(1 << 19, 0.008)[np.argmax(spectrum)]
            print(found)
            self.assertAlmostEqual(found / 1009.0, 1, delta=0.02)


class Stability(Quake):
    def test_noise_does_not_grow_over_rough_ground_and_sea(self):
        """On one level nothing damps it, so its energy stays."""
        coast = sets(f"ground.map={write_map(self.folder / 'rough.asc', rough, 2400, 2400)}", "sea.enabled=true",
                     "grid.cells=[16, 16, 24]", "basin=[]", "time.step=auto", "time.steps=3000")[1::2]
        noise = str(SOURCES / "seismic/noise.toml")
        for rock in ([], ["layer.1.vp=1550", "layer.1.vs=200", "layer.1.density=1200"]):
            totals = self.totals(noise, *coast, *rock, "mesh.levels=1")
            self.assertAlmostEqual(np.mean(totals[-20:]) / np.mean(totals[10:30]), 1, delta=0.1)
        totals = self.totals(noise, *coast)
        self.assertLess(np.mean(totals[-10:]), np.mean(totals[20:30]))

    def test_absorber_takes_the_waves_of_ridges(self):
        totals = self.totals(self.run_file(
            grid={"cells": [48, 48, 24]}, mesh={"levels": 1}, time={"step": "auto", "steps": 2000}, sea={},
            ground={"map": write_map(self.folder / "rough.asc", rough, 4800, 4800)},
            source=[{"position": [2400, 2400], "depth": 300, "tensor": [1e15, 0, -1e15, 1e15, 5e14, 0], **PULSE,
                     "duration": 1.3}]))
        self.assertLess(totals[-1], min(1e-4 * max(totals), totals[len(totals) // 2]))


class Refinement(Quake):
    def test_soft_layer_is_refined_and_keeps_the_times_of_its_rows(self):
        run = self.run_file(
            grid={"cells": [32, 32, 40]}, mesh={"block_cells": 8}, **CLOSED, time={"step": 0.008, "steps": 300},
            layer=[{**SOFT, "vp": 1600, "vs": 600}, {**ROCK, "top": 330}],
            source=[{"position": [1000, 1200, 800], "tensor": [0, 0, 0, 1e14, 2e14, 0], **PULSE, "duration": 1.2}],
            station=stations([(2000, 1800, 0), (1100, 2300, 200)]))
        fine = self.traces(run, "mesh.adaptive=false")
        cells = self.summary["cells"]
        refined = self.assert_close(self.traces(run), fine, 0.03)
        self.assertLess(self.summary["cells"], 0.6 * cells)
        np.testing.assert_array_less(3 * refined, misfits(self.traces(run, "mesh.levels=1"), fine))


if __name__ == "__main__":
    unittest.main()
