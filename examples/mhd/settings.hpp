// The problem and the mesh that a run file asks for.
#pragma once

#include <array>
#include <optional>

#include <amr/app.hpp>

#include "mhd/variables.hpp"

namespace mhd {

struct Settings {
  Problem problem;
  double gamma;
  amr::app::MeshSettings grid;
  /// The ends x0, x1, y0 and y1 of a box that has the finest level. With it, the mesh never changes.
  std::optional<std::array<double, 4>> refined_box{};
};

Settings read_settings(const amr::app::RunFile& file);

}  // namespace mhd
