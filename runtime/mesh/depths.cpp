#include "mesh/depths.hpp"

namespace amr::detail {

std::vector<std::uint8_t> block_depths(const Layout& layout, bool to_boundaries) {
  constexpr std::uint8_t deepest = 255;
  const Domain& domain = layout.domain();
  std::vector<std::uint8_t> depths(layout.blocks().size(), deepest);
  std::vector<const Block*> queue;
  for (const Block& block : layout.blocks()) {
    if (block.interfaces == 0 && layout.is_inner(block) &&
        !(to_boundaries && domain.touches_boundary(domain.node_of(block))))
      continue;
    depths[block.slot] = 0;
    queue.push_back(&block);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int depth = depths[queue[next]->slot] + 1;
    for (int direction = domain.first_direction(), left = domain.directions(); left > 0; ++direction, --left) {
      const Block* other = layout.peer(*queue[next], direction);
      if (other == nullptr || depths[other->slot] <= depth) continue;
      depths[other->slot] = static_cast<std::uint8_t>(depth);
      queue.push_back(other);
    }
  }
  return depths;
}

}  // namespace amr::detail
