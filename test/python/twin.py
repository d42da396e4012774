"""The same as twin.cpp."""

import sys

import amrcc
from fixtures import physics

mesh = amrcc.Mesh(blocks=(8, 8), block_cells=4, levels=3, periodic=(True, False))
u, next, wet, p = (amrcc.Field(mesh, name) for name in ("u", "next", "wet", "p"))
drops = amrcc.Particles(mesh, "drops", physics.Drop)
drops.set_boundary(1, amrcc.Side.lower, amrcc.reflecting("velocity"))
drops.set_boundary(1, amrcc.Side.upper, amrcc.absorbing())
p.set_boundary(1, "lower", amrcc.dirichlet(0.5))
clock = {"step": 0, "time": 0.0}
state = [u, wet, p, drops, clock]


def advance(t, dt):
    physics.step(u, next, dt)
    amrcc.swap(u, next)


if sys.argv[1] != "-":
    amrcc.load_checkpoint(sys.argv[1], mesh, state)
else:
    while True:
        physics.spot(u, (0.4, 0.3))
        physics.hot(u, 0.1)
        if not mesh.regrid(coarsen=False):
            break
    physics.ramp(amrcc.neumann(p, 1, amrcc.Side.upper), [1, -2])
for step in range(clock["step"], clock["step"] + 10):
    amrcc.subcycle([u], clock["time"], 2e-4, advance, ratio=4)
    drops.add(position=(0.0625 * step, 0.125), velocity=(1, 8 if step % 2 else -4))
    physics.fall(drops, u, wet, 0.02)
    physics.hot(u, 0.1)
    mesh.regrid(buffer=step % 2)
    clock.update(step=step + 1, time=clock["time"] + 2e-4)
amrcc.Poisson().solve(p, wet)
physics.relax(p)
amrcc.save_checkpoint(sys.argv[2], mesh, state)
total = physics.total(p)
if amrcc.rank() == 0:
    print(f"{total:.17g} {amrcc.device_name(mesh.device())}")
