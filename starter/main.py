"""The same program with its host in Python."""

from pathlib import Path

import amrcc

front = amrcc.load(Path(__file__).with_name("kernels.cpp")).front

mesh = amrcc.Mesh(blocks=(32, 32), block_cells=4, levels=3, upper=(256, 256))
u, next = amrcc.Field(mesh, "u"), amrcc.Field(mesh, "next")
while True:
    front.ignite(u)
    front.in_front(u)
    if not mesh.regrid(coarsen=False):
        break

snapshots = amrcc.Snapshots(mesh, "output/front", overwrite=True)
for step in range(1, 2001):
    front.step(u, next, 0.05)
    amrcc.swap(u, next)
    if step % 20 == 0:
        front.in_front(u)
        mesh.regrid()
    if step % 500 == 0:
        snapshots.write(step * 0.05, [u])

area, figure = front.area(u), u.plot().figure
if amrcc.rank() == 0:
    print(f"area {area:.6f}, on {mesh.leaf_cells()} cells")
    figure.savefig("output/front.png")
