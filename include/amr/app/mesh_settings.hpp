// A run file's [mesh] table, for a square or a cube.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <amr/app/run_file.hpp>
#include <amr/mesh.hpp>
#include <amr/subcycle.hpp>

namespace amr::app {

struct MeshSettings {
  int cells;        ///< along each axis, at the finest level
  int block_cells;  ///< along a block's edge, at level 0
  int levels;
  bool adaptive;        ///< false keeps every block at the finest level
  double tolerance;     ///< for the program's refinement criterion
  int regrid_interval;  ///< in steps of the finest level
  /// The edge beyond which a block splits. Without it, that is the default of `MeshOptions`.
  std::optional<int> max_block_cells{};
  std::optional<SubcycleOptions> subcycling{};
  int substeps = 1;  ///< that the finest level takes in one step of the run

  /// The number of root blocks along each axis.
  [[nodiscard]] int blocks() const { return cells / (block_cells << (levels - 1)); }
  [[nodiscard]] bool regrids_after(std::int64_t step) const {
    return adaptive && step % (regrid_interval / substeps) == 0;
  }
  /// Takes one step of the run in a chain: with `subcycle`, or else with one call of `step`.
  void advance(const std::vector<FieldRef>& state, double time, double dt,
               const std::function<void(double t, double dt)>& step) const;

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

/// Reads the keys of [mesh] that are named as the members are, and refuses values that do not fit together. If the
/// defaults have the key 'time.subcycle' and it is true, as many levels subcycle with `ratio` as the time between
/// regrids and `most_substeps` allow.
MeshSettings read_mesh_settings(const RunFile& file, int ratio = 2, int most_substeps = 1 << 30);

/// Reads "mesh.max_block_cells" alone, for a mesh of another shape. It is empty if that is "auto", or if the program's
/// defaults lack the key.
std::optional<int> read_max_block_cells(const RunFile& file);

}  // namespace amr::app
