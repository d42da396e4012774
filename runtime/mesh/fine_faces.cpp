#include "mesh/fine_faces.hpp"

#include <utility>

namespace amr::detail {

FineFaces::FineFaces(Processor& processor, const Layout& layout, int axis) {
  const Domain& domain = layout.domain();
  std::vector<std::int64_t> entries(2 * layout.blocks().size(), -1);
  std::span<const Block> left = layout.blocks();
  for (const CellWork& work : layout.cell_work()) {
    const int level = work.grid->level;
    for (const int way : {-1, 1}) {
      Index step{};
      step[axis] = way;
      const std::int64_t first = size;
      std::vector<Block> blocks;
      for (const Block& block : left.first(work.blocks.size())) {
        const auto other = block.jumps != 0 ? domain.neighbour(block.position, step) : std::nullopt;
        if (!other || layout.level(*other) >= level) continue;
        entries[(2 * layout.block(*other).slot) + (way < 0 ? 1 : 0)] = size;
        size += points_in(*work.grid, 1U << axis);
        blocks.push_back(block);
      }
      if (blocks.empty()) continue;
      planes.push_back({{1U << axis, level, {processor, std::move(blocks)}}, first});
      planes.back().group.shift[axis] = way < 0 ? -domain.edge(axis, level) : 0;
    }
    left = left.subspan(work.blocks.size());
  }
  table = {processor, std::move(entries)};
}

}  // namespace amr::detail
