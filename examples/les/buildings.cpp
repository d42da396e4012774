#include "les/buildings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "les/built_in_map.hpp"
#include "les/height_map.hpp"

namespace les {
namespace {

/// In finest cells, from a building to a coarse-fine interface. It exceeds the 3 coarse cells that a halo is
/// interpolated from.
constexpr int margin = 8;

/// A cell is solid if its centre is, so a roof moves to the nearest face.
float on_a_face(float height, const Grid& grid) {
  return grid.dimensions == 2 ? height : static_cast<float>(std::round(height / grid.spacing(2)) * grid.spacing(2));
}

/// Over a column of blocks and its margin.
float highest_roof(const Roofs& roofs, const Settings& settings, int block_x, int block_y) {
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

Roofs read_roofs(const amr::app::RunFile& file, const Grid& grid) {
  std::vector<double> origin = file.numbers_or("auto", "buildings.origin", {"x", "y"}, {-1e9, 1e9});
  const std::string name = file.text("buildings.map");
  if (name == "none") return {};
  const HeightMap map =
      name == "built-in" ? parse_height_map(built_in_map, "city.asc") : read_height_map(file.path("buildings.map"));
  const auto end_of_map = [&](int axis) { return map.corner[axis] + (map.cells[axis] * map.spacing[axis]); };
  if (origin.empty())
    for (int axis = 0; axis < 2; ++axis) origin.push_back((map.corner[axis] + end_of_map(axis) - grid.size[axis]) / 2);

  Roofs roofs;
  for (int y = 0; y < grid.cells[1]; ++y)
    for (int x = 0; x < grid.cells[0]; ++x)
      roofs.push_back(on_a_face(
          map.at({origin[0] + ((x + 0.5) * grid.spacing(0)), origin[1] + ((y + 0.5) * grid.spacing(1))}), grid));
  const float highest = std::ranges::max(roofs);
  if (highest == 0 && std::ranges::max(map.heights) > 0)
    file.reject(
        {"buildings.map", "buildings.origin", "mesh.size", "mesh.cells"},
        fmt::format("no building of '{}' fills a cell. The map runs from ({}, {}) to ({}, {}), and the domain "
                    "from ({}, {}) to ({}, {}). They must overlap, and be in the same unit: metres, not degrees",
                    name, map.corner[0], map.corner[1], end_of_map(0), end_of_map(1), origin[0], origin[1],
                    origin[0] + grid.size[0], origin[1] + grid.size[1]));
  if (grid.dimensions == 3 && highest > grid.height() - (grid.spacing(2) / 2))
    file.reject(
        {"buildings.map", "mesh.size"},
        fmt::format("a building of '{}' is {} high, and reaches the top of the domain at {}. Heights count from "
                    "the ground, not from the sea",
                    name, highest, grid.height()));
  // One stepped building has no ground in its map either, but covers little of the domain.
  const auto [lowest, tallest] = std::ranges::minmax(map.heights);
  if (grid.dimensions == 3 && lowest > 0 && lowest < tallest &&
      4 * std::ranges::count(roofs, 0) < 3 * std::ssize(roofs))
    file.reject({"buildings.map"},
                fmt::format("the lowest point of '{}' is {} high, so it has no ground. Heights must be in metres above "
                            "the ground, not above the sea",
                            name, lowest));
  for (int y = 0; y < grid.cells[1] && file.text("sides.x") == "inflow-outflow"; ++y)
    if (roofs[static_cast<std::size_t>(y) * grid.cells[0]] > 0)
      file.reject(
          {"buildings.map", "buildings.origin", "mesh.size", "sides.x"},
          fmt::format("the inflow at x = 0 cuts a building of '{}', at y = {:.6g}. Leave open ground there, with "
                      "'buildings.origin' or a longer 'mesh.size'",
                      name, (y + 0.5) * grid.spacing(1)));
  return highest == 0 ? Roofs() : roofs;
}

double frontal_area(const Roofs& roofs, const Grid& grid) {
  double area = 0;
  for (auto row = roofs.begin(); row != roofs.end(); row += grid.cells[0]) {
    const float highest = *std::max_element(row, row + grid.cells[0]);
    area += grid.spacing(1) * (grid.dimensions == 2 && highest > 0 ? 1 : highest);
  }
  return area;
}

std::vector<std::array<int, 3>> finest_blocks(const Roofs& roofs, const Settings& settings) {
  const Grid& grid = settings.grid;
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
