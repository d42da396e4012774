#pragma once

#include <cstdint>

#include <amr/detail/geometry.hpp>

namespace amr::detail {

/// A set of axes, one bit each.
using Axes = unsigned;

constexpr bool has(Axes axes, int axis) { return ((axes >> axis) & 1U) != 0; }
constexpr bool is_subset(Axes some, Axes all) { return (some & ~all) == 0; }

constexpr std::int64_t volume(const Index& size) { return std::int64_t{size[0]} * size[1] * size[2]; }

/// With one more point along each nodal axis.
constexpr Index closed_size(Index cells, Axes nodal) {
  for (int axis = 0; axis < 3; ++axis) cells[axis] += has(nodal, axis) ? 1 : 0;
  return cells;
}

/// Points of one level. They may lie beyond the domain.
struct Box {
  Index lower{};
  Index size{};

  /// Exclusive.
  [[nodiscard]] constexpr int upper(int axis) const { return lower[axis] + size[axis]; }

  [[nodiscard]] constexpr Box with(int axis, int first, int count) const {
    Box changed = *this;
    changed.lower[axis] = first;
    changed.size[axis] = count;
    return changed;
  }
};

/// With x fastest.
template <class Visit>
void for_each_point(const Box& box, Visit visit) {
  for (int k = box.lower[2]; k < box.upper(2); ++k)
    for (int j = box.lower[1]; j < box.upper(1); ++j)
      for (int i = box.lower[0]; i < box.upper(0); ++i) visit(Index{i, j, k});
}

/// The node of that depth in which `node` lies.
constexpr Node ancestor(const Node& node, int depth) {
  const int shift = node.depth - depth;
  return {depth, {node.position[0] >> shift, node.position[1] >> shift, node.position[2] >> shift}};
}

/// The half of a node that is the upper one along the axes of `corner`.
constexpr Node child_of(const Node& node, Axes corner) {
  const auto along = [&](int axis) { return (2 * node.position[axis]) + (has(corner, axis) ? 1 : 0); };
  return {node.depth + 1, {along(0), along(1), along(2)}};
}

constexpr Index difference(const Index& a, const Index& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

}  // namespace amr::detail
