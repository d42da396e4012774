// Files hold the blocks in the order of the space-filling curve, so each rank's values are contiguous, whatever the
// number of ranks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halo/plans.hpp"

namespace amr::detail {

/// The index boxes of some blocks, with their upper nodes or faces, and this rank's contiguous range of them.
struct Listing {
  /// A listed block may also be a node that finer blocks cover.
  Listing(const Layout& layout, std::span<const Leaf> order, Axes nodal, int components);

  std::int64_t blocks = 0;
  std::int64_t points = 0;
  std::int64_t first_block = 0;
  std::int64_t first_point = 0;
  std::int64_t own_points = 0;
  std::vector<Excerpt> excerpts;  ///< into an array of the own points
};

}  // namespace amr::detail
