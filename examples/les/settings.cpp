#include "les/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include <amr/app.hpp>
#include <amr/files/checkpoint.hpp>

#include "formats/lines.hpp"
#include "les/site/sounding.hpp"

namespace les {
namespace {

using amr::app::Range;
using amr::app::RunFile;

constexpr Range any{-1e9, 1e9};
constexpr Range from_zero{0, 1e9};
constexpr Range positive{1e-9, 1e9};

/// Wicker and Skamarock's, rounded down, for three stages and the orders from 2 to 6.
constexpr std::array courant_limits{1.73, 1.62, 1.26, 1.42, 1.08};
/// With one correction a step, the old pressure drives a divergent flow through the stages, which moves and diffuses
/// about twice as fast as an eddy. A mode of it with the rate z/dt leaves |z/2 + z²/6| of that pressure's error.
constexpr std::array lagging_limits{0.86, 0.77, 0.73, 0.70, 0.68};
constexpr double lagging_decay_limit = 2.18;

amr::app::Names axis_names(int dimensions) {
  return dimensions == 2 ? amr::app::Names{"x", "y"} : amr::app::Names{"x", "y", "z"};
}

void require_3d(const RunFile& file, const Grid& grid, bool is_used, std::string_view key, std::string_view instead) {
  if (is_used && grid.dimensions == 2)
    file.reject({key, "mesh.size"}, fmt::format("in 2D, '{}' must be {}", key, instead));
}

void read_cells(const RunFile& file, Grid& grid) {
  const std::vector<double> cells = file.numbers("mesh.cells", axis_names(grid.dimensions), {4, 16384});
  if (std::ranges::any_of(cells, [&](double count) { return std::fmod(count, grid.finest_edge()) != 0; }))
    file.reject(
        {"mesh.cells", "mesh.block_cells", "mesh.levels"},
        fmt::format(
            "'mesh.cells' must be multiples of {}, the finest cells along a root block with 'mesh.block_cells' = "
            "{} and 'mesh.levels' = {}, not [{}]",
            grid.finest_edge(), grid.block_cells, grid.levels, fmt::join(cells, ", ")));
  std::ranges::copy(cells, grid.cells.begin());
}

Grid read_grid(const RunFile& file) {
  Grid grid{.dimensions = file.length("mesh.size") == 2 ? 2 : 3,
            .block_cells = file.power_of_two("mesh.block_cells", {4, 1024}),
            .max_block_cells = amr::app::read_max_block_cells(file),
            .levels = file.integer("mesh.levels", {1, 10}),
            .refined_box = {},
            .tolerance = file.real_or("none", "mesh.tolerance", positive),
            .regrid_interval = file.integer("mesh.regrid_interval", {1, 1e6})};
  std::ranges::copy(file.numbers("mesh.size", axis_names(grid.dimensions), positive), grid.size.begin());
  read_cells(file, grid);
  amr::app::Names ends{"x0", "x1", "y0", "y1", "z0", "z1"};
  ends.resize(2 * grid.dimensions);
  const auto& box = grid.refined_box = file.numbers_or("none", "mesh.refine", ends, any);
  for (std::size_t end = 0; end < box.size(); end += 2)
    if (std::max(box[end], 0.0) >= std::min(box[end + 1], grid.size[end / 2]))
      file.reject({"mesh.refine", "mesh.size"},
                  fmt::format("'mesh.refine' holds nothing of the domain from {} to {}", ends[end], ends[end + 1]));
  return grid;
}

/// The logarithmic law needs the first point well above the roughness length.
void check_roughness(const RunFile& file, std::string_view key, double roughness, double spacing) {
  if (roughness > spacing / 4)
    file.reject({key, "mesh.size", "mesh.cells"},
                fmt::format("'{}' = {} must be at most a quarter of the spacing, {:.4g}", key, roughness, spacing));
}

Ground read_ground(const RunFile& file, const Grid& grid, Wall kind, double buoyancy) {
  const auto flux = file.real_or("none", "ground.heat_flux", any);
  const auto temperature = file.real_or("none", "ground.temperature", any);
  const double roughness = file.real("ground.roughness", positive);
  if (flux && temperature)
    file.reject({"ground.heat_flux", "ground.temperature"},
                "either 'ground.heat_flux' or 'ground.temperature' must be \"none\"");
  if (flux.value_or(0) != 0 && kind != Wall::similarity)
    file.reject({"ground.heat_flux", "ground.kind"},
                "'ground.heat_flux' must be \"none\", unless 'ground.kind' is \"monin-obukhov\"");
  if (temperature && kind == Wall::periodic)
    file.reject({"ground.temperature", "ground.kind"}, "a periodic ground can have no 'ground.temperature'");
  if (kind == Wall::similarity) check_roughness(file, "ground.roughness", roughness, grid.spacing(2));
  return {roughness, buoyancy, temperature.has_value(), temperature.value_or(flux.value_or(0))};
}

/// The air comes in on the side from which its mean over the height blows.
void open_sides(const RunFile& file, const Settings& settings, Sides& sides) {
  std::array wind{settings.forces.wind[0], settings.forces.wind[1]};
  for (int axis = 0; axis < 2 && !settings.sounding.empty(); ++axis) {
    wind[axis] = 0;
    for (int k = 0; k < settings.grid.cells[2]; ++k)
      wind[axis] += sounding_at(settings.sounding, (k + 0.5) * settings.grid.spacing(2), 0).wind[axis];
  }
  for (int axis = 0; axis < 2; ++axis) {
    if (sides.walls[axis][0] != Wall::open || wind[axis] != 0) continue;
    const Wall other = sides.walls[1 - axis][0];
    if (wind[1 - axis] == 0 || (other != Wall::periodic && other != Wall::open))
      file.reject({"wind.velocity", "wind.direction", "sounding.file", "sides.x", "sides.y"},
                  fmt::format("no wind passes the open sides along {0}. For a calm, make 'sides.{0}' \"periodic\"",
                              "xy"[axis]));
    sides.walls[axis].fill(other == Wall::open ? Wall::free_slip : other);
    sides.walls[1 - axis].fill(Wall::open);
  }
  for (int axis = 0; axis < 2; ++axis)
    if (sides.walls[axis][0] == Wall::open) sides.through[axis] = wind[axis] > 0 ? 1 : -1;
}

Sides read_sides(const RunFile& file, const Settings& settings) {
  const Grid& grid = settings.grid;
  const auto x = static_cast<Wall>(file.choice("sides.x", {"periodic", "no-slip", "free-slip", "inflow-outflow"}));
  const auto y = static_cast<Wall>(file.choice("sides.y", {"periodic", "no-slip", "free-slip", "inflow-outflow"}));
  constexpr std::array grounds{Wall::periodic, Wall::no_slip, Wall::free_slip, Wall::similarity};
  const Wall ground = grounds.at(file.choice("ground.kind", {"periodic", "no-slip", "free-slip", "monin-obukhov"}));
  const auto lid = file.real_or("none", "top.lid", any);
  require_3d(file, grid, y != Wall::periodic, "sides.y", "left out, since the ground and the top bound y");
  require_3d(file, grid, ground == Wall::similarity, "ground.kind", R"("no-slip", "free-slip" or "periodic")");
  if (lid && ground == Wall::periodic) file.reject({"top.lid", "ground.kind"}, "a periodic top can have no 'top.lid'");

  Sides sides{.walls = {{{x, x}, {y, y}, {}}},
              .lid_speed = lid.value_or(0),
              .temperatures = file.numbers_or("none", "sides.temperatures", {"lower", "upper"}, any),
              .ground = read_ground(file, grid, ground, settings.forces.buoyancy)};
  const Wall top = lid ? Wall::no_slip : Wall::free_slip;
  sides.walls[grid.vertical()] = {ground, ground == Wall::periodic ? ground : top};
  if (!sides.temperatures.empty() && (x == Wall::periodic || x == Wall::open))
    file.reject({"sides.temperatures", "sides.x"}, "'sides.temperatures' needs walls along x");
  open_sides(file, settings, sides);
  return sides;
}

WallLaw read_wall_law(const RunFile& file, const Grid& grid, double viscosity) {
  const auto roughness = file.real_or("none", "buildings.roughness", positive);
  WallLaw law;
  if (file.text("buildings.map") == "none" && !file.boolean("terrain.enabled")) return law;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double h = grid.spacing(axis);
    law.viscous[axis] = 2 * viscosity / (h * h);
    if (!roughness) continue;
    check_roughness(file, "buildings.roughness", *roughness, h);
    law.rough[axis] = std::pow(von_karman / std::log(h / 2 / *roughness), 2) / h;
  }
  return law;
}

void read_air(const RunFile& file, const std::optional<std::filesystem::path>& restart, Settings& settings) {
  settings.air = {.gravity = file.real("air.gravity", from_zero), .pressure = file.real("air.pressure", positive)};
  if (settings.air.pressure < 2000) file.reject_unit("air.pressure", "Pa, not hPa: multiply by 100");
  settings.humidity = file.real("air.humidity", {0, 100}) / 100;
  if (settings.humidity > 0 && settings.humidity <= 0.01) file.reject_unit("air.humidity", "per cent");
  if (!file.boolean("sounding.enabled")) return;
  if (settings.grid.dimensions == 2) file.reject({"sounding.enabled", "mesh.size"}, "[sounding] needs a 3D mesh");
  file.reject_idle({"air.temperature", "air.inversion_height", "air.lapse_rate", "wind.velocity", "wind.direction"},
                   "sounding.file");
  if (restart) return amr::load_checkpoint(*restart, {{"sounding", settings.sounding}});
  const std::filesystem::path path = file.path("sounding.file");
  settings.sounding =
      parse_sounding(formats::read_whole(path, "the sounding"), path.string(), settings.air, settings.grid.height());
  if (!std::isnan(sounding_at(settings.sounding, 0, 0).vapour)) file.reject_idle({"air.humidity"}, "sounding.file");
}

std::array<double, 2> read_wind(const RunFile& file, const Settings& settings) {
  if (!settings.sounding.empty()) return sounding_at(settings.sounding, settings.grid.height(), 0).wind;
  const std::array wind = file.pair("wind.velocity", any);
  const auto direction = file.real_or("none", "wind.direction", {0, 360});
  return direction ? wind_from(*direction, std::hypot(wind[0], wind[1])) : wind;
}

/// That of a sounding is a straight line from its lowest value to its highest.
Sounding read_temperature(const RunFile& file, const Settings& settings) {
  if (settings.sounding.empty())
    return {file.real("air.temperature", positive), file.real("air.inversion_height", from_zero),
            file.real("air.lapse_rate", any)};
  const double top = settings.grid.height();
  const double base = sounding_at(settings.sounding, 0, 0).theta;
  return {base, 0, (sounding_at(settings.sounding, top, 0).theta - base) / top};
}

Forces read_forces(const RunFile& file, const Settings& settings) {
  const Grid& grid = settings.grid;
  const double viscosity = file.real("air.viscosity", from_zero);
  const Sounding temperature = read_temperature(file, settings);
  const auto [u, v] = read_wind(file, settings);
  const auto [push_x, push_y] = file.pair("wind.acceleration", any);
  const double coriolis = file.real("wind.coriolis", any);
  const double depth = file.real("top.damping_depth", {0, grid.height()});
  const double rate = file.real("top.damping_rate", from_zero);
  require_3d(file, grid, v != 0, "wind.velocity", "0 along y");
  require_3d(file, grid, push_y != 0, "wind.acceleration", "0 along y");
  require_3d(file, grid, coriolis != 0, "wind.coriolis", "0");
  return {.viscosity = viscosity,
          .buoyancy = settings.air.gravity / temperature.base,
          .coriolis = coriolis,
          .wind = {u, v, 0},
          .acceleration = {push_x, push_y, 0},
          .temperature = temperature,
          .damping = {grid.height() - depth, depth > 0 ? rate / (depth * depth) : 0},
          .walls = read_wall_law(file, grid, viscosity)};
}

Scheme read_scheme(const RunFile& file, const Grid& grid) {
  const auto order = 2 + file.choice("scheme.advection", {"central2", "upwind3", "central4", "upwind5", "central6"});
  const auto subgrid = static_cast<Subgrid>(file.choice("scheme.subgrid", {"none", "smagorinsky", "deardorff"}));
  require_3d(file, grid, subgrid != Subgrid::none, "scheme.subgrid", "\"none\"");
  return {.order = static_cast<int>(order),
          .subgrid = subgrid,
          .corrects_every_stage = file.choice("scheme.correction", {"every-stage", "last-stage"}) == 0,
          .divergence = file.real("scheme.divergence", {1e-30, 1e9})};
}

Closure read_closure(const RunFile& file, const Settings& settings) {
  const Grid& grid = settings.grid;
  const Wall ground = settings.sides.walls[grid.vertical()][0];
  const double width = grid.dimensions == 3 ? std::cbrt(grid.spacing(0) * grid.spacing(1) * grid.spacing(2)) : 0;
  return {.width = width / grid.spacing(0),
          .smagorinsky = file.real("scheme.smagorinsky", {0.01, 1}),
          .buoyancy = settings.forces.buoyancy,
          .wall_slope = ground == Wall::no_slip || ground == Wall::similarity ? von_karman : 1e30};
}

Limits limits_of(const Settings& settings) {
  const bool lags = !settings.scheme.corrects_every_stage;
  return {.courant = (lags ? lagging_limits : courant_limits).at(settings.scheme.order - 2),
          .decay = lags ? lagging_decay_limit : decay_limit,
          .diffusivity = std::max(settings.forces.viscosity, settings.heat.diffusivity),
          .buoyancy = settings.forces.buoyancy};
}

std::optional<Source> read_source(const RunFile& file, const Grid& grid) {
  Source source{.radius = file.real("scalar.radius", positive), .rate = file.real("scalar.rate", any)};
  const std::vector<double> centre = file.numbers_or("none", "scalar.source", axis_names(grid.dimensions), any);
  std::ranges::copy(centre, source.centre.begin());
  return centre.empty() ? std::nullopt : std::optional(source);
}

Timing read_timing(const RunFile& file, double courant_limit) {
  const double end = file.real("time.end", {1e-30, 1e30});
  const Timing time{.end = end,
                    .step = file.real_or("auto", "time.step", {1e-30, 1e30}),
                    .cfl = file.real("time.cfl", {1e-3, 10}),
                    .average_from = file.real_or("auto", "output.average_from", {0, 1e30}).value_or(end / 2),
                    .between_snapshots = amr::app::time_between_snapshots(file)};
  if (time.average_from >= end)
    file.reject({"output.average_from", "time.end"},
                fmt::format("'output.average_from' = {} must lie before 'time.end' = {}", time.average_from, end));
  if (time.cfl > courant_limit)
    file.reject(
        {"time.cfl", "scheme.advection"},
        fmt::format("'time.cfl' = {} is unstable with this advection; use at most {}", time.cfl, courant_limit));
  return time;
}

/// A case without dimensions has another gravity than the Earth's, and may have any numbers.
void check_units(const RunFile& file, const Settings& settings) {
  constexpr double coldest_air = 150;
  constexpr double greatest_flux = 2;  // 2,400 W/m2
  const Sounding& air = settings.forces.temperature;
  const Ground& ground = settings.sides.ground;
  if (std::abs(file.real("air.gravity", from_zero) - 9.8) > 0.25) return;
  constexpr const char* kelvins = "kelvins, not degrees Celsius: add 273.15";
  if (air.base < coldest_air) file.reject_unit("air.temperature", kelvins);
  if (ground.has_temperature && ground.value < coldest_air) file.reject_unit("ground.temperature", kelvins);
  if (std::ranges::any_of(settings.sides.temperatures, [](double wall) { return wall < coldest_air; }))
    file.reject_unit("sides.temperatures", kelvins);
  constexpr const char* kinematic = "K m/s, not W/m2: divide by about 1,200";
  if (!ground.has_temperature && std::abs(ground.value) > greatest_flux)
    file.reject_unit("ground.heat_flux", kinematic);
  if (std::abs(settings.heat.building_flux) > greatest_flux) file.reject_unit("buildings.heat_flux", kinematic);
  if (std::abs(air.lapse_rate) > 0.2 && std::abs(air.lapse_rate) * settings.grid.height() > 30)
    file.reject_unit("air.lapse_rate", "K/m, not K/km: divide by 1,000");
  if (std::abs(settings.forces.coriolis) > 5 && settings.grid.height() > 10)
    file.reject_unit("wind.coriolis", "1/s, not degrees of latitude: it is 1.46e-4 times their sine");
}

void check_effects(const RunFile& file, const Settings& settings) {
  const Grid& grid = settings.grid;
  if (file.text("buildings.map") == "none" && !settings.has_terrain) {
    if (file.real_or("none", "buildings.roughness", any)) file.reject_idle({"buildings.roughness"}, "buildings.map");
    if (file.real("buildings.heat_flux", any) != 0) file.reject_idle({"buildings.heat_flux"}, "buildings.map");
  }
  if (settings.sounding.empty() && !settings.is_moist && !settings.radiation)
    file.reject_idle({"air.pressure"}, "moisture.enabled");
  if (!settings.source) file.reject_idle({"scalar.radius", "scalar.rate"}, "scalar.source");
  if (!settings.heat.is_over_rough_ground) file.reject_idle({"ground.roughness"}, "ground.kind");
  if (settings.scheme.subgrid != Subgrid::smagorinsky) file.reject_idle({"scheme.smagorinsky"}, "scheme.subgrid");
  if (settings.time.step) file.reject_idle({"time.cfl"}, "time.step");
  if (grid.levels == 1) file.reject_idle({"mesh.refine", "mesh.tolerance"}, "mesh.levels");
  if (!grid.tolerance) file.reject_idle({"mesh.regrid_interval"}, "mesh.tolerance");
  if (file.real("top.damping_depth", any) == 0 && file.real("top.damping_rate", any) != 0)
    file.reject_idle({"top.damping_rate"}, "top.damping_depth");
  if (grid.dimensions == 2 && settings.street_height != 0) file.reject_idle({"output.street_height"}, "mesh.size");
}

}  // namespace

bool Settings::is_thermal() const {
  return forces.temperature.lapse_rate != 0 || heat.building_flux != 0 || start.temperature_noise != 0 ||
         sides.ground.has_temperature || sides.ground.value != 0 || !sides.temperatures.empty() || !sounding.empty() ||
         is_moist || radiation;
}

Settings read_settings(const RunFile& file, const std::optional<std::filesystem::path>& restart) {
  Settings settings;
  const Grid& grid = settings.grid = read_grid(file);
  read_air(file, restart, settings);
  const Forces& forces = settings.forces = read_forces(file, settings);
  settings.air.density = file.real_or("auto", "air.density", {0.01, 10})
                             .value_or(settings.air.pressure / (gas_constant * forces.temperature.base));
  settings.sides = read_sides(file, settings);
  settings.scheme = read_scheme(file, grid);
  settings.closure = read_closure(file, settings);
  const double building_flux = file.real("buildings.heat_flux", any);
  settings.heat = {
      .diffusivity = file.real("air.diffusivity", from_zero),
      .building_flux = file.text("buildings.map") == "none" && !file.boolean("terrain.enabled") ? 0 : building_flux,
      .background = forces.temperature,
      .damping = forces.damping,
      .is_over_rough_ground = settings.sides.walls[grid.vertical()][0] == Wall::similarity};
  settings.limits = limits_of(settings);
  settings.start = {.exponent = file.real("wind.exponent", {0, 2}),
                    .vortex = file.real("start.vortex", any),
                    .velocity_noise = file.real("start.velocity_noise", from_zero),
                    .temperature_noise = file.real("start.temperature_noise", from_zero),
                    .noise_height = file.real("start.noise_height", from_zero)};
  settings.source = read_source(file, grid);
  settings.time = read_timing(file, courant_limits.at(settings.scheme.order - 2));
  settings.street_height = file.real("output.street_height", grid.dimensions == 3 ? Range{0, grid.height()} : any);
  read_weather(file, settings);
  check_units(file, settings);
  check_effects(file, settings);
  return settings;
}

}  // namespace les
