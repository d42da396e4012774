// A run file's [mesh] table, for a square or a cube.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <amr/app/run_file.hpp>
#include <amr/mesh.hpp>

namespace amr::app {

struct MeshSettings {
  int cells;        ///< along each axis, at the finest level
  int block_cells;  ///< along a block's edge, at level 0
  int levels;
  bool adaptive;        ///< false keeps every block at the finest level
  double tolerance;     ///< for the program's refinement criterion
  int regrid_interval;  ///< in steps

  /// Along each axis.
  [[nodiscard]] int blocks() const { return cells / (block_cells << (levels - 1)); }
  [[nodiscard]] bool regrids_after(std::int64_t step) const { return adaptive && step % regrid_interval == 0; }

  /// The block that holds a position, which is given in shares of the box from 0 to 1.
  template <int D>
  [[nodiscard]] std::array<int, D> block_at(const std::array<double, D>& shares) const {
    std::array<int, D> block{};
    for (int axis = 0; axis < D; ++axis)
      block[axis] = std::min(static_cast<int>(shares[axis] * blocks()), blocks() - 1);
    return block;
  }

  /// A square or a cube from the origin to `side`.
  template <int D>
  [[nodiscard]] MeshOptions<D> box(double side, bool periodic = false) const {
    MeshOptions<D> options{.block_cells = block_cells, .levels = levels, .start_level = adaptive ? 0 : levels - 1};
    options.blocks.fill(blocks());
    options.upper.fill(side);
    options.periodic.fill(periodic);
    return options;
  }
};

/// Reads the keys of [mesh] that are named as the members are, and refuses values that do not fit together.
MeshSettings read_mesh_settings(const RunFile& file);

}  // namespace amr::app
