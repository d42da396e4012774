// Files hold block after block along the curve, so each rank's values are one stretch, whatever the number of ranks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halo/plans.hpp"

namespace amr::detail {

/// The closed boxes of some blocks, and this rank's stretch of them.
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
