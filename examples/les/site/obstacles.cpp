#include "les/site/obstacles.hpp"

#include <algorithm>

namespace les {
namespace {

/// In finest cells, from an obstacle to a coarse-fine interface. It exceeds the 3 coarse cells that a halo is
/// interpolated from.
constexpr int margin = 8;

/// Over a column of blocks and its margin.
float highest_roof(const Plan& roofs, const Settings& settings, int block_x, int block_y) {
  const Grid& grid = settings.grid;
  const auto columns_near = [&](int axis, int block) {
    const int cells = grid.cells[axis];
    std::vector<std::size_t> columns;
    for (int at = (block * grid.finest_edge()) - margin; at < ((block + 1) * grid.finest_edge()) + margin; ++at)
      if (settings.sides.is_periodic(axis) || (at >= 0 && at < cells))
        columns.push_back((at + (margin * cells)) % cells);
    return columns;
  };
  float highest = 0;
  const std::vector<std::size_t> along_x = columns_near(0, block_x);
  for (const std::size_t y : columns_near(1, block_y))
    for (const std::size_t x : along_x) highest = std::max(highest, roofs[(y * grid.cells[0]) + x]);
  return highest;
}

bool meets_box(const Grid& grid, const std::array<int, 3>& block) {
  for (std::size_t axis = 0; axis < grid.refined_box.size() / 2; ++axis) {
    const double width = grid.finest_edge() * grid.spacing(static_cast<int>(axis));
    // A box that ends on a block's side does not reach beyond it by rounding.
    if (grid.refined_box[(2 * axis) + 1] / width < block[axis] + 1e-9 ||
        grid.refined_box[2 * axis] / width > block[axis] + 1 - 1e-9)
      return false;
  }
  return !grid.refined_box.empty();
}

}  // namespace

double frontal_area(const Plan& roofs, const Grid& grid) {
  double area = 0;
  for (auto row = roofs.begin(); row != roofs.end(); row += grid.cells[0]) {
    const float highest = *std::max_element(row, row + grid.cells[0]);
    area += grid.spacing(1) * (grid.dimensions == 2 && highest > 0 ? 1 : highest);
  }
  return area;
}

std::vector<std::array<int, 3>> finest_blocks(const Site& site, const Settings& settings) {
  const Grid& grid = settings.grid;
  Plan roofs = site.roofs;
  roofs.resize(std::max(roofs.size(), site.trees.size()));
  for (std::size_t column = 0; column < site.trees.size(); ++column) roofs[column] += site.trees[column];
  const int edge = grid.finest_edge();
  const int layers = grid.dimensions == 3 ? grid.cells[2] / edge : 1;
  std::vector<std::array<int, 3>> blocks;
  for (int y = 0; y < grid.cells[1] / edge; ++y)
    for (int x = 0; x < grid.cells[0] / edge; ++x) {
      const float roof = roofs.empty() ? 0 : highest_roof(roofs, settings, x, y);
      for (int z = 0; z < layers; ++z) {
        const bool touches_the_ground = settings.sides.is_periodic(2) && (layers - 1 - z) * edge < margin;
        const bool is_near =
            roof > 0 && (z == 0 || touches_the_ground || (z * edge) - margin + 0.5 < roof / grid.spacing(2));
        // The ground's law and the street map both hang on the height of the lowest cells.
        const bool is_in_street =
            settings.heat.is_over_rough_ground && z * edge * grid.spacing(2) <= settings.street_height;
        if (is_near || is_in_street || meets_box(grid, {x, y, z})) blocks.push_back({x, y, z});
      }
    }
  return blocks;
}

}  // namespace les
