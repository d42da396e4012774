#pragma once

#include <span>
#include <string>

#include "seismic/settings.hpp"

namespace seismic {

/// The bytes of a binary SAC file of version 6. It takes m/s with z down, and holds nm/s with z up.
std::string as_sac(const Station& station, int axis, double interval, std::span<const double> velocity);

}  // namespace seismic
