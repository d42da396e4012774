#pragma once

#include "flat_array.hpp"

namespace bench {

inline constexpr int cube_edge = 256;
using Cube = FlatArray<double, 3, cube_edge>;

/// One step, in tiles of `rows` rows that march along z. It leaves the ghost cells alone.
void flat_diffuse(const Cube& u, const Cube& next, int rows, bool prefetch);

}  // namespace bench
