#pragma once

#include <span>
#include <string>
#include <vector>

#include "seismic/settings.hpp"

namespace seismic {

/// At most 8 ASCII letters of each name. Where two would be the same, the later ends in a tilde and a number.
std::vector<std::string> sac_names(std::span<const Station> stations);

/// The bytes of a binary SAC file of version 6. It takes m/s with z down, and holds nm/s with z up.
std::string as_sac(const Station& station, const std::string& name, int axis, double interval,
                   std::span<const double> velocity);

}  // namespace seismic
