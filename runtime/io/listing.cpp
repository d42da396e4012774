#include "io/listing.hpp"

namespace amr::detail {

Listing::Listing(const Layout& layout, std::span<const Leaf> order, Axes nodal, int components) {
  for (const Leaf& block : order) {
    const Box box = layout.domain().closed_box(block, nodal);
    if (layout.owns(layout.domain().node_of(block))) {
      if (excerpts.empty()) first_block = blocks, first_point = points;
      excerpts.push_back({block.level, box, interleaved(Space::target, own_points, box.size, components)});
      own_points += volume(box.size);
    }
    ++blocks;
    points += volume(box.size);
  }
}

}  // namespace amr::detail
