// The growth of the resident set, from before a mesh exists to between two of its regrids.
#include <fmt/format.h>

#include "cases.hpp"
#include "dendrite/default_run_file.hpp"
#include "dendrite/simulation.hpp"
#include "peer_kernels.amr.hpp"
#include "resident.hpp"
#include "stencils.amr.hpp"

namespace bench {
namespace {

void report(const char* title, double used, double stored) {
  constexpr double target = 1.3;
  fmt::print("{:<63} {:5.2f} of the stored values ({:.1f} MiB)  target {:.2f}{}\n", title, used / stored,
             stored / 0x1p20, target, used / stored > target ? ", missed" : "");
}

}  // namespace

void memory_2d() {
  const dendrite::Settings settings = dendrite::read_settings(amr::app::RunFile(dendrite::default_run_file));
  const double before = resident_bytes();
  dendrite::Simulation simulation(settings);
  while (simulation.steps_taken() < (settings.schedule.steps / 2) ||
         settings.grid.regrids_after(simulation.steps_taken()))
    simulation.step();
  report("memory, dendrite half way, finest blocks 64^2", resident_bytes() - before,
         4.0 * sizeof(float) * static_cast<double>(simulation.mesh().leaf_cells()));
}

void memory_3d() {
  const double before = resident_bytes();
  amr::Mesh<3> mesh({.blocks = {16, 16, 16}, .block_cells = 8, .levels = 3});
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(mesh, "next");
  do {
    scramble(u);
    near_shell(mesh, 0.5);
  } while (mesh.regrid({.coarsen = false}));
  for (int step = 0; step < 4; ++step) {
    diffuse(u, next);
    swap(u, next);
  }
  report("memory, 3D 7-point on a shell, finest blocks 32^3", resident_bytes() - before,
         2.0 * sizeof(double) * static_cast<double>(mesh.leaf_cells()));
}

void memory_deep() {
  amr::Mesh<3> mesh({.blocks = {8, 8, 8}, .block_cells = 8, .levels = 8, .max_block_cells = 8});
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(mesh, "next");
  do {
    scramble(u);
    peer::is_central(mesh, 8);
  } while (mesh.regrid());
  for (int step = 0; step < 4; ++step) {
    diffuse(u, next);
    swap(u, next);
  }
  fmt::print("{:<63} {} MiB for the whole process, with {} cells  target 100 MiB\n",
             "memory, 8 levels at the centre of 64^3", peak_resident_kibibytes() / 1024, mesh.leaf_cells());
}

}  // namespace bench
