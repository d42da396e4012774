"""Runs a case of ocean.py in Veros, and prints its seconds and its result. The first two steps are not timed.

The arguments are the case, the time step, and `streamfunction` or `pressure`. VEROS_BACKEND chooses the back end.
"""

import importlib
import math
import sys
import time
from typing import Any

import numpy

# Veros has no type annotations, and lives in an environment of its own.
veros: Any = importlib.import_module("veros")
IS_LOCK = sys.argv[1] == "lock"
STEP = float(sys.argv[2])
END = 61200 if IS_LOCK else 10 * 86400
CELLS = (128, 4, 20) if IS_LOCK else (128, 128, 6)
WIDTH = 500.0 if IS_LOCK else 15e3
# Its coefficient of expansion is fixed, so its temperatures are stretched to give the same densities.
STRETCH = 2e-4 / 1.67e-4


def set_parameter(self: Any, state: Any) -> None:
    with_values = dict(
        identifier="race", nx=CELLS[0], ny=CELLS[1], nz=CELLS[2], dt_mom=STEP, dt_tracer=STEP, runlen=END,
        coord_degree=False, eq_of_state_type=1, enable_conserve_energy=False, enable_superbee_advection=IS_LOCK,
        enable_hor_friction=True, A_h=100.0 if IS_LOCK else 1000.0, enable_implicit_vert_friction=True, kappaM_0=1e-4,
        kappaH_0=0.0 if IS_LOCK else 1e-5, enable_streamfunction=sys.argv[3] == "streamfunction")
    state.settings.update(with_values)


def set_grid(self: Any, state: Any) -> None:
    fields = state.variables
    fields.dxt, fields.dyt = fields.dxt * 0 + WIDTH, fields.dyt * 0 + WIDTH
    fields.dzt = fields.dzt * 0 + (20 if IS_LOCK else 3000) / CELLS[2]


def from_first_face(centres: Any) -> Any:
    """Its arrays have two ghost cells at each end."""
    return centres - centres[2] + WIDTH / 2


def set_coriolis(self: Any, state: Any) -> None:
    fields = state.variables
    if not IS_LOCK:
        fields.coriolis_t = fields.coriolis_t * 0 + 7e-5 + 2e-11 * from_first_face(fields.yt)


def set_topography(self: Any, state: Any) -> None:
    state.variables.kbot = state.variables.kbot * 0 + 1


def set_initial_conditions(self: Any, state: Any) -> None:
    fields = state.variables
    if IS_LOCK:
        temperature = numpy.where(from_first_face(fields.xt) < 32e3, 5.0, 30.0)[:, None, None]
    else:
        temperature = 4 + 16 * numpy.exp(fields.zt / 500)
        stress = -0.1 * numpy.cos(2 * math.pi * from_first_face(fields.yt) / (CELLS[1] * WIDTH))
        fields.surface_taux = fields.maskU[:, :, -1] * stress
    fields.temp = fields.temp * 0 + (fields.maskT * STRETCH * temperature)[..., None]
    fields.salt = fields.salt * 0 + (fields.maskT * 35.0)[..., None]


def do_nothing(self: Any, state: Any) -> None:
    """Veros asks for these hooks."""


def result(fields: Any) -> float:
    """The distance of the front in km, or the greatest transport in Sv."""
    if IS_LOCK:
        is_cold = numpy.asarray(fields.temp[2:-2, 2, 0, fields.tau]) < 17.5 * STRETCH
        return float((numpy.flatnonzero(is_cold).max() + 1) * WIDTH / 1e3 - 32)
    northward = numpy.asarray(fields.v[..., fields.tau]) @ numpy.asarray(fields.dzt)
    return float(abs(northward.cumsum(axis=0)).max() * WIDTH / 1e6)


def main() -> None:
    hooks = {hook.__name__: hook for hook in (set_parameter, set_grid, set_coriolis, set_topography,
                                              set_initial_conditions)}
    hooks |= dict.fromkeys(("set_forcing", "set_diagnostics", "after_timestep"), do_nothing)
    setup = type("Case", (veros.VerosSetup,), {name: veros.veros_routine(hook) for name, hook in hooks.items()})()
    setup.setup()
    steps = round(END / STEP)
    for _ in range(2):
        setup.step(setup.state)
    numpy.asarray(setup.state.variables.temp)  # JAX returns before its work is done
    start = time.perf_counter()
    for _ in range(steps - 2):
        setup.step(setup.state)
    found = result(setup.state.variables)
    print((time.perf_counter() - start) * steps / (steps - 2), found)


if __name__ == "__main__":
    main()
