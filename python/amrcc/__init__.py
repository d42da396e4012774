"""Stencil codes on a block-adaptive mesh, with kernels in C++ and the host in Python.

    kernels = amrcc.load("kernels.cpp")
    mesh = amrcc.Mesh(blocks=(16, 16), levels=3)
    u, next = amrcc.Field(mesh, "u"), amrcc.Field(mesh, "next")
    kernels.heat.step(u, next, 1e-5)

The names are those of the C++ library. The manual's page python.md describes what differs.
"""

import os as _os

from . import _build, _core
from ._boundaries import WallOf, dirichlet, neumann
from ._build import CompileError
from ._checkpoints import StopSignals, load_checkpoint, save_checkpoint
from ._core import Error
from ._enumerations import Centring, Device, Palette, Side, Smoother, Transfer, cell, device_name, edge, face, node
from ._field import Boundary, Field, FieldOptions, keep_divergence, swap
from ._files import CsvLog, Snapshots, on_first_rank, open_dataset, write_file
from ._functions import Function
from ._library import Namespace
from ._load import load
from ._mesh import Mesh, MeshOptions, Region
from ._netcdf import GriddedVariable, NetcdfSeries, NetcdfVariable, read
from ._particles import Particles, absorbing, reflecting
from ._ranks import CudaCounters, cuda_counters, exit_with_error, rank, ranks, with_values_of_each_rank
from ._sites import Sources, Stations
from ._slices import Mark, Slice, plane_averages, slice, write_csv, write_png
from ._solvers import Convergence, Orthomin, Poisson
from ._stepping import chain, mark_stage, subcycle
from ._structs import Struct

__version__: str = _build.TOOLCHAIN["version"][0]
__all__ = [
    "Boundary", "Centring", "CompileError", "Convergence", "CsvLog", "CudaCounters", "Device", "Error", "Field",
    "FieldOptions", "Function", "GriddedVariable", "Mark", "Mesh", "MeshOptions", "Namespace", "NetcdfSeries",
    "NetcdfVariable", "Orthomin", "Palette", "Particles", "Poisson", "Region", "Side", "Slice", "Smoother", "Snapshots",
    "Sources", "Stations", "StopSignals", "Struct", "Transfer", "WallOf", "absorbing", "cell", "chain", "cuda_counters",
    "device_name", "dirichlet", "edge", "exit_with_error", "face", "keep_divergence", "load", "load_checkpoint",
    "mark_stage", "neumann", "node", "on_first_rank", "open_dataset", "plane_averages", "rank", "ranks", "read",
    "reflecting", "save_checkpoint", "slice", "subcycle", "swap", "with_values_of_each_rank", "write_csv", "write_file",
    "write_png",
]

# A child of multiprocessing would otherwise wait for threads that only its parent has.
_os.register_at_fork(before=_core.end_threads)
