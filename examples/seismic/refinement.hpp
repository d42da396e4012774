#pragma once

#include <array>
#include <set>

#include "seismic/settings.hpp"

namespace seismic {

/// The bowl and 2 cells around it.
Bowl with_margin(Bowl bowl, const Grid& grid);

/// The blocks that have the finest level, counted from the corner of the run file's interior: those within 2 cells of
/// the bowl, so that no stencil at a coarse-fine interface reads sediment, and those within 2 cells of a source that
/// would otherwise lie that near an interface, where the stencils take its moment wrongly.
std::set<std::array<int, 3>> finest_blocks(const Settings& settings);

}  // namespace seismic
