// The problem and the mesh that a run file asks for.
#pragma once

#include "blast/gas.hpp"
#include "support/mesh_settings.hpp"
#include "support/run_file.hpp"

namespace blast {

struct Settings {
  int dimensions;
  double gamma;
  Start start;
  double energy;  ///< added to the ball as heat, over however many cells it covers
  support::MeshSettings grid;
  bool periodic = false;
};

Settings read_settings(const support::RunFile& file);

}  // namespace blast
