// The problem and the mesh that a run file asks for.
#pragma once

#include <amr/app.hpp>

#include "blast/gas.hpp"

namespace blast {

struct Settings {
  int dimensions;
  double gamma;
  Start start;
  double energy;  ///< added to the ball as heat, over however many cells it covers
  amr::app::MeshSettings grid;
  bool periodic = false;
};

Settings read_settings(const amr::app::RunFile& file);

}  // namespace blast
