#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "mesh/box.hpp"

namespace amr::detail {

/// The grid of blocks, which no regrid changes.
struct Domain {
  int dimensions = 0;
  Index blocks{1, 1, 1};
  int block_cells_log2 = 0;
  int levels = 1;
  std::array<double, 3> lower{};
  std::array<double, 3> upper{1, 1, 1};
  std::array<bool, 3> periodic{};

  [[nodiscard]] int block_count() const { return blocks[0] * blocks[1] * blocks[2]; }
  [[nodiscard]] int edge_log2(int axis, int level) const { return axis < dimensions ? block_cells_log2 + level : 0; }
  [[nodiscard]] int edge(int axis, int level) const { return 1 << edge_log2(axis, level); }
  [[nodiscard]] int cells(int axis, int level) const { return blocks[axis] << edge_log2(axis, level); }
  [[nodiscard]] double spacing(int axis, int level) const { return (upper[axis] - lower[axis]) / cells(axis, level); }
  [[nodiscard]] bool has_boundaries(int axis) const { return axis < dimensions && !periodic[axis]; }
  [[nodiscard]] bool touches_boundary(const Index& block) const {
    const auto along = [&](int axis) {
      return has_boundaries(axis) && (block[axis] == 0 || block[axis] == blocks[axis] - 1);
    };
    return along(0) || along(1) || along(2);
  }

  /// Blocks are numbered with x fastest.
  [[nodiscard]] int number(const Index& block) const {
    return (((block[2] * blocks[1]) + block[1]) * blocks[0]) + block[0];
  }
  [[nodiscard]] Index position(int number) const {
    return {number % blocks[0], number / blocks[0] % blocks[1], number / blocks[0] / blocks[1]};
  }

  /// The block that lies at most one step along each axis from `block`, unless that is beyond a boundary.
  [[nodiscard]] std::optional<Index> neighbour(Index block, const Index& step) const {
    for (int axis = 0; axis < 3; ++axis) {
      block[axis] += step[axis];
      if (block[axis] >= 0 && block[axis] < blocks[axis]) continue;
      if (!periodic[axis]) return std::nullopt;
      block[axis] = block[axis] < 0 ? blocks[axis] - 1 : 0;
    }
    return block;
  }

  /// Calls `visit(direction, number)` for each block that touches `block`.
  template <class Visit>
  void for_each_neighbour(const Index& block, Visit visit) const {
    // Each step's part of the number, or -1 beyond a boundary.
    std::array<Index, 3> parts;
    for (int axis = 0, stride = 1; axis < 3; stride *= blocks[axis++]) {
      const int at = block[axis];
      const int last = blocks[axis] - 1;
      parts[axis] = {at > 0 ? (at - 1) * stride : (periodic[axis] ? last * stride : -1), at * stride,
                     at < last ? (at + 1) * stride : (periodic[axis] ? 0 : -1)};
    }
    const int depth = dimensions == 3 ? 1 : 0;
    for (int dz = -depth; dz <= depth; ++dz)
      for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) {
          const int x = parts[0][dx + 1];
          const int y = parts[1][dy + 1];
          const int z = parts[2][dz + 1];
          if ((x | y | z) >= 0 && (dx | dy | dz) != 0) visit(direction_number(dx, dy, dz), x + y + z);
        }
  }

  /// The cells of a block or, with `sides`, the points just past its last cell along those axes.
  [[nodiscard]] Box region(const Index& block, int level, Axes sides = 0) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.lower[axis] = (block[axis] + (has(sides, axis) ? 1 : 0)) << edge_log2(axis, level);
      box.size[axis] = has(sides, axis) ? 1 : edge(axis, level);
    }
    return box;
  }
  /// A block's cells and, along each nodal axis, the nodal values on its upper side too.
  [[nodiscard]] Box closed_box(const Index& block, int level, Axes nodal) const {
    const Box cells = region(block, level);
    return {cells.lower, closed_size(cells.size, nodal)};
  }
};

}  // namespace amr::detail
