#include "les/weather.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <regex>
#include <string>

#include "les/radiation/rrtm.hpp"
#include "les/settings.hpp"

namespace les {
namespace {

using amr::app::RunFile;

/// The three numbers of a date or a time. One that is left out is 0.
std::array<int, 3> read_parts(const RunFile& file, std::string_view key, const char* pattern, const char* example) {
  const std::string text = file.text(key);
  std::smatch parts;
  if (text.size() > 10 || !std::regex_match(text, parts, std::regex(pattern)))
    file.reject({key}, fmt::format("'{}' must look like {}, not '{}'", key, example, text));
  return {std::stoi(parts[1]), std::stoi(parts[2]), parts[3].matched ? std::stoi(parts[3]) : 0};
}

void read_sun(const RunFile& file, Radiation& radiation) {
  const auto [year, month, day] = read_parts(file, "sun.date", R"((\d{4})-(\d\d?)-(\d\d?))", "2024-07-21");
  const auto [hour, minute, second] =
      read_parts(file, "sun.time", R"(([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)", "14:30:00");
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok() || year < 1600 || year > 2400)
    file.reject({"sun.date"}, "'sun.date' must be a day of the years 1600 to 2400, in the order year, month, day");
  const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  radiation.start = (86400 * days) + (3600 * (hour - file.real("sun.utc_offset", {-12, 14}))) + (60 * minute) + second;
  radiation.latitude = file.real("sun.latitude", {-90, 90});
  radiation.longitude = file.real("sun.longitude", {-180, 360});
  radiation.zenith = file.real_or("auto", "sun.zenith", {0, 180});
  radiation.azimuth = file.real_or("auto", "sun.azimuth", {0, 360});
  if (radiation.zenith && radiation.azimuth)
    file.reject_idle({"sun.time", "sun.utc_offset", "sun.latitude", "sun.longitude"}, "sun.zenith");
}

void read_sky(const RunFile& file, bool is_moist, Radiation& radiation) {
  radiation.measured = file.numbers_or("none", "sky.measured", {"beam", "diffuse", "long wave"}, {0, 2000});
  if (!radiation.measured.empty() && radiation.measured[2] < 30)
    file.reject_unit("sky.measured", "W/m2, and no sky gives less than 30 of long waves");
  if (!radiation.measured.empty())
    return file.reject_idle({"sky.short_wave", "sky.long_wave", "sky.turbidity", "sky.regional_albedo"},
                            "sky.measured");
  const std::size_t scheme = file.choice("sky.short_wave", {"auto", "kondo", "dudhia"});
  radiation.uses_dudhia = scheme == 0 ? is_moist : scheme == 2;
  radiation.uses_rrtm = file.choice("sky.long_wave", {"kondo", "rrtm"}) == 1;
  if (radiation.uses_rrtm && !has_rrtm)
    file.reject({"sky.long_wave"},
                "\"rrtm\" needs the library RTE-RRTMGP, and les was built without it. Its README says how to add it");
  radiation.turbidity = file.real("sky.turbidity", {0, 0.3});
  radiation.regional_albedo = file.real("sky.regional_albedo", {0, 1});
  if (radiation.uses_dudhia) file.reject_idle({"sky.turbidity", "sky.regional_albedo"}, "sky.short_wave");
}

Material read_material(const RunFile& file, const std::string& name, const Grid& grid) {
  const std::string key = "surfaces." + name;
  const amr::app::Names names{"albedo",    "emissivity", "conductivity", "heat capacity",
                              "thickness", "roughness",  "resistance"};
  const std::vector<double> given = file.numbers(key, names, {-1, 1e9});
  const double spacing = std::min({grid.spacing(0), grid.spacing(1), grid.spacing(2)});
  const std::array<amr::app::Range, 6> ranges{
      {{0, 1}, {0.01, 1}, {1e-3, 1e4}, {1e3, 1e8}, {1e-3, 100}, {1e-6, spacing / 4}}};
  for (std::size_t at = 0; at < ranges.size(); ++at)
    if (given[at] < ranges[at].least || given[at] > ranges[at].most)
      file.reject({key}, fmt::format("the {} in '{}' must be from {} to {} in SI units, not {}", names[at], key,
                                     ranges[at].least, ranges[at].most, given[at]));
  return {given[0], given[1], given[2], given[3], given[4], given[5], given[6], name == "grass"};
}

void read_surfaces(const RunFile& file, const Grid& grid, Radiation& radiation) {
  for (std::size_t at = 0; at < material_names.size(); ++at)
    radiation.materials[at] = read_material(file, material_names[at], grid);
  // Only one of a leaf's two sides has stomata.
  radiation.materials[leaf_material] = {.albedo = file.real("trees.scattering", {0, 1}),
                                        .emissivity = 0.97,
                                        .conductivity = 1,
                                        .capacity = 1,
                                        .thickness = 1,
                                        .roughness = 0.05,
                                        .resistance = 2 * file.real("trees.resistance", {0, 1e9}),
                                        .has_stomata = true};
  if (const auto albedo = file.real_or("auto", "surfaces.albedo", {0, 1}))
    for (Material& material : radiation.materials) material.albedo = *albedo;
  radiation.indoors = file.real("surfaces.indoors", {-100, 1000});
  if (radiation.indoors < 150) file.reject_unit("surfaces.indoors", "kelvins, not degrees Celsius: add 273.15");
  radiation.spin_up = file.real("surfaces.spin_up", {0, 1e7});
  radiation.interval = file.real("surfaces.interval", {0.01, 60});
  radiation.rays = file.integer("surfaces.rays", {16, 1024});
}

Radiation read_radiation(const RunFile& file, const Settings& settings) {
  if (settings.sides.walls[2][0] != Wall::similarity)
    file.reject({"sun.enabled", "ground.kind"}, "with [sun], 'ground.kind' must be \"monin-obukhov\"");
  for (const char* key : {"ground.heat_flux", "ground.temperature", "buildings.heat_flux"})
    if (file.real_or("none", key, {-1e9, 1e9}).value_or(0) != 0) file.reject_idle({key}, "sun.enabled");
  Radiation radiation;
  read_sun(file, radiation);
  read_sky(file, settings.is_moist, radiation);
  read_surfaces(file, settings.grid, radiation);
  return radiation;
}

std::optional<Updraught> read_updraught(const RunFile& file, const Settings& settings) {
  if (settings.sides.is_periodic(2))
    file.reject({"moisture.enabled", "ground.kind"}, "rain needs a ground that is not periodic");
  const std::vector<double> given = file.numbers_or("none", "moisture.updraught", {"speed", "duration"}, {1e-6, 1e6});
  if (given.empty()) return std::nullopt;
  if (!settings.sides.is_periodic(0) || !settings.sides.is_periodic(1) ||
      settings.sides.walls[2][0] != Wall::free_slip || file.text("buildings.map") != "none" || settings.has_terrain ||
      settings.trees || settings.source || settings.scheme.subgrid != Subgrid::none)
    file.reject({"moisture.updraught"},
                "'moisture.updraught' takes the place of the flow. It needs periodic sides, a free-slip ground, and no "
                "obstacle, scalar or subgrid model");
  return Updraught{given[0], given[1]};
}

}  // namespace

void read_weather(const RunFile& file, Settings& settings) {
  const auto is_on = [&](const std::string& table) {
    const std::string key = table + ".enabled";
    if (file.boolean(key) && settings.grid.dimensions == 2)
      file.reject({key, "mesh.size"}, fmt::format("[{}] needs a 3D mesh", table));
    return file.boolean(key);
  };
  const auto names_file = [&](const std::string& table, const std::string& key) {
    if (is_on(table) && file.text(key) == "none")
      file.reject({table + ".enabled"}, fmt::format("[{}] needs '{}'", table, key));
    return is_on(table);
  };
  settings.has_terrain = names_file("terrain", "terrain.map");
  settings.has_stations = names_file("stations", "stations.file");
  if (settings.has_terrain && settings.sides.is_periodic(2))
    file.reject({"terrain.map", "ground.kind"}, "terrain needs a ground that is not periodic");
  if (names_file("trees", "trees.map"))
    settings.trees = {file.real("trees.leaf_area_index", {0.01, 20}), file.real("trees.crown", {0.01, 1}),
                      file.real("trees.drag", {0, 2})};
  settings.is_moist = is_on("moisture");
  if (settings.is_moist) settings.updraught = read_updraught(file, settings);
  if (is_on("inflow")) {
    if (!settings.sides.is_open())
      file.reject({"inflow.enabled", "sides.x", "sides.y"}, "[inflow] needs sides that are \"inflow-outflow\"");
    settings.turbulence = {file.real("inflow.intensity", {0, 0.5}),
                           file.real("inflow.length", {settings.grid.spacing(0), 1e9})};
  }
  if (is_on("sun")) {
    settings.radiation = read_radiation(file, settings);
    settings.sides.ground.value = settings.heat.building_flux = 0;
    settings.sides.ground.has_temperature = false;
    return;
  }
  file.reject_idle({"sky.enabled", "surfaces.enabled", "trees.scattering", "trees.resistance"}, "sun.enabled");
  if (!settings.is_moist) file.reject_idle({"air.humidity", "air.density"}, "moisture.enabled");
}

}  // namespace les
