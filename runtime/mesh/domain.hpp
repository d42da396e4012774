#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include <amr/centring.hpp>
#include <amr/detail/work.hpp>

#include "mesh/box.hpp"
#include "mesh/layers.hpp"

namespace amr::detail {

/// The grid of roots, and the rule by which blocks grow and split. No regrid changes it. With a largest edge of 16:
///
///     level 0          level 1          level 2                level 3
///     one block of 8   one block of 16  2^D blocks of 16       4^D blocks of 16
///     depth 0          depth 0          depth 1                depth 2
///
/// With layers, the last axis is not cut: every block has all of them at every level.
struct Domain {
  int dimensions = 0;
  Index blocks{1, 1, 1};  ///< the roots
  int block_cells_log2 = 0;
  int levels = 1;
  std::array<double, 3> lower{};
  std::array<double, 3> upper{1, 1, 1};
  std::array<bool, 3> periodic{};
  int max_edge_log2 = 30;
  std::shared_ptr<const Layers> layers{};

  /// Those along which blocks refine and split. They come first.
  [[nodiscard]] int cut_axes() const { return layers ? dimensions - 1 : dimensions; }
  [[nodiscard]] bool is_layered(int axis) const { return layers && axis == dimensions - 1; }
  /// Requires layers.
  [[nodiscard]] Domain surface() const {
    return {2,        blocks,       block_cells_log2, levels, {lower[0], lower[1], 0}, {upper[0], upper[1], 1},
            periodic, max_edge_log2};
  }

  [[nodiscard]] int root_count() const { return blocks[0] * blocks[1] * blocks[2]; }
  [[nodiscard]] int last_root_level() const { return max_edge_log2 - block_cells_log2; }
  /// Of the blocks of that level.
  [[nodiscard]] int depth(int level) const { return std::max(level - last_root_level(), 0); }
  [[nodiscard]] int greatest_depth() const { return depth(levels - 1); }
  [[nodiscard]] int edge_log2(int axis, int level) const { return edge_log2(axis, level, depth(level)); }
  [[nodiscard]] int edge(int axis, int level) const { return edge(axis, level, depth(level)); }
  /// These are of any node, in cells of `level`. They require that it is as large as a cell. The first is 0 for an
  /// axis that is not cut.
  [[nodiscard]] int edge_log2(int axis, int level, int node_depth) const {
    return axis < cut_axes() ? block_cells_log2 + level - node_depth : 0;
  }
  [[nodiscard]] int edge(int axis, int level, int node_depth) const {
    return is_layered(axis) ? layers->count() : 1 << edge_log2(axis, level, node_depth);
  }
  [[nodiscard]] int nodes(int axis, int node_depth) const { return axis < cut_axes() ? blocks[axis] << node_depth : 1; }
  [[nodiscard]] int cells(int axis, int level) const { return blocks[axis] * edge(axis, level, 0); }
  /// Of layers, it is the mean.
  [[nodiscard]] double spacing(int axis, int level) const { return (upper[axis] - lower[axis]) / cells(axis, level); }
  [[nodiscard]] double width(int axis, int level, int cell) const {
    return is_layered(axis) ? layers->height(cell) : spacing(axis, level);
  }
  [[nodiscard]] double position(int axis, int level, int point, bool is_nodal) const {
    return is_layered(axis) ? layers->position(point, is_nodal)
                            : lower[axis] + ((point + (is_nodal ? 0 : 0.5)) * spacing(axis, level));
  }
  [[nodiscard]] bool has_boundaries(int axis) const { return axis < dimensions && !periodic[axis]; }
  [[nodiscard]] bool lies_at(const Node& node, int axis, Side side) const {
    return has_boundaries(axis) && node.position[axis] == (side == Side::lower ? 0 : nodes(axis, node.depth) - 1);
  }
  [[nodiscard]] bool touches_boundary(const Node& node) const {
    const auto along = [&](int axis) { return lies_at(node, axis, Side::lower) || lies_at(node, axis, Side::upper); };
    return along(0) || along(1) || along(2);
  }

  /// Of a `Block` or a `Leaf`.
  template <class AnyBlock>
  [[nodiscard]] Node node_of(const AnyBlock& block) const {
    return {depth(block.level), block.position};
  }
  /// Of the root in which the node lies. Roots are numbered with x fastest.
  [[nodiscard]] int root_number(const Node& node) const {
    const auto [x, y, z] = ancestor(node, 0).position;
    return (((z * blocks[1]) + y) * blocks[0]) + x;
  }
  [[nodiscard]] Node root(int number) const {
    return {0, {number % blocks[0], number / blocks[0] % blocks[1], number / blocks[0] / blocks[1]}};
  }
  [[nodiscard]] int children() const { return 1 << cut_axes(); }
  /// The directions that lead to a neighbour, or to the block itself, start here. There are 3 for each cut axis.
  [[nodiscard]] int first_direction() const { return cut_axes() == 3 ? 0 : (cut_axes() == 2 ? 9 : 12); }
  [[nodiscard]] int directions() const { return direction_count - (2 * first_direction()); }

  /// The node of the same depth that lies at most one step along each axis, unless that is beyond a boundary.
  [[nodiscard]] std::optional<Node> neighbour(Node node, const Index& step) const {
    for (int axis = 0; axis < 3; ++axis) {
      int& at = node.position[axis] += step[axis];
      const int count = nodes(axis, node.depth);
      if (at >= 0 && at < count) continue;
      if (!periodic[axis]) return std::nullopt;
      at = at < 0 ? count - 1 : 0;
    }
    return node;
  }

  /// The cells of a node at `level` or, with `sides`, the points just past its last cell along those axes.
  [[nodiscard]] Box region(const Node& node, int level, Axes sides = 0) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      const int cells = edge(axis, level, node.depth);
      box.lower[axis] = (node.position[axis] + (has(sides, axis) ? 1 : 0)) * cells;
      box.size[axis] = has(sides, axis) ? 1 : cells;
    }
    return box;
  }
  /// The same for a `Block` or a `Leaf`, at its own level.
  template <class AnyBlock>
  [[nodiscard]] Box region_of(const AnyBlock& block, Axes sides = 0) const {
    return region(node_of(block), block.level, sides);
  }
  /// A block's cells and, along each nodal axis, the points on its upper side too.
  template <class AnyBlock>
  [[nodiscard]] Box closed_box(const AnyBlock& block, Axes nodal) const {
    const Box cells = region_of(block);
    return {cells.lower, closed_size(cells.size, nodal)};
  }
  /// Of any block of that level, or of its upper side.
  [[nodiscard]] Index block_size(int level, Axes sides = 0) const { return region({depth(level)}, level, sides).size; }
};

}  // namespace amr::detail
