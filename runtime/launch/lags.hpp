// Which calls of a chain go through the mesh together, and how far each launch lags behind the first.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "launch/bindings.hpp"

namespace amr::detail {

/// A launch, with copies of its arguments and their tables, or else a swap of two fields.
struct HeldCall {
  const KernelInfo* kernel = nullptr;
  std::vector<FieldState*> fields;
  std::vector<const void*> arguments{};
  std::vector<std::shared_ptr<void>> copies{};
};

struct LaggedCall {
  const HeldCall* call;
  /// For each of its fields, the one that holds those data now, before the group's swaps.
  std::vector<const FieldState*> holders;
  /// In cells along y and z: enough that its inputs are ready, and that what it overwrites has been read.
  Index lag{};
  /// The same in blocks. It is left for later on blocks whose depth is no more than this.
  int block_lag = 0;
};

struct CallGroup {
  std::span<const HeldCall> calls;
  std::vector<LaggedCall> launches{};
  Index greatest_lag{};
  std::size_t bytes_per_cell = 0;  ///< of all its fields
  /// Whether it leaves the blocks at the boundary for later too, as nodal fields and red-black sweeps need.
  bool avoids_boundaries = false;
};

/// As many of the first calls as lag by at most `lag_limit` cells, and at least one.
CallGroup first_group(std::span<const HeldCall> calls, int lag_limit);

}  // namespace amr::detail
