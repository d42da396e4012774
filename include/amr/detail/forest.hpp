// Which blocks a mesh has, in a form that any device can search.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>

#include <amr/detail/anywhere.hpp>

namespace amr::detail {

/// Inside the library everything has three axes. A 2D mesh is one cell thick at every level.
using Index = std::array<int, 3>;

/// A root, or one of the cubes that halving a root `depth` times would give. The mesh need not be split that far.
struct Node {
  int depth = 0;
  Index position{};  ///< among all nodes of that depth

  friend constexpr auto operator<=>(const Node&, const Node&) = default;
};

/// A node of the forest. Unless it is split, it is a leaf: a block that holds cells.
struct Found {
  std::int64_t number;
  int level;  ///< of the leaf's cells, or the least that the cells of a split node's children may have
};

/// One bit for each node tells whether it is split. The roots come first, x fastest. Then each split node, in the order
/// of the bits, has a byte for its children. So the count of ones before a node leads to its children:
///
///     roots 0 1 0 1 | children of root 1: 0 0 1 0 | of root 3: 0 0 0 0 | of the third child of root 1: 0 0 0 0
struct ForestView {
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool is_split(std::int64_t number) const {
    return ((splits[number >> 6] >> (number & 63)) & 1U) != 0;
  }
  /// The number that the first child of a node has, or would have.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr std::int64_t first_child(std::int64_t number) const {
    const std::uint64_t below = splits[number >> 6] & ((std::uint64_t{1} << (number & 63)) - 1);
    return root_bits + (8 * (std::int64_t{splits_before[number >> 6]} + std::popcount(below)));
  }
  /// Of a split node. Bit 0 of `corner` is set for the upper half along x.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Found child(const Found& parent, int corner) const {
    const std::int64_t number = first_child(parent.number) + corner;
    return {number, parent.level + (is_split(number) ? 1 : 0)};
  }
  /// The node itself if the forest has it, and otherwise the leaf in which it lies.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Found find(const Node& node) const {
    const auto [x, y, z] = node.position;
    const std::int64_t root =
        (((std::int64_t{z >> node.depth} * roots[1]) + (y >> node.depth)) * roots[0]) + (x >> node.depth);
    Found found{root, root_levels[root]};
    for (int depth = 0; depth < node.depth && found.level > last_root_level + depth; ++depth) {
      const int shift = node.depth - depth - 1;
      found = child(found, ((x >> shift) & 1) + (2 * ((y >> shift) & 1)) + (4 * ((z >> shift) & 1)));
    }
    return found;
  }

  Index roots;
  int last_root_level;  ///< the finest level at which a block is a whole root
  std::int64_t root_bits;
  const std::int8_t* root_levels;  ///< as in `Found`
  const std::uint64_t* splits;
  const std::uint32_t* splits_before;  ///< each word of `splits`
};

}  // namespace amr::detail
