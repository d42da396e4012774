// VTK's adaptive grids have even spacings, so it is given a layered mesh as a list of cells, with their corners.
#pragma once

#include <cstdint>
#include <span>

#include "io/shared_file.hpp"
#include "mesh/forest.hpp"

namespace amr::detail {

class LayeredGrid {
 public:
  /// Adds its datasets to the outline. The leaves come by level, from the coarsest.
  LayeredGrid(const Forest& forest, hdf5::Outline& outline);

  /// Where the cells or the corners of a leaf start. `leaf` counts within its level, and the last level ends them all.
  [[nodiscard]] std::int64_t first(bool of_corners, int level, std::int64_t leaf) const;
  [[nodiscard]] std::int64_t total(bool of_corners) const { return first(of_corners, domain_.levels, 0); }

  /// Writes consecutive leaves of a level, each given by its first cell. It touches nothing of the mesh.
  void write(const SharedFile& file, int level, std::int64_t first_leaf, std::span<const Index> origins) const;

 private:
  [[nodiscard]] std::int64_t in_block(bool corners, int level) const;
  template <class Id>
  void write_cells(const SharedFile& file, int level, std::int64_t first_leaf, std::int64_t leaves) const;

  Domain domain_;
  std::vector<std::int64_t> leaves_;  ///< of each level
  std::size_t datasets_;              ///< the first of them
  bool has_wide_ids_ = false;
};

}  // namespace amr::detail
