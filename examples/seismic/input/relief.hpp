// Maps of the ground and of interfaces.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "seismic/earth/earth.hpp"
#include "seismic/input/chart.hpp"

namespace seismic {

struct MapFile {
  std::filesystem::path path;
  std::string variable{};     ///< in a NetCDF file, if that has several
  bool holds_depths = false;  ///< if it does not say so itself
  bool is_in_metres = false;  ///< however small its values are
  double most_km = 0;         ///< that any of its values could be
};

/// The depth at each point of the lattice, from an ESRI ASCII grid or a NetCDF file.
std::vector<float> read_relief(const MapFile& map, const Grid& grid, const std::optional<Geography>& geography);

/// Returns where it starts.
int add_sheet(Earth& earth, const Grid& grid, const std::vector<float>& sheet);

/// Gives the earth this ground, and grows the grid upwards and downwards until it holds it.
void set_ground(Earth& earth, Grid& grid, std::vector<float> depths);

}  // namespace seismic
