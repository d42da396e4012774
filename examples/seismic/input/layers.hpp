#pragma once

#include <optional>

#include <amr/app/run_file.hpp>

#include "seismic/earth/earth.hpp"
#include "seismic/earth/geography.hpp"

namespace seismic {

/// The ground, the sea, the layers and the basin. The grid grows to hold the ground.
Earth read_earth(const amr::app::RunFile& file, Grid& grid, const std::optional<Geography>& geography);

}  // namespace seismic
