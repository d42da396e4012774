// Which launches of a chain go through the mesh together, and how far each lags behind the first.
#pragma once

#include <span>
#include <vector>

#include "launch/chain.hpp"

namespace amr::detail {

struct WaveLaunch {
  const HeldCall* call;
  /// For each of its fields, the one that holds those data now, before the wave's swaps.
  std::vector<const FieldState*> holders;
  /// In cells along y and z: enough that its inputs are ready, and that what it overwrites has been read.
  Index lag{};
  /// The same in blocks. It is left for later on blocks whose depth is no more than this.
  int block_lag = 0;
};

struct Wave {
  std::span<const HeldCall> calls;
  std::vector<WaveLaunch> launches{};
  Index greatest_lag{};
  std::size_t bytes_per_cell = 0;  ///< of all its fields
  /// Whether it leaves the blocks beside walls for later too, as rims and sweeps need.
  bool avoids_walls = false;
};

/// As many of the first calls as lag by at most `lag_limit` cells, and at least one.
Wave first_wave(std::span<const HeldCall> calls, int lag_limit);

}  // namespace amr::detail
