#include "probes/gather.hpp"

#include <algorithm>
#include <vector>

namespace amr::detail {

void gather_box(FieldState& field, const Excerpt& excerpt, std::span<std::byte> host) {
  MeshState& mesh = *field.mesh();
  if (mesh.comm().is_alone()) return field.extract({&excerpt, 1}, host, true);

  const auto& [level, box, to] = excerpt;
  const Domain& domain = mesh.domain();
  std::vector<Excerpt> parts;
  for (const Block& block : mesh.layout().blocks()) {
    // Blocks that are smaller than those of `level` leave it to the one in their ancestor's lower corner.
    const Node own = domain.node_of(block);
    const Node node = ancestor(own, std::min(own.depth, domain.depth(level)));
    if (domain.region(node, block.level).lower != domain.region_of(block).lower) continue;
    const Box cells = domain.region(node, level);
    Box part = box;
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_last = node.position[axis] == domain.nodes(axis, node.depth) - 1;
      const int first = node.position[axis] == 0 ? box.lower[axis] : std::max(box.lower[axis], cells.lower[axis]);
      const int end = is_last ? box.upper(axis) : std::min(box.upper(axis), cells.upper(axis));
      part = part.with(axis, first, std::max(0, end - first));
    }
    if (volume(part.size) > 0) parts.push_back({level, part, to.moved(difference(part.lower, box.lower))});
  }
  field.extract(parts, host, false);
  mesh.comm().combine(host, Combination::or_of_bytes);
}

}  // namespace amr::detail
