#pragma once

#include <cstdint>
#include <span>

#include "field/wave.hpp"

namespace amr::detail {

/// What each launch of a wave computes at a time, besides all of x.
struct Bands {
  int rows;
  int planes;
};

/// Runs each launch of the wave on those of `level`'s blocks that lie deeper than its `block_lag`, and marks no field
/// as changed. Returns false, having done nothing, if the level is too small for the wave.
bool sweep_level(const Wave& wave, MeshState& mesh, const CellWork& level, std::span<const std::uint8_t> depths,
                 Bands bands);

}  // namespace amr::detail
