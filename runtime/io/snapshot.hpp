#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "field/field_state.hpp"
#include "io/shared_file.hpp"

namespace amr::detail {

/// A copy of some fields on the host, in the layout of a VTKHDF file. It keeps its memory from one use to the next.
class Snapshot {
 public:
  /// Copies the fields, and returns the outline of their file. Collective.
  hdf5::Outline take(MeshState& mesh, double time, std::span<FieldState* const> fields);
  /// Writes this rank's part. It touches nothing of the mesh, so any thread may call it.
  void write(const SharedFile& file) const;

 private:
  /// This rank's boxes of one level.
  struct Level {
    std::int64_t block_cells = 0;
    std::int64_t first_block = 0;
    std::size_t dataset = 0;  ///< of the boxes. The marks on covered cells go to the next.
    std::vector<std::int32_t> boxes{};
    std::vector<bool> is_covered{};
  };
  /// One field at one level.
  struct Part {
    Element element;
    Axes nodal = 0;
    Index cells{};  ///< of a block
    std::int64_t first_block = 0;
    std::size_t dataset = 0;  ///< VTK's. The exact values of faces and edges go to the next.
    std::vector<std::byte> values;
  };

  [[nodiscard]] bool is_nodal(Axes nodal) const { return nodal + 1 == 1U << dimensions_; }

  int dimensions_ = 0;
  std::vector<Level> levels_;
  std::vector<Part> parts_;
};

}  // namespace amr::detail
