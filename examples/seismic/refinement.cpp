#include "seismic/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace seismic {
namespace {

using Block = std::array<int, 3>;

constexpr int margin_in_cells = 2;

/// Those that overlap a box, in the ground. Without an absorber, the sides join and the box cannot grow.
std::vector<Block> blocks_around(const Grid& grid, const std::array<double, 3>& centre,
                                 const std::array<double, 3>& reach) {
  const double edge = grid.block_cells * grid.spacing;
  Block first{};
  Block end{};
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = static_cast<int>(std::floor((centre[axis] - reach[axis] - grid.lower(axis)) / edge));
    end[axis] = static_cast<int>(std::ceil((centre[axis] + reach[axis] - grid.lower(axis)) / edge));
  }
  std::vector<Block> blocks;
  for (int z = std::max(first[2], 0); z < end[2]; ++z)
    for (int y = first[1]; y < end[1]; ++y)
      for (int x = first[0]; x < end[0]; ++x)
        if (grid.absorber > 0 || z * grid.block_cells < grid.cells[2]) blocks.push_back({x, y, z});
  return blocks;
}

bool meets(const Bowl& bowl, const Grid& grid, const Block& block) {
  const double edge = grid.block_cells * grid.spacing;
  std::array<double, 3> nearest{bowl.centre[0], bowl.centre[1], 0};
  for (int axis = 0; axis < 3; ++axis) {
    const double lower = grid.lower(axis) + (block[axis] * edge);
    nearest[axis] = std::clamp(nearest[axis], lower, lower + edge);
  }
  return bowl.holds(nearest);
}

/// Each ring of blocks around the finest is a level coarser.
int level_of(const Block& block, const std::set<Block>& finest, const Grid& grid) {
  int level = 0;
  for (const Block& other : finest) {
    int rings = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int count = grid.cells[axis] / grid.block_cells;
      const int apart = std::abs(block[axis] - other[axis]);
      rings =
          std::max(rings, grid.absorber == 0 && axis < 2 && count > 0 ? std::min(apart % count, count - (apart % count))
                                                                      : apart);
    }
    level = std::max(level, grid.levels - 1 - rings);
  }
  return level;
}

}  // namespace

Bowl with_margin(Bowl bowl, const Grid& grid) {
  for (double& radius : bowl.radii) radius += margin_in_cells * grid.spacing;
  return bowl;
}

std::set<Block> finest_blocks(const Settings& settings) {
  if (!settings.basin) return {};
  const Grid& grid = settings.grid;
  const Bowl bowl = with_margin(settings.basin->bowl, grid);
  std::set<Block> finest;
  for (const Block& block : blocks_around(grid, {bowl.centre[0], bowl.centre[1], 0}, bowl.radii))
    if (meets(bowl, grid, block)) finest.insert(block);

  const double reach = margin_in_cells * grid.spacing;
  // The blocks of one source may bring an interface near another.
  for (std::size_t before = 0; settings.refines_sources && std::exchange(before, finest.size()) != finest.size();)
    for (const Earthquake& source : settings.sources) {
      const std::vector<Block> near = blocks_around(grid, source.position, {reach, reach, reach});
      const int level = level_of(near.front(), finest, grid);
      if (std::ranges::any_of(near, [&](const Block& block) { return level_of(block, finest, grid) != level; }))
        finest.insert(near.begin(), near.end());
    }
  return finest;
}

}  // namespace seismic
