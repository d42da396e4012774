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

Layout layout_of_boundary(Backend& backend, const Layout& whole, int boundary) {
  const int axis = boundary / 2;
  const Domain& around = whole.domain();
  const Index periodic = without_axis({around.periodic[0], around.periodic[1], around.periodic[2]}, axis, 0);
  const Domain domain{.dimensions = around.dimensions - 1,
                      .blocks = without_axis(around.blocks, axis, 1),
                      .block_cells_log2 = around.block_cells_log2,
                      .levels = around.levels,
                      .periodic = {periodic[0] != 0, periodic[1] != 0, false}};
  Assignment assignment{.levels = {}, .rank = whole.rank(), .sets_border_apart = false};
  for (int number = 0; number < domain.block_count(); ++number) {
    const Index beside = with_axis(domain.position(number), axis, layer_of(around, boundary));
    assignment.levels.push_back(static_cast<std::int8_t>(whole.level(beside)));
    if (whole.is_shared()) assignment.owners.push_back(whole.owner(beside));
  }
  return {backend, domain, std::move(assignment)};
}

}  // namespace

BoundaryStorage::BoundaryStorage(Backend& backend, const Layout& whole, const Scheme& scheme, int boundary,
                                 std::int64_t offset)
    : scheme_(scheme_along_boundary(scheme, boundary)),
      layout_(layout_of_boundary(backend, whole, boundary)),
      storage_(layout_, layout_.whole(), scheme_.nodal, offset) {
  const int axis = boundary / 2;
  const auto add_plane = [&](int level, Axes sides, std::span<const Block> along_boundary) {
    std::vector<Block> blocks;
    for (const Block& block : along_boundary)
      blocks.push_back(whole.block(with_axis(block.position, axis, layer_of(whole.domain(), boundary))));
    const Index beyond = with_axis({has(sides, 0), has(sides, 1)}, axis, 1);
    Plane plane{
        {static_cast<Axes>(beyond[0] + (2 * beyond[1]) + (4 * beyond[2])), level, {backend, std::move(blocks)}},
        along_boundary.empty() ? 0 : storage_.locate(along_boundary.front().position, sides, Space::target).offset};
    plane.group.shift[axis] =
        boundary % 2 == 0 ? -whole.domain().edge(axis, level) : (has(scheme.nodal, axis) ? 0 : -1);
    planes_.push_back(std::move(plane));
  };
  std::span<const Block> left = layout_.blocks();
  for (const int level : layout_.levels_in_use()) {
    const auto end =
        std::ranges::find_if(left, [&](const Block& block) { return layout_.level(block.position) < level; });
    add_plane(level, 0, {left.begin(), end});
    left = {end, left.end()};
  }
  for (const UpperSideGroup& group : layout_.whole().upper_side_groups)
    if (is_subset(group.sides, scheme_.nodal)) add_plane(group.level, group.sides, group.blocks.host());
}

VaryingBoundaries::VaryingBoundaries(Backend& backend, const Layout& layout, const Scheme& scheme) {
  for (int boundary = 0; boundary < boundary_count; ++boundary)
    if (layout.domain().has_boundaries(boundary / 2))
      size = each[boundary].emplace(backend, layout, scheme, boundary, size).storage().size();
}

}  // namespace amr::detail
