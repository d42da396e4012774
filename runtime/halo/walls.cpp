#include "halo/walls.hpp"

#include <algorithm>
#include <utility>

namespace amr::detail {
namespace {

Scheme scheme_along_wall(const Scheme& scheme, int wall) {
  const int axis = wall / 2;
  const Index sampled = without_axis({has(scheme.sampled, 0), has(scheme.sampled, 1), has(scheme.sampled, 2)}, axis, 0);
  return {.sampled = static_cast<Axes>(sampled[0] + (2 * sampled[1])),
          .transfer = scheme.transfer,
          .takes_lower_child = scheme.takes_lower_child,
          .wall = wall};
}

Layout layout_of_wall(Processor& processor, const Layout& whole, int wall) {
  const int axis = wall / 2;
  const Domain& around = whole.domain();
  const Index periodic = without_axis({around.periodic[0], around.periodic[1], around.periodic[2]}, axis, 0);
  const Domain domain{.dimensions = around.dimensions - 1,
                      .blocks = without_axis(around.blocks, axis, 1),
                      .block_cells_log2 = around.block_cells_log2,
                      .levels = around.levels,
                      .periodic = {periodic[0] != 0, periodic[1] != 0, false}};
  Assignment assignment{.levels = {}, .rank = whole.rank(), .sets_border_apart = false};
  for (int number = 0; number < domain.block_count(); ++number) {
    const Index beside = with_axis(domain.position(number), axis, layer_of(around, wall));
    assignment.levels.push_back(static_cast<std::int8_t>(whole.level(beside)));
    if (whole.is_shared()) assignment.owners.push_back(whole.owner(beside));
  }
  return {processor, domain, std::move(assignment)};
}

}  // namespace

WallStorage::WallStorage(Processor& processor, const Layout& whole, const Scheme& scheme, int wall, std::int64_t offset)
    : scheme_(scheme_along_wall(scheme, wall)),
      layout_(layout_of_wall(processor, whole, wall)),
      storage_(layout_, layout_.whole(), scheme_.sampled, offset) {
  const int axis = wall / 2;
  const auto add_plane = [&](int level, Axes sides, std::span<const Block> along_wall) {
    std::vector<Block> blocks;
    for (const Block& block : along_wall)
      blocks.push_back(whole.block(with_axis(block.position, axis, layer_of(whole.domain(), wall))));
    const Index beyond = with_axis({has(sides, 0), has(sides, 1)}, axis, 1);
    Plane plane{
        {static_cast<Axes>(beyond[0] + (2 * beyond[1]) + (4 * beyond[2])), level, {processor, std::move(blocks)}},
        along_wall.empty() ? 0 : storage_.locate(along_wall.front().position, sides, Space::target).offset};
    plane.group.shift[axis] = wall % 2 == 0 ? -whole.domain().edge(axis, level) : (has(scheme.sampled, axis) ? 0 : -1);
    planes_.push_back(std::move(plane));
  };
  std::span<const Block> left = layout_.blocks();
  for (const int level : layout_.levels_in_use()) {
    const auto end =
        std::ranges::find_if(left, [&](const Block& block) { return layout_.level(block.position) < level; });
    add_plane(level, 0, {left.begin(), end});
    left = {end, left.end()};
  }
  for (const RimGroup& group : layout_.whole().rim_groups)
    if (is_subset(group.sides, scheme_.sampled)) add_plane(group.level, group.sides, group.blocks.host());
}

Walls::Walls(Processor& processor, const Layout& layout, const Scheme& scheme) {
  for (int wall = 0; wall < wall_count; ++wall)
    if (layout.domain().has_walls(wall / 2))
      size = each[wall].emplace(processor, layout, scheme, wall, size).storage().size();
}

}  // namespace amr::detail
