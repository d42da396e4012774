#include "dendrite/simulation.hpp"

#include <algorithm>
#include <array>

#include "kernels.amr.hpp"
#include "support/time_step.hpp"

namespace dendrite {

Simulation::Simulation(const Settings& settings)
    : settings_(settings), mesh_(settings.grid.box<2>(settings.grid.cells * settings.spacing)) {
  const int blocks = settings.grid.blocks();
  std::array<double, 2> centre{};
  amr::Mesh<2>::Block seed_block{};
  for (int axis = 0; axis < 2; ++axis) {
    centre[axis] = settings.seed_position[axis] * mesh_.options().upper[axis];
    seed_block[axis] = std::min(static_cast<int>(settings.seed_position[axis] * blocks), blocks - 1);
  }
  do {
    plant(phi_, u_, centre, settings.seed_radius, settings.undercooling);
    curved(phi_, u_, static_cast<float>(settings.grid.tolerance));
    mesh_.refine(seed_block);  // a small seed could hide between coarse cells
  } while (mesh_.regrid({.coarsen = false}));
}

void Simulation::step() {
  support::time_step(mesh_, [&] {
    grow(phi_, u_, next_phi_, next_u_, settings_.model, static_cast<std::uint32_t>(steps_taken_));
    swap(phi_, next_phi_);
    swap(u_, next_u_);
  });
  if (settings_.grid.regrids_after(++steps_taken_)) {
    curved(phi_, u_, static_cast<float>(settings_.grid.tolerance));
    mesh_.regrid();
  }
}

double Simulation::tip() const { return highest_solid(phi_); }

double Simulation::heat() const { return total_heat(phi_, u_); }

}  // namespace dendrite
