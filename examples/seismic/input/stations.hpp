#pragma once

#include <vector>

#include "seismic/settings.hpp"

namespace seismic {

/// Requires the grid, the geography and the earth.
std::vector<Station> read_stations(const amr::app::RunFile& file, const Settings& settings);

}  // namespace seismic
