// The values that boundary kernels store on walls. Each wall is a mesh of one dimension less, whose blocks have the
// levels of those beside it. So its values are read at any level, and follow regrids, by the rules of a field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "halo/scheme.hpp"
#include "halo/storage.hpp"

namespace amr::detail {

inline int wall_number(int axis, Side side) { return (2 * axis) + static_cast<int>(side); }
/// The position of the blocks beside a wall, along its axis.
inline int layer_of(const Domain& domain, int wall) { return wall % 2 == 0 ? 0 : domain.blocks[wall / 2] - 1; }

/// The entries along the other two axes.
inline Index without_axis(const Index& index, int axis, int last) {
  return {index[axis == 0 ? 1 : 0], index[axis == 2 ? 1 : 2], last};
}
inline Index with_axis(const Index& along_wall, int axis, int entry) {
  return {axis == 0 ? entry : along_wall[0], axis == 1 ? entry : along_wall[axis == 0 ? 0 : 1],
          axis == 2 ? entry : along_wall[1]};
}

class WallStorage {
 public:
  /// Its values start at `offset`.
  WallStorage(Processor& processor, const Layout& whole, const Scheme& scheme, int wall, std::int64_t offset);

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

/// All walls of one field, in one array.
struct Walls {
  Walls(Processor& processor, const Layout& layout, const Scheme& scheme);

  std::array<std::optional<WallStorage>, wall_count> each;
  std::int64_t size = 0;
};

}  // namespace amr::detail
