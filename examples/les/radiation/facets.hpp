// Cuts a site into facets, which kernels/facet.hpp explains.
#pragma once

#include <array>
#include <vector>

#include "les/kernels/facet.hpp"
#include "les/site/site.hpp"

namespace les {

/// With their heights and their crowns, but no numbers of facets.
std::vector<Column> columns_of(const Site& site, const Settings& settings);

/// The tops of all columns come first, then the globe of each, and then the walls and the leaves. Unused places fill
/// the last block.
struct Facets {
  Facets(const Site& site, const Settings& settings);

  /// Where each meets the air.
  [[nodiscard]] std::vector<std::array<double, 3>> positions() const;
  [[nodiscard]] double plan_area() const {
    return scene.cells[0] * scene.spacing[0] * scene.cells[1] * scene.spacing[1];
  }

  Scene scene;
  std::vector<Column> columns;
  std::vector<int> walls;  ///< the lowest of each kind around each column, from which the others run upwards
  std::vector<Place> places;
  std::vector<double> areas;

 private:
  void add(const Place& place, double area);
  void add_walls(const Site& site, int x, int y);
};

}  // namespace les
