#include "seismic/input/volume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "formats/lines.hpp"
#include "seismic/input/material.hpp"
#include "seismic/input/relief.hpp"

namespace seismic {
namespace {

/// Stores the node, and keeps the slowest material of its depth and the fastest of the layer.
void set_node(Earth& earth, std::size_t layer, std::size_t at, const Material& material) {
  const Rock rock = earth.attenuation.rock(material);
  const auto speeds_of = [&](Stiffness m) {
    return std::array{static_cast<float>(std::sqrt(m.relaxed / rock.density)),
                      static_cast<float>(std::sqrt(m.unrelaxed / rock.density))};
  };
  earth.volume.nodes[at] = {static_cast<float>(rock.density), speeds_of(rock.p), speeds_of(rock.s)};
  Material& slowest = earth.volume.slowest[at / (earth.volume.nodes.size() / earth.volume.depths.size())];
  if (slowest.vs == 0 || material.vs < slowest.vs) slowest = material;
  Material& fastest = earth.layers[layer].material;
  if (fastest.vp == 0 || earth.volume.nodes[at].vp[1] > speeds_of(earth.attenuation.rock(fastest).p)[1])
    fastest = material;
}

void make_room(Earth& earth, std::size_t layer, std::array<std::size_t, 2> columns, const std::vector<double>& depths) {
  earth.outline.nodes = {static_cast<int>(columns[0]), static_cast<int>(columns[1]), static_cast<int>(depths.size())};
  earth.volume = {std::vector<Node>(columns[0] * columns[1] * depths.size()), depths,
                  std::vector<Material>(depths.size())};
  earth.layers[layer].material = {};
}

class VolumeFile {
 public:
  VolumeFile(const amr::app::RunFile& file, const std::string& table)
      : file_(&file),
        table_(table),
        path_(file.path(table + "volume")),
        names_(amr::GriddedVariable::names_in(path_, 3)),
        vp_(required({"vp"})) {
    const Chart::Axis& vertical = vp_.axes()[2];
    if (is_in_km(vertical.units)) refuse("its depths are in km, and must be in metres");
    const std::string name = formats::in_lower_case(vertical.name);
    depths_ = vertical.positions;
    are_heights_ = !vertical.positive.empty() || name == "height" || name == "elevation" || name == "altitude";
    if (!are_heights_) return;
    std::ranges::reverse(depths_);
    for (double& depth : depths_) depth = -depth;
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    throw std::runtime_error(fmt::format("{}: {}", path_.string(), problem));
  }

  [[nodiscard]] Chart chart(const Grid& grid, const std::optional<Geography>& geography) const {
    return {grid, geography, vp_.axes()[0], vp_.axes()[1], path_.string()};
  }

  /// Keeps the depths that act from `top` to `bottom`, and requires those from `from` to `to`.
  const std::vector<double>& choose_depths(double top, double bottom, double from, double to) {
    const double above = depths_.size() > 1 ? 0.501 * (depths_[1] - depths_[0]) : 0;
    const double below = depths_.size() > 1 ? 0.501 * (depths_.back() - depths_.end()[-2]) : 0;
    if (depths_.front() - above > from || depths_.back() + below < to)
      refuse(
          fmt::format("it does not cover the box. Its depths run from {:.8g} to {:.8g}, but the layer from {:.8g} to "
                      "{:.8g}{}",
                      depths_.front(), depths_.back(), from, to,
                      depths_.back() > 0 && 100 * depths_.back() < to
                          ? ". They seem to be in km, and must be in metres"
                          : (depths_.back() <= 0 ? ". Heights need the attribute positive = \"up\"" : "")));
    const auto first = std::max(std::ranges::upper_bound(depths_, top) - 1 - depths_.begin(), std::ptrdiff_t{0});
    const auto end = std::min(std::ranges::lower_bound(depths_, bottom) + 1 - depths_.begin(), std::ssize(depths_));
    first_ = are_heights_ ? depths_.size() - end : first;
    return depths_ = {depths_.begin() + first, depths_.begin() + end};
  }

  /// Depth after depth. What the file lacks comes from the key of the first name.
  [[nodiscard]] std::vector<float> values(const Chart& chart, const amr::app::Names& names,
                                          amr::app::Range range) const {
    const std::size_t plane = chart.count[0] * chart.count[1];
    const std::string key = table_ + std::string(names[0]);
    if (name_among(names).empty() && file_->has(key))
      return std::vector(plane * depths_.size(), static_cast<float>(file_->real(key, range)));
    file_->reject_idle({key}, table_ + "volume");
    const amr::GriddedVariable variable = required(names);
    for (int axis = 0; axis < 3; ++axis)
      if (variable.axes()[axis].positions != vp_.axes()[axis].positions)
        refuse(fmt::format("'{}' has other coordinates than vp", name_among(names)));
    if (is_in_km(variable.attribute("units")))
      refuse(fmt::format("'{}' is in km/s, and must be in m/s", name_among(names)));
    const std::vector<double> stored =
        variable.read({chart.first[0], chart.first[1], first_}, {chart.count[0], chart.count[1], depths_.size()});
    std::vector<float> all(stored.size());
    for (std::size_t k = 0; k < depths_.size(); ++k)
      std::copy_n(&stored[plane * (are_heights_ ? depths_.size() - 1 - k : k)], plane, &all[plane * k]);
    return all;
  }

 private:
  [[nodiscard]] std::string name_among(const amr::app::Names& names) const {
    for (const std::string_view wanted : names)
      for (const std::string& name : names_)
        if (formats::in_lower_case(name) == wanted) return name;
    return {};
  }

  [[nodiscard]] amr::GriddedVariable required(const amr::app::Names& names) const {
    if (name_among(names).empty())
      refuse(fmt::format("it has no variable '{}' of three dimensions{}", fmt::join(names, "' or '"),
                         names[0] == "vp" ? "" : fmt::format(", and there is no key '{}{}'", table_, names[0])));
    return {path_, name_among(names), 3};
  }

  const amr::app::RunFile* file_;
  std::string table_;
  std::filesystem::path path_;
  std::vector<std::string> names_;
  amr::GriddedVariable vp_;
  std::vector<double> depths_;
  bool are_heights_ = false;
  std::size_t first_ = 0;
};

/// For each column of nodes, the depth below which it must have rock, or -infinity if it is not used. A file's own idea
/// of the ground may differ from the map's by a cell, and by more in the absorber, where the ground is smoothed.
std::vector<double> covers_of(const Chart& chart, const Grid& grid, const Earth& earth, const Layer& layer) {
  const Lattice& lattice = earth.outline.lattice;
  std::vector<double> covers(chart.count[0] * chart.count[1], -HUGE_VAL);
  for (int point = 0; point < lattice.size(); ++point) {
    double cover = layer.sheet >= 0 ? earth.sheets[layer.sheet + point] : layer.top.least;
    if (earth.has_ground()) {
      cover = std::max(cover, earth.sheets[earth.outline.ground + point] + grid.spacing);
      const std::array index{point % lattice.points[0], point / lattice.points[0]};
      for (int axis = 0; axis < 2; ++axis)
        if (const double at = lattice.corner[axis] + (index[axis] * lattice.spacing);
            at < grid.lower(axis) || at > grid.upper(axis))
          cover = grid.end(2);
    }
    chart.for_each_node(point, [&](std::size_t node, double) { covers[node] = std::max(covers[node], cover); });
  }
  return covers;
}

std::string flaw_of_node(const Material& material, const Attenuation& attenuation) {
  if (std::isnan(material.vp + material.vs + material.density + material.qp + material.qs))
    return "it has a hole within the box: a value is missing";
  if (std::max({material.vp, material.vs, material.density}) > 25000)
    return "it has a hole within the box: no rock has such a value";
  if (material.vp > 0 && material.vp < 15) return "its speeds seem to be in km/s, and must be in m/s";
  if (material.density > 0 && material.density < 25) return "its density seems to be in g/cm3, and must be in kg/m3";
  return flaw_of(material, attenuation);
}

}  // namespace

void read_volume(const amr::app::RunFile& file, const std::string& table, std::size_t layer, const Grid& grid,
                 const std::optional<Geography>& geography, Earth& earth) {
  VolumeFile source(file, table);
  const Chart chart = source.chart(grid, geography);
  const double highest = earth.ground_in({grid.corner, {grid.end(0), grid.end(1), 0}}).least;
  const double top = layer == 0 ? highest : std::max(highest, earth.layers[layer].top.least);
  const double bottom = layer + 1 < earth.layers.size() ? earth.layers[layer + 1].top.greatest : HUGE_VAL;
  const std::vector<double> depths =
      source.choose_depths(top, std::min(bottom, grid.upper(2) + (grid.absorber > 0 ? grid.edge() : 0)),
                           std::max(top, 0.0), std::min(bottom, grid.upper(2)));
  const std::size_t plane = chart.count[0] * chart.count[1];
  if (plane * depths.size() > 1U << 28U) source.refuse("over 2^28 of its points lie within the box; thin it out");
  make_room(earth, layer, chart.count, depths);
  earth.outline.chart = add_sheet(earth, grid, chart.places[0]);
  add_sheet(earth, grid, chart.places[1]);

  const std::array values{source.values(chart, {"vp"}, speeds), source.values(chart, {"vs"}, speeds),
                          source.values(chart, {"density", "rho"}, densities),
                          source.values(chart, {"qp", "q"}, qualities), source.values(chart, {"qs", "q"}, qualities)};
  const std::vector<double> covers = covers_of(chart, grid, earth, earth.layers[layer]);
  for (std::size_t column = 0; column < plane; ++column) {
    if (std::isinf(covers[column])) continue;
    // Air and water may fill a column down to the first node in the ground. They take the rock below them.
    std::optional<Material> below;
    for (std::size_t k = depths.size(); k-- > 0;) {
      const std::size_t at = column + (plane * k);
      const Material material{values[0][at], values[1][at], values[2][at], values[3][at], values[4][at]};
      if (const std::string flaw = flaw_of_node(material, earth.attenuation); flaw.empty())
        below = material;
      else if (!below ||
               (depths[k] > covers[column] && (!earth.has_ground() || (k > 0 && depths[k - 1] > covers[column]))))
        source.refuse(fmt::format("{} at {} and a depth of {:.8g}", flaw, chart.describe(column), depths[k]));
      set_node(earth, layer, at, *below);
    }
  }
  // Those that have no weight must still be numbers.
  const Node any = *std::ranges::max_element(earth.volume.nodes, {}, &Node::density);
  std::ranges::replace_if(earth.volume.nodes, [](const Node& node) { return node.density == 0; }, any);
}

void set_gradient(const std::vector<std::pair<double, Material>>& profile, std::size_t layer, const Grid& grid,
                  Earth& earth) {
  std::vector<double> depths(profile.size());
  std::ranges::transform(profile, depths.begin(), [](const auto& point) { return point.first; });
  make_room(earth, layer, {1, 1}, depths);
  earth.outline.chart = add_sheet(earth, grid, std::vector<float>(2 * lattice_of(grid).size()));
  for (std::size_t at = 0; at < profile.size(); ++at) set_node(earth, layer, at, profile[at].second);
}

}  // namespace seismic
