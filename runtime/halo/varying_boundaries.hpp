// The values that boundary kernels store on boundaries. Each boundary is a mesh of one dimension less, whose blocks
// have the levels of those beside it. So its values are read at any level, and follow regrids, by the rules of a field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "halo/scheme.hpp"
#include "halo/storage.hpp"

namespace amr::detail {

inline int boundary_number(int axis, Side side) { return (2 * axis) + static_cast<int>(side); }
inline Side side_of(int boundary) { return static_cast<Side>(boundary % 2); }

/// The entries along the other two axes.
inline Index without_axis(const Index& index, int axis, int last) {
  return {index[axis == 0 ? 1 : 0], index[axis == 2 ? 1 : 2], last};
}
inline Index with_axis(const Index& along_boundary, int axis, int entry) {
  return {axis == 0 ? entry : along_boundary[0], axis == 1 ? entry : along_boundary[axis == 0 ? 0 : 1],
          axis == 2 ? entry : along_boundary[1]};
}

/// The mesh that the blocks beside a boundary form.
Domain domain_along_boundary(const Domain& domain, int boundary);

class BoundaryStorage {
 public:
  /// Its values start at `offset`.
  BoundaryStorage(Backend& backend, const Layout& whole, const Scheme& scheme, int boundary, std::int64_t offset);

  [[nodiscard]] const BlockStorage& storage() const { return storage_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  /// The field's outermost point, for each of its own.
  [[nodiscard]] const std::vector<Plane>& planes() const { return planes_; }

 private:
  Scheme scheme_;
  Layout layout_;
  BlockStorage storage_;
  std::vector<Plane> planes_;
};

/// All boundaries of one field, in one array.
struct VaryingBoundaries {
  VaryingBoundaries(Backend& backend, const Layout& layout, const Scheme& scheme);

  /// Requires an axis that is not periodic.
  [[nodiscard]] const BoundaryStorage& at(int boundary) const { return *each[boundary]; }

  std::array<std::optional<BoundaryStorage>, boundary_count> each;
  std::int64_t size = 0;
};

}  // namespace amr::detail
