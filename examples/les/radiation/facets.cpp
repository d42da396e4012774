#include "les/radiation/facets.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace les {
namespace {

constexpr int roof_material = 3;
constexpr int wall_material = 4;

int in_cells(double height, double spacing) { return static_cast<int>(std::lround(height / spacing)); }

int ground_material(const Site& site, std::size_t column) {
  return std::max(static_cast<int>(value_in(site.classes, column)) - 1, 0);
}

}  // namespace

std::vector<Column> columns_of(const Site& site, const Settings& settings) {
  const Grid& grid = settings.grid;
  std::vector<Column> columns(static_cast<std::size_t>(grid.cells[0]) * grid.cells[1]);
  for (std::size_t number = 0; number < columns.size(); ++number) {
    Column& column = columns[number];
    column.height = in_cells(value_in(site.roofs, number), grid.spacing(2));
    const int tree = in_cells(value_in(site.trees, number), grid.spacing(2));
    if (tree == 0 || !settings.trees) continue;
    const int crown = std::max(in_cells(tree * settings.trees->crown, 1), 1);
    column.crown_top = column.height + tree;
    column.crown_bottom = column.crown_top - crown;
    column.foliage = settings.trees->leaf_area_index / (crown * grid.spacing(2));
  }
  return columns;
}

Facets::Facets(const Site& site, const Settings& settings) : columns(columns_of(site, settings)) {
  const Grid& grid = settings.grid;
  const double globe = std::max(settings.street_height / grid.spacing(2), 0.5);
  scene = {.cells = {grid.cells[0], grid.cells[1]},
           .periodic = {settings.sides.is_periodic(0), settings.sides.is_periodic(1)},
           .spacing = {grid.spacing(0), grid.spacing(1), grid.spacing(2)},
           .globe_height = globe - std::floor(globe)};
  const double footprint = grid.spacing(0) * grid.spacing(1);
  const auto for_each_column = [&](const auto& visit) {
    for (int y = 0; y < grid.cells[1]; ++y)
      for (int x = 0; x < grid.cells[0]; ++x) {
        const std::size_t number = (static_cast<std::size_t>(y) * grid.cells[0]) + x;
        visit(x, y, number, value_in(site.roofs, number) > value_in(site.ground, number));
      }
  };
  for_each_column([&](int x, int y, std::size_t number, bool is_built) {
    add({x, y, columns[number].height, top_facet, is_built ? roof_material : ground_material(site, number),
         is_built ? 1 : 0},
        footprint);
  });
  for_each_column([&](int x, int y, std::size_t number, bool is_built) {
    const int z = std::min(columns[number].height + static_cast<int>(globe), grid.cells[2] - 1);
    add({x, y, z, is_built ? no_facet : globe_facet, 0, 0}, 0);
  });
  for_each_column([&](int x, int y, std::size_t number, bool /*is_built*/) {
    add_walls(site, x, y);
    Column& column = columns[number];
    column.first_leaves = static_cast<int>(places.size());
    for (int z = column.crown_bottom; z < column.crown_top; ++z)
      add({x, y, z, leaf_facet, leaf_material, 0}, 2 * column.foliage * footprint * grid.spacing(2));
    scene.highest = std::max({scene.highest, column.height, column.crown_top});
  });
  while (places.size() % (std::size_t{facets_in_row} * facets_in_row) != 0)
    add({0, 0, columns[0].height, no_facet, 0, 0}, 0);
  scene.sky = static_cast<int>(places.size());
}

void Facets::add(const Place& place, double area) {
  if (places.size() == 1U << 30U) throw std::runtime_error("the site has more than 2^30 facets");
  places.push_back(place);
  areas.push_back(area);
}

void Facets::add_walls(const Site& site, int x, int y) {
  const Column& own = columns[(static_cast<std::size_t>(y) * scene.cells[0]) + x];
  for (int kind = 0; kind < 4; ++kind) {
    walls.push_back(static_cast<int>(places.size()));
    const int axis = kind / 2;
    std::array beside{x, y};
    beside[axis] += kind % 2 == 0 ? -1 : 1;
    if ((beside[axis] < 0 || beside[axis] == scene.cells[axis]) && !scene.periodic[axis]) continue;
    beside[axis] = (beside[axis] + scene.cells[axis]) % scene.cells[axis];
    const std::size_t other = (static_cast<std::size_t>(beside[1]) * scene.cells[0]) + beside[0];
    for (int z = own.height; z < columns[other].height; ++z) {
      const bool is_built = z >= in_cells(value_in(site.ground, other), scene.spacing[2]);
      add({x, y, z, kind, is_built ? wall_material : ground_material(site, other), is_built ? 1 : 0},
          scene.spacing[1 - axis] * scene.spacing[2]);
    }
  }
}

std::vector<std::array<double, 3>> Facets::positions() const {
  std::vector<std::array<double, 3>> all;
  all.reserve(places.size());
  for (const Place& place : places)
    all.push_back({(place[0] + 0.5) * scene.spacing[0], (place[1] + 0.5) * scene.spacing[1],
                   (place[2] + (place[kind_of] == globe_facet ? scene.globe_height : 0.5)) * scene.spacing[2]});
  return all;
}

}  // namespace les
