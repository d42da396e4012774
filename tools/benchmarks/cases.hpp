#pragma once

#include <amr/field_options.hpp>

namespace bench {

void diffusion();
void wide_diffusion();
void uniform_dendrite();
void growing_dendrite();
void launch_time();
void serial_share();
void one_pass();
void snapshots();
void planning();
void poisson();
void columns();
void particles();

/// Each needs a fresh process.
void memory_2d();
void memory_3d();
void memory_deep();
void les_kernels();
/// Prints its cells, its memory, and the seconds of a step, a regrid, a snapshot, a save and a load.
void sized_run(int cubes, int block_cells, bool splits);
/// Each rank prints the cells that all have updated, its seconds, its peak memory in KiB, and a probe.
void drifting_shells(int cubes);

/// Our side of the races with AMReX. Each needs a fresh process too.
namespace peer {

struct Size {
  int cells;        ///< along each axis, at the finest level
  int warm_up = 0;  ///< steps, regrids or solves that come before those that are timed
};

void uniform(int edge);
void shell(Size size);
void regrid(Size size);
void nested();
void subcycled(amr::Transfer transfer);
/// With 16 roots along each axis, which split once into blocks of that edge.
void forest_regrid(int edge);
void poisson(Size size, int edge);
void particles(int edge);
/// Races the shell and the nested levels against our own uniform mesh of the same blocks.
void per_cell();
/// Races the nested levels with a step each against one step for all.
void subcycling();

}  // namespace peer

}  // namespace bench
