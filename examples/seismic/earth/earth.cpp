#include "seismic/earth/earth.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace seismic {
namespace {

template <class Visit>
void for_each_column(const Lattice& lattice, const Bounds& bounds, Visit visit) {
  if (lattice.size() == 0) return visit(0);
  for (int j = lattice.nearest(1, bounds.lower[1]), last = lattice.nearest(1, bounds.upper[1]); j <= last; ++j)
    for (int i = lattice.nearest(0, bounds.lower[0]), end = lattice.nearest(0, bounds.upper[0]); i <= end; ++i)
      visit(lattice.offset(i, j));
}

/// The first of the nodes that act between two depths, and the one after the last.
std::pair<int, int> nodes_between(const std::vector<double>& depths, double top, double bottom) {
  const auto first = std::ranges::upper_bound(depths, top) - depths.begin() - 1;
  const auto end = std::ranges::lower_bound(depths, bottom) - depths.begin() + 1;
  return {std::max<int>(first, 0), std::min<int>(end, std::ssize(depths))};
}

}  // namespace

void Earth::complete() {
  strata.clear();
  for (const Layer& layer : layers)
    strata.push_back({attenuation.rock(layer.material), layer.top.least, layer.sheet, layer.is_gridded});
  outline.strata = static_cast<int>(strata.size());
  outline.has_bowl = basin.has_value();
  if (!basin) return;
  outline.bowl = basin->bowl;
  outline.sediment = attenuation.rock(basin->material);
}

std::vector<Stratum> Earth::level_strata(bool attenuates) const {
  std::vector<Stratum> level;
  level.reserve(layers.size());
  for (const Layer& layer : layers)
    level.push_back(
        {attenuates ? attenuation.rock(layer.material) : lossless(layer.material), layer.top.least, -1, false});
  return level;
}

double Earth::ground_at(double x, double y) const {
  if (!has_ground()) return 0;
  const Lattice& lattice = outline.lattice;
  const double u = (x - lattice.corner[0]) / lattice.spacing;
  const double v = (y - lattice.corner[1]) / lattice.spacing;
  const auto i = static_cast<int>(std::floor(u));
  const auto j = static_cast<int>(std::floor(v));
  const auto row = [&](int at) {
    return std::lerp(double{sheets[outline.ground + lattice.offset(i, at)]},
                     double{sheets[outline.ground + lattice.offset(i + 1, at)]}, u - i);
  };
  return std::lerp(row(j), row(j + 1), v - j);
}

Depths Earth::ground_in(const Bounds& bounds) const {
  if (!has_ground()) return {0, 0};
  Depths found{HUGE_VAL, -HUGE_VAL};
  for_each_column(outline.lattice, bounds, [&](int column) {
    const double depth = sheets[outline.ground + column];
    found = {std::min(found.least, depth), std::max(found.greatest, depth)};
  });
  return found;
}

bool Earth::meets_basin(const Bounds& bounds, double margin) const {
  if (!basin) return false;
  Bowl bowl = basin->bowl;
  for (double& radius : bowl.radii) radius += margin;
  const auto nearest = [&](int axis) { return std::clamp(bowl.centre[axis], bounds.lower[axis], bounds.upper[axis]); };
  if (!bowl.holds(nearest(0), nearest(1), 0)) return false;
  const Depths ground = ground_in(bounds);
  return bounds.upper[2] > ground.least &&
         bowl.holds(nearest(0), nearest(1), std::max(bounds.lower[2] - ground.greatest, 0.0));
}

bool Earth::is_level(double top, double bottom) const {
  for (std::size_t number = 0; number < layers.size(); ++number) {
    const Layer& layer = layers[number];
    if (number > 0 && layer.top.least > bottom) break;
    const bool goes_on = number + 1 == layers.size() || layers[number + 1].top.greatest >= top;
    if ((layer.sheet >= 0 && layer.top.greatest >= top) || (layer.is_gridded && goes_on)) return false;
  }
  return true;
}

std::vector<Material> Earth::materials_in(double top, double bottom) const {
  std::vector<Material> found;
  for (std::size_t number = 0; number < layers.size() && (number == 0 || layers[number].top.least < bottom); ++number) {
    if (number + 1 < layers.size() && layers[number + 1].top.greatest <= top) continue;
    if (!layers[number].is_gridded) {
      found.push_back(layers[number].material);
      continue;
    }
    const auto [first, end] = nodes_between(volume.depths, top, bottom);
    found.insert(found.end(), volume.slowest.begin() + first, volume.slowest.begin() + end);
  }
  return found;
}

double Earth::slowest_node(int column, double top, double bottom) const {
  const auto nearest = [&](int sheet) { return std::lround(sheets[outline.chart + sheet + column]); };
  const auto at = nearest(0) + (outline.nodes[0] * nearest(outline.lattice.size()));
  const auto speed = [&](int k) {
    const Node& node = volume.nodes[at + (outline.nodes[0] * outline.nodes[1] * k)];
    return (node.vs[0] + node.vs[1]) / 2.0;
  };
  const auto [first, end] = nodes_between(volume.depths, top, bottom);
  double slowest = speed(first);
  for (int k = first + 1; k < end; ++k) {
    const double from = volume.depths[k - 1];
    const auto between = [&](double z) {
      return std::lerp(speed(k - 1), speed(k),
                       std::clamp((z - from) / std::max(volume.depths[k] - from, 1e-9), 0.0, 1.0));
    };
    slowest = std::min({k == first + 1 ? HUGE_VAL : slowest, between(top), between(bottom)});
  }
  return slowest;
}

double Earth::slowest_speed(const Bounds& bounds) const {
  double slowest = HUGE_VAL;
  for_each_column(outline.lattice, bounds, [&](int column) {
    double top = std::max<double>(bounds.lower[2], has_ground() ? sheets[outline.ground + column] : 0);
    for (std::size_t number = 0; number < layers.size() && top < bounds.upper[2]; ++number) {
      double bottom = bounds.upper[2];
      if (number + 1 < layers.size()) {
        const Layer& next = layers[number + 1];
        bottom = std::min<double>(bottom, next.sheet < 0 ? next.top.least : sheets[next.sheet + column]);
      }
      if (bottom <= top) continue;
      slowest =
          std::min(slowest, layers[number].is_gridded ? slowest_node(column, top, bottom) : layers[number].material.vs);
      top = bottom;
    }
  });
  return slowest;
}

double Earth::fastest_speed() const {
  const auto speed = [&](const Material& material) {
    return std::sqrt(attenuation.rock(material).p.unrelaxed / material.density);
  };
  double fastest = std::max(basin ? speed(basin->material) : 0, sea ? sea->vp : 0);
  for (const Layer& layer : layers) fastest = std::max(fastest, speed(layer.material));
  return fastest;
}

bool Earth::attenuates() const {
  const auto loses = [](const Material& material) { return std::min(material.qp, material.qs) < 1e6; };
  const auto varies = [](const Node& node) {
    return node.vs[1] > 1.00001F * node.vs[0] || node.vp[1] > 1.00001F * node.vp[0];
  };
  return (basin && loses(basin->material)) || std::ranges::any_of(layers, loses, &Layer::material) ||
         std::ranges::any_of(volume.nodes, varies);
}

double Earth::least_density() const {
  double least = basin ? basin->material.density : HUGE_VAL;
  for (const Layer& layer : layers) least = std::min(least, layer.material.density);
  for (const Node& node : volume.nodes) least = std::min<double>(least, node.density);
  return least;
}

}  // namespace seismic
