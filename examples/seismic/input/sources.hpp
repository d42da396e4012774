#pragma once

#include <optional>
#include <vector>

#include "seismic/input/places.hpp"

namespace seismic {

struct SourceList {
  std::vector<Earthquake> all;
  std::optional<Origin> briefest;  ///< of the least duration
};

/// Requires the grid, the geography and the earth.
SourceList read_sources(const amr::app::RunFile& file, const Settings& settings);

}  // namespace seismic
