// A layer whose material varies.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <amr/app/run_file.hpp>

#include "seismic/earth/earth.hpp"
#include "seismic/earth/geography.hpp"

namespace seismic {

/// Fills the earth's volume, for the layer of that number, from the NetCDF file that the key `volume` of `table` names.
/// Requires the ground, and the tops of all layers.
void read_volume(const amr::app::RunFile& file, const std::string& table, std::size_t layer, const Grid& grid,
                 const std::optional<Geography>& geography, Earth& earth);

/// The same from materials at some depths, which do not fall.
void set_gradient(const std::vector<std::pair<double, Material>>& profile, std::size_t layer, const Grid& grid,
                  Earth& earth);

}  // namespace seismic
