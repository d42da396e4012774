#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "field/field_state.hpp"
#include "io/layered_grid.hpp"
#include "io/shared_file.hpp"

namespace amr::detail {

/// Gives an empty outline what every kind of snapshot has.
void outline_snapshot(hdf5::Outline& outline, double time);

/// A copy of some fields on the host, in the layout of a VTKHDF file. It keeps its memory from one use to the next.
class Snapshot {
 public:
  /// Copies the fields, and returns the outline of their file. Collective.
  hdf5::Outline take(MeshState& mesh, double time, std::span<FieldState* const> fields);
  /// Writes this rank's part. It touches nothing of the mesh, so any thread may call it.
  void write(const SharedFile& file) const;

 private:
  /// One field at one level.
  struct Part {
    /// Returns the points of all ranks.
    std::int64_t take(FieldState& field, int level, std::span<const Leaf> order);
    /// Gives one block as VTK wants it: on cells or on nodes, and repeated upwards to fill `to`.
    void show(std::int64_t block, std::span<std::byte> to) const;
    [[nodiscard]] bool is_on_nodes() const { return nodal + 1 == 1U << dimensions; }
    [[nodiscard]] std::int64_t block_bytes() const {
      return volume(closed_size(cells, nodal)) * static_cast<std::int64_t>(element.bytes());
    }

    Element element;
    Axes nodal = 0;
    int dimensions = 0;
    Index cells{};  ///< of a block
    std::vector<std::byte> values;
    // Datasets. The second is for values that VTK's does not hold as they are.
    std::size_t for_vtk = 0;
    std::optional<std::size_t> exact{};
  };
  /// This rank's boxes of one level.
  struct Level {
    Index cells{};  ///< of a block
    std::int64_t first_block = 0;
    std::int64_t first_leaf = 0;
    std::size_t dataset = 0;  ///< of the boxes. The marks on those that are covered go to the next.
    std::vector<std::int32_t> boxes{};
    std::vector<bool> is_covered{};
    std::vector<Part> parts{};
  };

  /// Returns the cells of all ranks.
  std::int64_t list_boxes(const Layout& layout, int number, std::span<const Leaf> order, hdf5::Outline& outline);

  std::vector<Level> levels_;
  std::optional<LayeredGrid> grid_;
};

}  // namespace amr::detail
