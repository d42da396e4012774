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

/// Along z, a point lies at `base + (count + share) * height`, where `share` is 0 on its lower face and 1 on its upper.
struct Layer {
  double base;
  double height;
  double count = 0;
};

inline constexpr int most_layers = 1024;
/// This many mirror images of the layers follow each end of a column. Any beyond them are as high as the last.
inline constexpr int ghost_layers = 2 * max_reach;

/// The order in which a kernel goes through the layers.
enum class March : std::uint8_t { none, upward, downward };

/// The grid of one level.
struct LevelGrid {
  int level;
  int edge_log2;  ///< of the cells along a block's edge
  Index cells;
  std::array<bool, 3> periodic;
  std::array<double, 3> lower;
  std::array<double, 3> spacing;
  const ForestView* forest;
  Fault* fault;                   ///< where a guard reports
  int layers = 0;                 ///< if not 0, every block has this many cells along z
  unsigned per_layer = 0;         ///< 2^32 - 1 over that number
  const double* faces = nullptr;  ///< of the layers, with ghost layers on both sides

  /// Divides `count` by the number of layers, and returns the remainder. A GPU has no instruction for that.
  AMR_DETAIL_ANYWHERE constexpr int take_layer(unsigned& count) const {
    const auto most = static_cast<unsigned>((std::uint64_t{count} * per_layer) >> 32U);
    const auto left = static_cast<int>(count - (most * layers));
    count = left < layers ? most : most + 1;
    return left < layers ? left : left - layers;
  }

  /// The cells of a block along one of the mesh's axes.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int edge(int axis) const {
    return axis == 2 && layers > 0 ? layers : 1 << edge_log2;
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Layer even_layer(int k) const {
    return {lower[2], spacing[2], static_cast<double>(k)};
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Layer layer(int k) const {
    if (layers == 0) return even_layer(k);
    const int listed = k < -ghost_layers ? -ghost_layers : (k < layers + ghost_layers ? k : layers + ghost_layers - 1);
    return {faces[listed], faces[listed + 1] - faces[listed], static_cast<double>(k - listed)};
  }
};

/// Whether a block of another level holds a cell within `n` of `index`, found from the forest.
AMR_DETAIL_ANYWHERE constexpr bool search_interface(const LevelGrid& grid, const Index& index, int n) {
  const ForestView& forest = *grid.forest;
  const int depth = std::max(grid.level - forest.last_root_level, 0);
  const int edge_log2 = std::countr_zero(static_cast<unsigned>(grid.cells[0] / forest.roots[0])) - depth;
  const auto shift = [&](int axis) { return axis == 2 && grid.layers > 0 ? 30 : edge_log2; };
  const auto count = [&](int axis) { return std::max(grid.cells[axis] >> shift(axis), 1); };
  const auto first = [&](int axis) {
    return std::max((index[axis] - n) >> shift(axis), grid.periodic[axis] ? -(1 << 30) : 0);
  };
  const auto last = [&](int axis) {
    return std::min((index[axis] + n) >> shift(axis), grid.periodic[axis] ? 1 << 30 : count(axis) - 1);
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

/// How far the layers reach that the CPU looks up ahead of a plane.
inline constexpr int near_layers = 2;

/// A point of a level. Generated code fills it from constants and loop counters.
struct Place {
  const LevelGrid* grid;
  Index index;
  /// The directions in which the block has a neighbour of another level. It holds only while `in_own_block`.
  std::uint32_t interfaces = 0;
  bool in_own_block = false;
  bool may_have_layers = true;
  /// Unless null, the layers around a point that lies `rise` below this one. A look-up in the loop over points would
  /// keep that from vectorising wherever a branch skips it.
  const Layer* near = nullptr;
  int rise = 0;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Layer layer() const {
    if (near != nullptr && rise >= -near_layers && rise <= near_layers) return near[rise];
    return may_have_layers ? grid->layer(index[2]) : grid->even_layer(index[2]);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Place moved(int dx, int dy, int dz) const {
    return {grid, {index[0] + dx, index[1] + dy, index[2] + dz}, 0, false, may_have_layers, near, rise + dz};
  }
};

}  // namespace amr::detail
