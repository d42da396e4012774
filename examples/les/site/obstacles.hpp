// What follows from the buildings, the terrain and the trees for the mesh and for the forces.
#pragma once

#include <array>
#include <vector>

#include "les/site/site.hpp"

namespace les {

/// What the buildings show to a wind along x. In 2D it is a width.
double frontal_area(const Plan& roofs, const Grid& grid);

/// The roots near an obstacle, and in the run file's box. In 2D their third index is 0.
std::vector<std::array<int, 3>> finest_blocks(const Site& site, const Settings& settings);

}  // namespace les
