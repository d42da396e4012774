#include "mesh/fine_faces.hpp"

#include <utility>

namespace amr::detail {

FineFaces::FineFaces(Backend& backend, const Layout& layout, int axis) {
  const Domain& domain = layout.domain();
  std::vector<std::int64_t> entries(2 * layout.blocks().size(), -1);
  for (const int level : layout.levels_in_use()) {
    if (level == layout.levels_in_use().back()) break;
    const LevelGrid& grid = layout.grid_in_parents(level);
    for (const int way : {-1, 1}) {
      Index step{};
      step[axis] = -way;
      const std::int64_t first = size;
      std::vector<Block> blocks;
      for (const Block& coarse : layout.blocks()) {
        if (coarse.level != level - 1 || !has(coarse.interfaces, direction_number(step[0], step[1], step[2]))) continue;
        const auto fine = domain.neighbour(domain.node_of(coarse), step);
        if (!fine || layout.level(*fine) != level) continue;
        entries[(2 * coarse.slot) + (way < 0 ? 1 : 0)] = size;
        size += points_in(grid, 1U << axis);
        blocks.push_back({.offset = 0, .position = fine->position, .level = level, .slot = -1, .interfaces = 0});
      }
      if (blocks.empty() && !layout.is_shared()) continue;
      planes.push_back({{1U << axis, &grid, {backend, std::move(blocks)}}, first});
      planes.back().group.shift[axis] = way < 0 ? -(1 << grid.edge_log2) : 0;
    }
  }
  table = {backend, std::move(entries)};
}

}  // namespace amr::detail
