// The box that a run file asks for.
#pragma once

#include <array>

#include "seismic/kernels/model.hpp"

namespace seismic {

using Block = std::array<int, 3>;

struct Bounds {
  Place lower;
  Place upper;

  [[nodiscard]] Bounds grown(double by) const {
    return {{lower[0] - by, lower[1] - by, lower[2] - by}, {upper[0] + by, upper[1] + by, upper[2] + by}};
  }
};

struct Grid {
  Place corner;  ///< whose z is 0, or above the highest ground
  std::array<int, 3> cells;
  double spacing;
  int absorber;  ///< in cells
  int block_cells;
  int levels;
  bool adaptive;

  [[nodiscard]] double spacing_at(int level) const { return spacing / (1 << level); }
  [[nodiscard]] double finest_spacing() const { return spacing_at(levels - 1); }
  [[nodiscard]] double edge() const { return block_cells * spacing; }
  [[nodiscard]] double end(int axis) const { return corner[axis] + (cells[axis] * spacing); }
  /// The box within the absorber.
  [[nodiscard]] double lower(int axis) const { return corner[axis] + (axis == 2 ? 0 : absorber * spacing); }
  [[nodiscard]] double upper(int axis) const { return corner[axis] + ((cells[axis] - absorber) * spacing); }

  [[nodiscard]] int blocks_for(int count) const { return (count + block_cells - 1) / block_cells; }
  [[nodiscard]] int interior_blocks(int axis) const {
    return blocks_for(cells[axis] - ((axis == 2 ? 1 : 2) * absorber));
  }
  /// Blocks are counted from the corner of the interior.
  [[nodiscard]] Bounds bounds(const Block& block) const {
    Bounds made{};
    for (int axis = 0; axis < 3; ++axis) {
      made.lower[axis] = lower(axis) + (block[axis] * edge());
      made.upper[axis] = made.lower[axis] + edge();
    }
    return made;
  }
};

/// From `first` up to, but not including, `end`.
template <class Visit>
void for_each_block(const Block& first, const Block& end, Visit visit) {
  for (int z = first[2]; z < end[2]; ++z)
    for (int y = first[1]; y < end[1]; ++y)
      for (int x = first[0]; x < end[0]; ++x) visit(Block{x, y, z});
}

/// The block itself, and the 26 that touch it.
template <class Visit>
void for_each_around(const Block& block, Visit visit) {
  for_each_block({block[0] - 1, block[1] - 1, block[2] - 1}, {block[0] + 2, block[1] + 2, block[2] + 2}, visit);
}

}  // namespace seismic
