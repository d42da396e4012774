#include "mesh/tiers.hpp"

#include <algorithm>

#include "device/cpu/threads.hpp"
#include "mesh/layout.hpp"

namespace amr::detail {

Tiers::Tiers(const Layout& layout, int rim_cells)
    : layout_(&layout), rim_cells_(rim_cells), numbers_(layout.blocks().size()) {
  const Domain& domain = layout.domain();
  share_items(std::ssize(numbers_), 200, [&](std::int64_t first, std::int64_t last) {
    for (const Block& block : std::span(layout.blocks()).subspan(first, last - first))
      numbers_[block.slot] = block.interfaces == 0 && rim_cells <= domain.edge(0, block.level)
                                 ? 2 * block.level
                                 : number_of(domain.node_of(block), block.level);
  });
}

int Tiers::number_of(const Node& node, int level) const {
  if (rim_cells_ == 0 || level == layout_->levels_in_use().front()) return 2 * level;
  const Domain& domain = layout_->domain();
  const Node leaf = ancestor(node, domain.depth(level));
  const int blocks = ((rim_cells_ - 1) / domain.edge(0, level)) + 1;
  Box near;
  for (int axis = 0; axis < 3; ++axis) {
    const int at = leaf.position[axis];
    const int count = domain.nodes(axis, leaf.depth);
    const int first = domain.periodic[axis] ? at - (blocks % count) + count : std::max(at - blocks, 0);
    near =
        near.with(axis, first,
                  domain.periodic[axis] ? std::min((2 * blocks) + 1, count) : std::min(at + blocks + 1, count) - first);
  }
  const auto wrapped = [&](int axis, int at) { return at % domain.nodes(axis, leaf.depth); };
  for (int z = near.lower[2]; z < near.upper(2); ++z)
    for (int y = near.lower[1]; y < near.upper(1); ++y)
      for (int x = near.lower[0]; x < near.upper(0); ++x)
        if (layout_->level({leaf.depth, {wrapped(0, x), wrapped(1, y), wrapped(2, z)}}) > level) return (2 * level) + 1;
  return 2 * level;
}

}  // namespace amr::detail
