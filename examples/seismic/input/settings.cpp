#include "seismic/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <regex>

#include "seismic/input/layers.hpp"
#include "seismic/input/material.hpp"
#include "seismic/input/sources.hpp"
#include "seismic/input/stations.hpp"

namespace seismic {
namespace {

Grid read_grid(const amr::app::RunFile& file) {
  const auto [x, y] = file.pair("grid.corner", {-1e9, 1e9});
  Grid grid{.corner = {x, y, 0},
            .cells = {},
            .spacing = file.real("grid.spacing", {1e-6, 1e6}),
            .absorber = file.integer("absorber.cells", {0, 1024}),
            .block_cells = file.power_of_two("mesh.block_cells", {4, 256}),
            .levels = file.integer("mesh.levels", {1, 4}),
            .adaptive = file.boolean("mesh.adaptive")};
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

std::optional<Geography> read_geography(const amr::app::RunFile& file) {
  if (!file.boolean("geography.enabled")) return std::nullopt;
  return Geography({file.real("geography.longitude", {-360, 360}), file.real("geography.latitude", {-89, 89})},
                   file.real("geography.azimuth", {-360, 360}));
}

auto read_origin(const amr::app::RunFile& file) {
  namespace chrono = std::chrono;
  const std::string text = file.text("time.origin");
  const std::regex form(
      R"((\d{4})-(\d\d)-(\d\d)[T ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d(?:\.\d+)?)(?:Z|([+-]\d\d):(\d\d))?)");
  std::smatch parts;
  const bool matches = text.size() < 40 && std::regex_match(text, parts, form);
  const auto whole = [&](int at) { return matches && parts[at].matched ? std::stoi(parts[at]) : 0; };
  const chrono::year_month_day date = chrono::year(whole(1)) / whole(2) / whole(3);
  if (!date.ok())
    file.reject({"time.origin"},
                fmt::format("'time.origin' must look like 2011-03-11T05:46:24.12, not '{:.40}'", text));
  const int ahead = (60 * whole(7)) + (parts[7].str().starts_with('-') ? -whole(8) : whole(8));
  return chrono::sys_days(date) + chrono::minutes((60 * whole(4)) + whole(5) - ahead) +
         chrono::milliseconds(std::lround(1000 * std::stod(parts[6])));
}

/// The weights of a slope add up to 7/6.
double stable_step(const Settings& settings, int levels) {
  const Earth& earth = settings.earth;
  double speed = earth.fastest_speed();
  // Differences at the sea floor have second order, which leaves room for some of the frequency that the floor adds.
  if (earth.sea)
    speed =
        std::max(speed, (0.9 * speed) + (0.25 * earth.sea->vp * std::sqrt(earth.sea->density / earth.least_density())));
  // A uniform grid has no filter, but takes the same step so that the two can be compared.
  return settings.grid.spacing_at(levels - 1) / (std::numbers::sqrt3 * 7 / 6 * speed) *
         std::sqrt(1 - (levels > 1 ? settings.filter / 2 : 0));
}

/// The ground and a basin have the finest level. Where only short waves refine the mesh, the run's steps and rows stay
/// those of its coarsest grid, and each step is divided.
void choose_levels_and_steps(const amr::app::RunFile& file, Settings& settings) {
  Grid& grid = settings.grid;
  const bool needs_all = settings.earth.basin || settings.earth.has_ground();
  if (!needs_all)
    grid.levels =
        1 + settings.level_for(settings.earth.slowest_speed({grid.corner, {grid.end(0), grid.end(1), grid.end(2)}}));
  settings.subcycles = file.boolean("time.subcycle") && grid.adaptive && grid.levels > 1;
  // A wave of the fine level that takes two coarse steps would be driven by them, and grow. There is none below this
  // share of the stable step.
  constexpr double resonant_share = 0.7;
  const double limit =
      stable_step(settings, grid.levels) * (settings.subcycles ? resonant_share * (1 << (grid.levels - 1)) : 1);
  settings.schedule = amr::app::read_schedule(file, needs_all ? limit : stable_step(settings, 1));
  settings.substeps = static_cast<int>(std::ceil(settings.schedule.dt / limit));
}

}  // namespace

std::vector<double> Settings::dts() const {
  std::vector<double> steps(grid.levels);
  for (int level = 0; level < grid.levels; ++level) steps[level] = dt(level);
  return steps;
}

int Settings::level_for(double speed) const {
  int level = 0;
  while (refines == Refines::sources_and_waves && !sources.empty() && level + 1 < grid.levels &&
         speed < (1 - 1e-9) * points_per_wavelength * highest_frequency * grid.spacing_at(level))
    ++level;
  return level;
}

Settings read_settings(const amr::app::RunFile& file, Refines refines) {
  Grid grid = read_grid(file);
  const std::optional<Geography> geography = read_geography(file);
  Earth earth = read_earth(file, grid, geography);
  Settings settings{.grid = grid, .geography = geography, .earth = std::move(earth), .refines = refines};
  settings.points_per_wavelength = file.real("mesh.points_per_wavelength", {0, 1000});
  settings.is_double = file.choice("scheme.precision", {"float", "double"}) == 1;
  settings.filter = file.real("scheme.filter", {0, 1});
  settings.noise = file.real("start.noise", {0, 1e6});
  settings.record_every = file.integer("time.record_every", {1, 1e9});
  settings.origin = read_origin(file);
  settings.writes_displacement = file.boolean("seismograms.displacement");
  settings.writes_acceleration = file.boolean("seismograms.acceleration");
  if (file.boolean("maps.enabled")) settings.map_every = file.integer("maps.every", {1, 1e9});

  auto [sources, briefest] = read_sources(file, settings);
  settings.sources = std::move(sources);
  if (!briefest && settings.noise == 0)
    file.reject({"source"}, "there is no [[source]] and no 'start.noise', so nothing would move");
  settings.highest_frequency = briefest
                                   ? std::ranges::min(settings.sources, {}, &Earthquake::duration).highest_frequency()
                                   : settings.earth.attenuation.reference_frequency();
  choose_levels_and_steps(file, settings);
  if (briefest && 2 / settings.highest_frequency < 4 * settings.schedule.dt * (1 - 1e-12))
    briefest->reject(fmt::format("{} must last at least 4 steps of {:.3g}, or they would miss its moment",
                                 briefest->who(), settings.schedule.dt));
  settings.stations = read_stations(file, settings);
  return settings;
}

}  // namespace seismic
