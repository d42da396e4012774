// A run file's [mesh] table, for a square or a cube.
#pragma once

#include <cstdint>
#include <optional>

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
  /// The edge beyond which a block splits. Without it, that is the default of `MeshOptions`.
  std::optional<int> max_block_cells{};

  /// The number of root blocks along each axis.
  [[nodiscard]] int blocks() const { return cells / (block_cells << (levels - 1)); }
  [[nodiscard]] bool regrids_after(std::int64_t step) const { return adaptive && step % regrid_interval == 0; }

  /// A square or a cube from the origin to `side`.
  template <int D>
  [[nodiscard]] MeshOptions<D> box(double side, bool periodic = false) const {
    MeshOptions<D> options{.block_cells = block_cells, .levels = levels, .start_level = adaptive ? 0 : levels - 1};
    options.blocks.fill(blocks());
    options.upper.fill(side);
    options.periodic.fill(periodic);
    options.max_block_cells = max_block_cells.value_or(options.max_block_cells);
    return options;
  }
};

/// Reads the keys of [mesh] that are named as the members are, and refuses values that do not fit together.
MeshSettings read_mesh_settings(const RunFile& file);

/// Reads "mesh.max_block_cells" alone, for a mesh of another shape. It is empty if that is "auto", or if the program's
/// defaults lack the key.
std::optional<int> read_max_block_cells(const RunFile& file);

}  // namespace amr::app
