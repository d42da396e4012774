// What a dendrite's run file says. Lengths are in W0 and times in tau0.
#pragma once

#include <array>

#include "dendrite/model.hpp"
#include "support/mesh_settings.hpp"
#include "support/run_file.hpp"
#include "support/schedule.hpp"

namespace dendrite {

struct Settings {
  Model model;
  double undercooling;
  double seed_radius;
  std::array<double, 2> seed_position;  ///< as shares of the box
  double spacing;                       ///< at the finest level
  support::MeshSettings grid;
  support::Schedule schedule;
};

Settings read_settings(const support::RunFile& file);

/// V d0 / D for the speed V, with the capillary length d0.
double scaled_speed(double speed, const Model& model);

}  // namespace dendrite
