// The run file's [mesh] table.
#pragma once

#include <cstdint>

#include <amr/mesh.hpp>

#include "support/run_file.hpp"

namespace support {

struct MeshSettings {
  int cells;        ///< along each axis, at the finest level
  int block_cells;  ///< along a block's edge, at level 0
  int levels;
  bool adaptive;        ///< false keeps every block at the finest level
  double tolerance;     ///< for `tag_by_curvature`
  int regrid_interval;  ///< in steps

  [[nodiscard]] int blocks() const { return cells / (block_cells << (levels - 1)); }
  [[nodiscard]] bool regrids_after(std::int64_t step) const { return adaptive && step % regrid_interval == 0; }

  /// A square or cube from the origin to `side`.
  template <int D>
  [[nodiscard]] amr::MeshOptions<D> box(double side, bool periodic = false) const {
    amr::MeshOptions<D> options{.block_cells = block_cells, .levels = levels, .start_level = adaptive ? 0 : levels - 1};
    options.blocks.fill(blocks());
    options.upper.fill(side);
    options.periodic.fill(periodic);
    return options;
  }
};

MeshSettings read_mesh_settings(const RunFile& file);
/// Refuses one that is no power of two.
void check_block_cells(const RunFile& file, int block_cells);

}  // namespace support
