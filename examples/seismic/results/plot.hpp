#pragma once

#include <string>

#include "seismic/results/seismograms.hpp"

namespace seismic {

/// A row for each station and a column for each component, all to one scale. Requires at least one sample.
std::string as_svg(const Seismograms& seismograms);

}  // namespace seismic
