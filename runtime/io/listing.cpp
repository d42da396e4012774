#include "io/listing.hpp"

namespace amr::detail {

Listing::Listing(const Layout& layout, std::span<const int> order, Axes nodal, int components,
                 std::optional<int> level) {
  for (const int number : order) {
    if (layout.levels()[number] < level.value_or(0)) continue;
    const int listed_level = level.value_or(layout.levels()[number]);
    const Index block = layout.domain().position(number);
    const Box box = layout.domain().closed_box(block, listed_level, nodal);
    if (layout.owns(block)) {
      if (excerpts.empty()) first_block = blocks, first_point = points;
      excerpts.push_back({listed_level, box, interleaved(Space::target, own_points, box.size, components)});
      own_points += volume(box.size);
    }
    ++blocks;
    points += volume(box.size);
  }
}

}  // namespace amr::detail
