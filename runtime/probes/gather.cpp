#include "probes/gather.hpp"

#include <algorithm>
#include <vector>

namespace amr::detail {

void gather_box(FieldState& field, const Excerpt& excerpt, std::span<std::byte> host) {
  MeshState& mesh = *field.mesh();
  if (mesh.comm().is_alone()) return field.extract({&excerpt, 1}, host, true);

  const auto& [level, box, to] = excerpt;
  std::vector<Excerpt> parts;
  for (const Block& block : mesh.layout().blocks()) {
    const Box cells = mesh.domain().region(block.position, level);
    Box part = box;
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_last = block.position[axis] == mesh.domain().blocks[axis] - 1;
      const int first = block.position[axis] == 0 ? box.lower[axis] : std::max(box.lower[axis], cells.lower[axis]);
      const int end = is_last ? box.upper(axis) : std::min(box.upper(axis), cells.upper(axis));
      part = part.with(axis, first, std::max(0, end - first));
    }
    if (volume(part.size) > 0) parts.push_back({level, part, to.moved(difference(part.lower, box.lower))});
  }
  field.extract(parts, host, false);
  mesh.comm().combine(host, Combination::or_of_bytes);
}

}  // namespace amr::detail
