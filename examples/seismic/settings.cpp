#include "seismic/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include <amr/app.hpp>

namespace seismic {
namespace {

using amr::app::RunFile;

constexpr amr::app::Range any_length{-1e12, 1e12};
constexpr amr::app::Range speeds{20, 1e5};
constexpr amr::app::Range frequencies{1e-9, 1e12};

Grid read_grid(const RunFile& file) {
  Grid grid{.cells = {},
            .spacing = file.real("grid.spacing", {1e-6, 1e6}),
            .absorber = file.integer("absorber.cells", {0, 1024}),
            .block_cells = file.power_of_two("mesh.block_cells", {4, 256}),
            .levels = file.integer("mesh.levels", {1, 4}),
            .adaptive = file.boolean("mesh.adaptive")};
  if (file.tables("basin").empty()) grid.levels = 1;
  const std::vector<double> cells = file.numbers("grid.cells", {"x", "y", "z"}, {1, 1 << 16});
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = static_cast<int>(cells[axis]);
    if (grid.cells[axis] != cells[axis]) file.reject({"grid.cells"}, "'grid.cells' must be whole numbers");
    if (grid.upper(axis) <= grid.lower(axis))
      file.reject({"grid.cells", "absorber.cells"},
                  fmt::format("'absorber.cells' = {} leaves nothing of the {} cells along {} in 'grid.cells'",
                              grid.absorber, grid.cells[axis], "xyz"[axis]));
  }
  return grid;
}

Attenuation read_attenuation(const RunFile& file) {
  const std::vector<double> band = file.numbers("attenuation.band", {"lowest", "highest"}, frequencies);
  if (band[0] >= band[1])
    file.reject({"attenuation.band"}, "'attenuation.band' must rise from its first frequency to its second");
  return {{band[0], band[1]}, file.real("attenuation.reference_frequency", frequencies)};
}

Material read_material(const RunFile& file, const std::string& table, const Attenuation& attenuation) {
  const std::string vp = table + "vp";
  const std::string vs = table + "vs";
  const auto is_below = [&](const std::string& key, double least) {
    const double value = file.real(key, {-1e300, 1e300});
    return value > 0 && value < least;
  };
  for (const std::string& speed : {vp, vs})
    if (is_below(speed, 15)) file.reject_unit(speed, "m/s, not km/s");
  if (is_below(table + "density", 25)) file.reject_unit(table + "density", "kg/m3, not g/cm3");
  const Material material{file.real(vp, speeds), file.real(vs, speeds), file.real(table + "density", {100, 1e5}),
                          file.real(table + "qp", {1, 1e30}), file.real(table + "qs", {1, 1e30})};
  if (3 * material.vp * material.vp <= 4 * material.vs * material.vs)
    file.reject({vp, vs},
                fmt::format("'{}' = {} is not physical: a positive bulk modulus needs over 1.155 times '{}' = {}", vp,
                            material.vp, vs, material.vs));
  const Rock rock = attenuation.rock(material);
  if (3 * rock.p.relaxed <= 4 * rock.s.relaxed || 3 * rock.p.unrelaxed <= 4 * rock.s.unrelaxed)
    file.reject({table + "qp", table + "qs"},
                fmt::format("'{0}qp' = {1} and '{0}qs' = {2} are not physical: the bulk modulus turns negative at some "
                            "frequencies",
                            table, material.qp, material.qs));
  return material;
}

std::vector<Layer> read_layers(const RunFile& file, const Grid& grid, const Attenuation& attenuation) {
  std::vector<Layer> layers;
  for (const std::string& table : file.tables("layer")) {
    const std::string key = table + "top";
    const double top = file.real(key, any_length);
    if (layers.empty() && top != 0) file.reject({key}, fmt::format("'{}' must be 0, the surface, not {}", key, top));
    if (!layers.empty() && top <= layers.back().top)
      file.reject({key}, fmt::format("the layers are out of order: '{}' = {} must lie below the top before it, {}", key,
                                     top, layers.back().top));
    layers.push_back({top, read_material(file, table, attenuation)});
  }
  if (layers.empty())
    file.reject({"layer"}, "there is no [[layer]]; a run file that has any list must give its own layers");
  std::erase_if(layers, [&](const Layer& layer) { return layer.top >= grid.cells[2] * grid.spacing; });
  return layers;
}

/// `what` reaches as far as `at` along the axis.
void check_place(const RunFile& file, const Grid& grid, const std::string& key, const std::string& what, int axis,
                 double at) {
  if (at >= grid.lower(axis) && at <= grid.upper(axis)) return;
  const bool is_outside = at < 0 || at > grid.cells[axis] * grid.spacing;
  file.reject({key, "grid.cells", "grid.spacing", "absorber.cells"},
              fmt::format("{} lies {}: '{}' puts it at {} = {:.10g}, which must be from {:.10g} to {:.10g}", what,
                          is_outside ? "outside the domain" : "inside the absorbing layer", key, "xyz"[axis], at,
                          grid.lower(axis), grid.upper(axis)));
}

std::array<double, 3> read_position(const RunFile& file, const Grid& grid, const std::string& table,
                                    const std::string& what) {
  const std::vector<double> at = file.numbers(table + "position", {"x", "y", "z"}, any_length);
  for (int axis = 0; axis < 3; ++axis) check_place(file, grid, table + "position", what, axis, at[axis]);
  return {at[0], at[1], at[2]};
}

std::optional<Basin> read_basin(const RunFile& file, const Grid& grid, const Attenuation& attenuation) {
  const std::vector<std::string> tables = file.tables("basin");
  if (tables.empty()) return std::nullopt;
  if (tables.size() > 1) file.reject({"basin"}, "there may be only one [[basin]]");
  const std::string key = tables[0] + "radii";
  const std::vector<double> radii = file.numbers(key, {"x", "y", "depth"}, {grid.finest_spacing(), any_length.most});
  const Bowl bowl{file.pair(tables[0] + "centre", any_length), {radii[0], radii[1], radii[2]}};
  for (int axis = 0; axis < 2; ++axis) {
    check_place(file, grid, tables[0] + "centre", "the basin", axis, bowl.centre[axis]);
    for (const int way : {-1, 1})
      check_place(file, grid, key, "the basin's edge", axis, bowl.centre[axis] + (way * radii[axis]));
  }
  check_place(file, grid, key, "the basin's bottom", 2, radii[2]);
  return Basin{bowl, read_material(file, tables[0], attenuation)};
}

std::vector<Earthquake> read_sources(const RunFile& file, const Grid& grid, double dt) {
  std::vector<Earthquake> sources;
  for (const std::string& table : file.tables("source")) {
    // A moment of 1 gives a Green's function. No earthquake has had 3e23.
    const double moment = file.real(table + "moment", {-1e300, 1e300});
    if (moment > 1 && moment <= 10)
      file.reject_unit(table + "moment", fmt::format("N m. A magnitude of {} is a moment of {:.3g}", moment,
                                                     std::pow(10, (1.5 * moment) + 9.1)));
    if (moment > 1e24 && moment <= 1e28) file.reject_unit(table + "moment", "N m, not dyne cm: divide by 1e7");
    sources.push_back(
        {read_position(file, grid, table, fmt::format("source {}", sources.size() + 1)),
         double_couple(file.real(table + "moment", {0, 1e28}), file.real(table + "strike", {-360, 360}),
                       file.real(table + "dip", {0, 90}), file.real(table + "rake", {-360, 360})),
         static_cast<TimeFunction>(file.choice(table + "time_function", {"kupper", "triangle", "gaussian"})),
         file.real(table + "start", {0, 1e12}), file.real(table + "duration", {1e-12, 1e12})});
    if (sources.back().duration < 4 * dt)
      file.reject(
          {table + "duration"},
          fmt::format("'{}duration' must last at least 4 steps of {:.3g}, or they would miss its moment", table, dt));
  }
  return sources;
}

std::vector<Station> read_stations(const RunFile& file, const Grid& grid) {
  constexpr std::size_t longest_name = 64;
  std::vector<Station> stations;
  std::set<std::string> names;
  for (const std::string& table : file.tables("station")) {
    const std::string key = table + "name";
    const std::string name = file.text(key);
    if (name.empty() || name.size() > longest_name)
      file.reject({key}, fmt::format("'{}' must have from 1 to {} bytes", key, longest_name));
    if (!names.insert(name).second) file.reject({key}, fmt::format("two stations have the name '{}'", name));
    stations.push_back({name, read_position(file, grid, table, fmt::format("station '{}'", name))});
  }
  return stations;
}

/// The weights of a slope add up to 7/6.
double stable_step(const Settings& settings) {
  // A uniform grid has no filter, but takes the same step so that the two can be compared.
  const bool filters = settings.grid.levels > 1;
  return settings.grid.finest_spacing() / (std::numbers::sqrt3 * 7 / 6 * settings.fastest_speed()) *
         std::sqrt(1 - (filters ? settings.filter / 2 : 0));
}

}  // namespace

std::vector<std::pair<Material, double>> Settings::layers_in(double top, double bottom) const {
  std::vector<std::pair<Material, double>> parts;
  auto layer = std::prev(std::ranges::upper_bound(layers, std::max(top, 0.0), {}, &Layer::top));
  for (double from = top; from < bottom; ++layer) {
    const double to = std::next(layer) == layers.end() ? bottom : std::min(bottom, std::next(layer)->top);
    parts.emplace_back(layer->material, (to - std::exchange(from, to)) / (bottom - top));
  }
  return parts;
}

Laminate Settings::mean_rock(double top, double bottom, bool attenuates) const {
  const auto strata = [&](double from, double to) {
    Strata all;
    for (const auto& [material, share] : layers_in(from, to))
      all.emplace_back(attenuates ? attenuation.rock(material) : lossless(material), share);
    return all;
  };
  return laminate({strata(top, (top + bottom) / 2), strata((top + bottom) / 2, bottom)});
}

double Settings::fastest_speed() const {
  const auto speed = [&](const Material& material) {
    return std::sqrt(attenuation.rock(material).p.unrelaxed / material.density);
  };
  double fastest = basin ? speed(basin->material) : 0;
  for (const Layer& layer : layers) fastest = std::max(fastest, speed(layer.material));
  return fastest;
}

double Settings::highest_frequency() const {
  if (sources.empty()) return attenuation.reference_frequency();
  return std::ranges::max(sources, {}, &Earthquake::highest_frequency).highest_frequency();
}

double Settings::trusted_frequency() const {
  double crossings = basin ? basin->material.vs / grid.finest_spacing() : INFINITY;
  for (const Layer& layer : layers)
    crossings = std::min(crossings, layer.material.vs / (grid.adaptive ? grid.spacing : grid.finest_spacing()));
  return crossings / 6;
}

Settings read_settings(const RunFile& file) {
  Settings settings{read_grid(file), read_attenuation(file)};
  settings.layers = read_layers(file, settings.grid, settings.attenuation);
  settings.basin = read_basin(file, settings.grid, settings.attenuation);
  settings.is_double = file.choice("scheme.precision", {"float", "double"}) == 1;
  settings.filter = file.real("scheme.filter", {0, 1});
  settings.noise = file.real("start.noise", {0, 1e6});
  settings.schedule = amr::app::read_schedule(file, stable_step(settings));
  settings.record_every = file.integer("time.record_every", {1, 1e9});
  settings.sources = read_sources(file, settings.grid, settings.schedule.dt);
  settings.stations = read_stations(file, settings.grid);
  if (!settings.basin) {
    file.reject_idle({"scheme.filter"}, "basin");
    if (file.integer("mesh.levels", {1, 4}) > 1) file.reject_idle({"mesh.levels"}, "basin");
  }
  if (settings.sources.empty() && settings.noise == 0)
    file.reject({"source"}, "there is no [[source]] and no 'start.noise', so nothing would move");
  return settings;
}

}  // namespace seismic
