// What follows from the footprints in a description.
#pragma once

#include <cstddef>
#include <vector>

#include "description.hpp"

namespace amrcc {

/// Groups the components that a function reads by their footprints.
std::vector<amr::detail::Read> component_groups(const Parameter& field);
/// The same, but empty if it reads only the point itself.
std::vector<amr::detail::Read> reads_of(const Parameter& field);

/// In bytes a point. Each component counts once, since a neighbour's value comes from the cache.
struct Traffic {
  std::size_t read = 0;
  std::size_t written = 0;
  int arrays = 0;  ///< the components that those come from
};
Traffic traffic_of(const Function& function);

}  // namespace amrcc
