// A height map on the grid, and the blocks that must be of the finest level.
#pragma once

#include <array>
#include <vector>

#include <amr/app.hpp>

#include "les/settings.hpp"

namespace les {

/// A height for each column of the finest level, x fastest, or nothing without buildings. In 2D it is a plan, with a
/// height for each cell.
using Roofs = std::vector<float>;

Roofs read_roofs(const amr::app::RunFile& file, const Grid& grid);

/// What the buildings show to a wind along x. In 2D it is a width.
double frontal_area(const Roofs& roofs, const Grid& grid);

/// Those near a building, and in the run file's box. In 2D their third index is 0.
std::vector<std::array<int, 3>> finest_blocks(const Roofs& roofs, const Settings& settings);

}  // namespace les
