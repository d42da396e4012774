#include "halo/varying_boundaries.hpp"

#include <algorithm>
#include <utility>

namespace amr::detail {
namespace {

Scheme scheme_along_boundary(const Scheme& scheme, int boundary) {
  const int axis = boundary / 2;
  const Index nodal = without_axis({has(scheme.nodal, 0), has(scheme.nodal, 1), has(scheme.nodal, 2)}, axis, 0);
  return {.nodal = static_cast<Axes>(nodal[0] + (2 * nodal[1])),
          .transfer = scheme.transfer,
          .takes_lower_child = scheme.takes_lower_child,
          .boundary = boundary};
}

/// The node of the whole mesh that lies beside one of a boundary.
Node node_beside(const Domain& domain, int boundary, const Node& node) {
  const int layer = side_of(boundary) == Side::lower ? 0 : domain.nodes(boundary / 2, node.depth) - 1;
  return {node.depth, with_axis(node.position, boundary / 2, layer)};
}

Layout layout_of_boundary(Backend& backend, const Layout& whole, int boundary) {
  const Domain& around = whole.domain();
  Assignment assignment{.forest = {domain_along_boundary(around, boundary),
                                   [&](const Node& node) { return whole.level(node_beside(around, boundary, node)); }},
                        .own = {},
                        .rank = whole.rank(),
                        .sets_border_apart = false};
  for (const Block& block : whole.blocks()) {
    if (!around.lies_at(around.node_of(block), boundary / 2, side_of(boundary))) continue;
    const Node node{around.depth(block.level), without_axis(block.position, boundary / 2, 0)};
    assignment.own.push_back(assignment.forest.leaf_of(node, assignment.forest.find(node)));
  }
  if (whole.is_shared())
    assignment.owner = [&whole, boundary](const Node& node) {
      return whole.owner(node_beside(whole.domain(), boundary, node));
    };
  return {backend, std::move(assignment)};
}

}  // namespace

Domain domain_along_boundary(const Domain& domain, int boundary) {
  const int axis = boundary / 2;
  const Index periodic = without_axis({domain.periodic[0], domain.periodic[1], domain.periodic[2]}, axis, 0);
  return {.dimensions = domain.dimensions - 1,
          .blocks = without_axis(domain.blocks, axis, 1),
          .block_cells_log2 = domain.block_cells_log2,
          .levels = domain.levels,
          .periodic = {periodic[0] != 0, periodic[1] != 0, false},
          .max_edge_log2 = domain.max_edge_log2,
          .layers = domain.is_layered(axis) ? nullptr : domain.layers};
}

BoundaryStorage::BoundaryStorage(Backend& backend, const Layout& whole, const Scheme& scheme, int boundary,
                                 std::int64_t offset)
    : scheme_(scheme_along_boundary(scheme, boundary)),
      layout_(layout_of_boundary(backend, whole, boundary)),
      storage_(layout_, layout_.whole(), scheme_.nodal, offset) {
  const int axis = boundary / 2;
  const Domain& domain = whole.domain();
  const auto add_plane = [&](int level, Axes sides, std::span<const Block> along_boundary) {
    std::vector<Block> blocks;
    for (const Block& block : along_boundary)
      blocks.push_back(*whole.own_block(node_beside(domain, boundary, domain.node_of(block))));
    const Index beyond = with_axis({has(sides, 0), has(sides, 1)}, axis, 1);
    Plane plane{{static_cast<Axes>(beyond[0] + (2 * beyond[1]) + (4 * beyond[2])),
                 &whole.grid(level),
                 {backend, std::move(blocks)}},
                along_boundary.empty() ? 0 : storage_.locate(along_boundary.front(), sides, Space::target).offset};
    plane.group.shift[axis] = boundary % 2 == 0 ? -domain.edge(axis, level) : (has(scheme.nodal, axis) ? 0 : -1);
    planes_.push_back(std::move(plane));
  };
  std::span<const Block> left = layout_.blocks();
  for (const int level : layout_.levels_in_use()) {
    const auto end = std::ranges::find_if(left, [&](const Block& block) { return block.level < level; });
    add_plane(level, 0, {left.begin(), end});
    left = {end, left.end()};
  }
  for (const UpperSideGroup& group : layout_.whole().upper_side_groups)
    if (is_subset(group.sides, scheme_.nodal)) add_plane(group.grid->level, group.sides, group.blocks.host());
}

VaryingBoundaries::VaryingBoundaries(Backend& backend, const Layout& layout, const Scheme& scheme) {
  for (int boundary = 0; boundary < boundary_count; ++boundary)
    if (layout.domain().has_boundaries(boundary / 2))
      size = each[boundary].emplace(backend, layout, scheme, boundary, size).storage().size();
}

}  // namespace amr::detail
