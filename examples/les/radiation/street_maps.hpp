// The maps of heat stress, as pictures and for a GIS.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <amr/app.hpp>
#include <amr/files.hpp>

#include "les/site/site.hpp"

namespace les {

inline constexpr double freezing = 273.15;
inline constexpr std::array<std::uint8_t, 3> building_colour{128, 128, 128};

std::vector<std::string> street_map_files();

/// `values` is laid out as `Surfaces::streets`.
void write_street_maps(const amr::Mesh<3>& mesh, const Site& site, const std::vector<double>& values,
                       const amr::app::Output& output);

}  // namespace les
