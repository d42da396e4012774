#include "mesh/selection.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "mesh/layout.hpp"

namespace amr::detail {

Box UpperSideGroup::box_of(const Block& block) const {
  Box box{{}, {1, 1, 1}};
  for (int axis = 0; axis < dimensions_of(*grid); ++axis)
    box = box.with(axis, ((block.position[axis] + (has(sides, axis) ? 1 : 0)) * grid->edge(axis)) + shift[axis],
                   has(sides, axis) ? 1 : grid->edge(axis));
  return box;
}

Selection select_blocks(Backend& backend, const Layout& layout, const BlockSet* set, const Tier& tier) {
  const auto members_of = [&](std::span<const Block> blocks) {
    std::vector<Block> members;
    std::ranges::copy_if(blocks, std::back_inserter(members),
                         [&](const Block& block) { return tier.holds(block) && layout.is_in(set, block); });
    return members;
  };
  const Selection& whole = layout.whole();
  Selection part{.set = set, .blocks = {backend, members_of(layout.blocks())}};

  std::vector<std::int64_t> offsets(layout.blocks().size(), -1);
  std::span<const Block> left = layout.blocks();
  std::size_t first = 0;
  for (const CellWork& run : whole.cell_work) {
    const std::vector<Block> members = members_of(left.first(run.blocks.size()));
    left = left.subspan(run.blocks.size());
    if (members.empty()) continue;
    for (const Block& block : members)
      offsets[block.slot] = std::exchange(part.cells, part.cells + points_in(*run.grid, 0));
    part.cell_work.push_back({run.grid, part.blocks.device().subspan(first, members.size())});
    first += members.size();
    if (layout.is_inner(members.front())) part.inner_runs = part.cell_work.size();
  }
  part.room = part.cells;
  if (tier.is_whole()) part.offsets = {backend, std::move(offsets)};
  for (const UpperSideGroup& group : whole.upper_side_groups)
    part.upper_side_groups.push_back({group.sides, group.grid, {backend, members_of(group.blocks.host())}});
  return part;
}

}  // namespace amr::detail
