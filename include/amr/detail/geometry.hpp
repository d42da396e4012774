// What a point knows about the mesh around it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <amr/detail/anywhere.hpp>
#include <amr/detail/forest.hpp>

namespace amr::detail {

/// The furthest that a kernel reads along an axis, and the smallest block edge.
inline constexpr int max_reach = 4;

/// The 27 blocks around a block, itself included, are numbered with x fastest.
inline constexpr int direction_count = 27;
inline constexpr int own_direction = 13;
AMR_DETAIL_ANYWHERE constexpr int direction_number(int dx, int dy, int dz) {
  return own_direction + dx + (3 * dy) + (9 * dz);
}
AMR_DETAIL_ANYWHERE constexpr Index direction_offset(int number) {
  return {(number % 3) - 1, (number / 3 % 3) - 1, (number / 9) - 1};
}

struct Fault;

/// The uniform grid of one level.
struct LevelGrid {
  int level;
  int edge_log2;  ///< of the cells along a block's edge
  Index cells;
  std::array<bool, 3> periodic;
  std::array<double, 3> lower;
  std::array<double, 3> spacing;
  const ForestView* forest;
  Fault* fault;  ///< where a guard reports
};

/// Whether a block of another level holds a cell within `n` of `index`, found from the forest.
AMR_DETAIL_ANYWHERE constexpr bool search_interface(const LevelGrid& grid, const Index& index, int n) {
  const ForestView& forest = *grid.forest;
  const int depth = std::max(grid.level - forest.last_root_level, 0);
  const int edge_log2 = std::countr_zero(static_cast<unsigned>(grid.cells[0] / forest.roots[0])) - depth;
  const auto count = [&](int axis) { return std::max(grid.cells[axis] >> edge_log2, 1); };
  const auto first = [&](int axis) {
    return std::max((index[axis] - n) >> edge_log2, grid.periodic[axis] ? -(1 << 30) : 0);
  };
  const auto last = [&](int axis) {
    return std::min((index[axis] + n) >> edge_log2, grid.periodic[axis] ? 1 << 30 : count(axis) - 1);
  };
  const auto wrap = [&](int block, int axis) {
    return block >= 0 && block < count(axis) ? block : ((block % count(axis)) + count(axis)) % count(axis);
  };
  for (int z = first(2); z <= last(2); ++z)
    for (int y = first(1); y <= last(1); ++y)
      for (int x = first(0); x <= last(0); ++x)
        if (forest.find({depth, {wrap(x, 0), wrap(y, 1), wrap(z, 2)}}).level != grid.level) return true;
  return false;
}

/// The directions that lie within `n` of the cell `local` of a block, as far as `axis` decides.
AMR_DETAIL_ANYWHERE constexpr std::uint32_t directions_within(int axis, int local, int edge, int n) {
  const std::uint32_t below = axis == 0 ? 0111111111 : axis == 1 ? 0007007007 : 0000000777;
  const int step = axis == 0 ? 1 : axis == 1 ? 3 : 9;
  return (local < n ? below : 0) | (below << step) | (local + n >= edge ? below << (2 * step) : 0);
}

/// A point of a level. Generated code fills it from constants and loop counters.
struct Place {
  const LevelGrid* grid;
  Index index;
  /// The directions in which the block has a neighbour of another level. It holds only while `in_own_block`.
  std::uint32_t interfaces = 0;
  bool in_own_block = false;
};

}  // namespace amr::detail
