#include "ocean/settings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace ocean {
namespace {

using amr::app::Range;
using amr::app::RunFile;

constexpr double earth_radius = 6.371e6;
constexpr double heat_capacity = 3992;
constexpr Range any_length{-1e9, 1e9};

/// From the bottom up to 0. Each layer is thicker than the one above by the same factor.
std::vector<double> read_layers(const RunFile& file) {
  const int count = file.integer("grid.layers", {1, 1024});
  const double depth = file.real("grid.depth", {1e-3, 1e5});
  const double stretch = file.real("grid.stretch", {1, 1e4});
  if (count == 1) file.reject_idle({"grid.stretch"}, "grid.layers");
  std::vector<double> faces(count + 1);
  for (int from_top = 0; from_top < count; ++from_top)
    faces[count - 1 - from_top] = faces[count - from_top] - std::pow(stretch, from_top / std::max(count - 1.0, 1.0));
  const double sum = -faces.front();
  for (double& face : faces) face = face * depth / sum;
  faces.front() = -depth;
  return faces;
}

amr::MeshOptions<3> read_mesh(const RunFile& file, bool is_sphere) {
  amr::MeshOptions<3> mesh{.blocks = {1, 1, 1},
                           .block_cells = file.power_of_two("mesh.block_cells", {4, 1024}),
                           .levels = file.integer("mesh.levels", {1, 8}),
                           .layers = read_layers(file)};
  mesh.max_block_cells = amr::app::read_max_block_cells(file).value_or(mesh.max_block_cells);
  mesh.start_level = file.boolean("mesh.adaptive") ? 0 : mesh.levels - 1;
  const std::size_t periodic = file.choice("grid.periodic", {"none", "x", "y", "both"});
  const std::vector<double> cells = file.numbers("mesh.cells", {"x", "y"}, {4, 32768});
  const int root = mesh.block_cells << (mesh.levels - 1);
  for (int axis = 0; axis < 2; ++axis) {
    const char* key = axis == 0 ? "grid.x" : "grid.y";
    const auto [lower, upper] = file.pair(key, any_length);
    if (lower >= upper) file.reject({key}, fmt::format("'{}' must rise from its first number to its second", key));
    if (is_sphere && (axis == 0 ? upper - lower > 360 : std::max(-lower, upper) > 85))
      file.reject({key, "grid.coordinates"},
                  "on a sphere, 'grid.x' spans 360 degrees at most, and 'grid.y' lies between -85 and 85");
    if (std::fmod(cells[axis], root) != 0)
      file.reject({"mesh.cells", "mesh.block_cells", "mesh.levels"},
                  fmt::format("'mesh.cells' must be multiples of {}, the finest cells along a root block", root));
    mesh.blocks[axis] = static_cast<int>(cells[axis]) / root;
    mesh.lower[axis] = lower;
    mesh.upper[axis] = upper;
    mesh.periodic[axis] = ((periodic >> axis) & 1U) != 0;
    if (!is_sphere && upper - lower < -mesh.layers.front())
      file.reject(
          {key, "grid.depth"},
          fmt::format("'{}' spans less than 'grid.depth', but a hydrostatic basin is wide. Both are in metres", key));
  }
  if (is_sphere && mesh.periodic[1]) file.reject({"grid.periodic", "grid.coordinates"}, "latitude cannot be periodic");
  return mesh;
}

Planet read_planet(const RunFile& file, bool is_sphere, const amr::MeshOptions<3>& mesh) {
  constexpr double degree = std::numbers::pi / 180;
  const double coriolis = file.real("physics.coriolis", {-1, 1});
  const double beta = file.real("physics.beta", {-1e-6, 1e-6});
  if (is_sphere) file.reject_idle({"physics.coriolis", "physics.beta"}, "grid.coordinates");
  if (mesh.periodic[1] && beta != 0)
    file.reject({"physics.beta", "grid.periodic"}, "'physics.beta' must be 0 if y is periodic");
  return {.metres = is_sphere ? degree * earth_radius : 1,
          .radians = is_sphere ? degree : 0,
          .coriolis = is_sphere ? 0 : coriolis,
          .beta = is_sphere ? 0 : beta,
          .south = mesh.lower[1],
          .length = mesh.upper[1] - mesh.lower[1],
          .gyres = file.integer("wind.gyres", {0, 100})};
}

Refinement read_refinement(const RunFile& file, const amr::MeshOptions<3>& mesh) {
  Refinement refinement{.box = {HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL},
                        .tolerance = file.real_or("none", "mesh.tolerance", {1e-9, 100}),
                        .interval = file.integer("mesh.regrid_interval", {1, 1e6}),
                        .is_adaptive = mesh.start_level + 1 < mesh.levels};
  if (mesh.levels == 1 && refinement.tolerance)
    file.reject_idle({"mesh.tolerance", "mesh.regrid_interval"}, "mesh.levels");
  if (!refinement.tolerance) file.reject_idle({"mesh.regrid_interval"}, "mesh.tolerance");
  const std::vector<double> box = file.numbers_or("none", "mesh.refine", {"x0", "x1", "y0", "y1"}, any_length);
  if (box.empty()) return refinement;
  if (mesh.levels == 1) file.reject_idle({"mesh.refine"}, "mesh.levels");
  for (std::size_t axis = 0; refinement.is_adaptive && axis < 2; ++axis)
    if (std::max(box[2 * axis], mesh.lower[axis]) >= std::min(box[(2 * axis) + 1], mesh.upper[axis]))
      file.reject({"mesh.refine", "grid.x", "grid.y"}, "'mesh.refine' holds no part of the grid");
  std::ranges::copy(box, refinement.box.begin());
  return refinement;
}

Bottom read_bottom(const RunFile& file) {
  Bottom bottom{.file = {},
                .variable = file.text("bottom.variable"),
                .counts_down = file.choice("bottom.positive", {"up", "down"}) == 1,
                .seamount = {}};
  if (file.text("bottom.file") != "none")
    bottom.file = file.path("bottom.file");
  else
    file.reject_idle({"bottom.variable", "bottom.positive"}, "bottom.file");
  const std::vector<double> hill =
      file.numbers_or("none", "bottom.seamount", {"x", "y", "radius", "height"}, any_length);
  if (hill.empty()) return bottom;
  if (hill[2] <= 0) file.reject({"bottom.seamount"}, "the radius in 'bottom.seamount' must be positive");
  bottom.seamount = {hill[0], hill[1], hill[2], hill[3]};
  return bottom;
}

Seawater read_seawater(const RunFile& file) {
  Seawater sea{};
  sea.gravity = file.real("physics.gravity", {1e-3, 1e3});
  sea.density = file.real("physics.density", {1e-3, 1e5});
  if (sea.density < 10) file.reject_unit("physics.density", "kg/m³");
  sea.expansion = file.real("physics.expansion", {-0.01, 0.01});
  sea.contraction = file.real("physics.contraction", {0, 0.01});
  if (file.choice("physics.equation_of_state", {"linear", "nonlinear"}) == 0) return sea;
  file.reject_idle({"physics.expansion", "physics.contraction"}, "physics.equation_of_state");
  return {sea.gravity, sea.density, 0.1655 / sea.density,    0.76554 / sea.density,
          5.952e-2,    5.4914e-4,   2.4341e-3 / sea.density, 1.497e-4,
          1.109e-5};
}

std::array<double, 2> read_temperatures(const RunFile& file, std::string_view key) {
  const std::array<double, 2> values = file.pair(key, {-5, 400});
  if (std::max(values[0], values[1]) > 100) file.reject_unit(key, "degrees Celsius");
  return values;
}

Weather read_weather(const RunFile& file, const Settings& settings) {
  const std::optional<double> time = file.real_or("none", "surface.restoring_time", {3600, 1e12});
  if (!time) file.reject_idle({"surface.temperature"}, "surface.restoring_time");
  const auto [south, north] = read_temperatures(file, "surface.temperature");
  const std::vector<double>& faces = settings.mesh.layers;
  return {.heat = file.real("surface.heat_flux", {-1e4, 1e4}) / (settings.sea.density * heat_capacity),
          .salt = 35 * file.real("surface.evaporation", {-1e-4, 1e-4}),
          .restoring = time ? -faces[faces.size() - 2] / *time : 0,
          .south = south,
          .north = north};
}

void read_first_state(const RunFile& file, Settings& settings) {
  const auto [warm, cold] = read_temperatures(file, "initial.temperature");
  const auto [fresh, salty] = file.pair("initial.salinity", {0, 100});
  const std::vector<double> lock =
      file.numbers_or("none", "initial.lock", {"x", "the fall in temperature"}, any_length);
  const amr::MeshOptions<3>& mesh = settings.mesh;
  const double top_layer = -mesh.layers[mesh.layers.size() - 2];
  settings.first = {.temperature = {warm, cold},
                    .salinity = {fresh, salty},
                    .thermocline = file.real_or("none", "initial.thermocline", {1e-3, 1e5}).value_or(0),
                    .depth = -mesh.layers.front(),
                    .lock = lock.empty() ? -HUGE_VAL : lock[0],
                    .lock_contrast = lock.empty() ? 0 : lock[1],
                    .wave = file.real("initial.wave", {-top_layer / 2, top_layer / 2}),
                    .west = mesh.lower[0],
                    .width = mesh.upper[0] - mesh.lower[0]};
  if (file.text("initial.file") == "none")
    return file.reject_idle({"initial.temperature_variable", "initial.salinity_variable", "initial.record"},
                            "initial.file");
  file.reject_idle({"initial.temperature", "initial.thermocline", "initial.lock"}, "initial.file");
  settings.first_file = {
      file.path("initial.file"), file.text("initial.temperature_variable"), file.text("initial.salinity_variable"), {}};
  if (file.real_or("none", "initial.record", {0, 1e9}))
    settings.first_file->record = file.integer("initial.record", {0, 1e9});
  if (settings.first_file->salinity != "none") file.reject_idle({"initial.salinity"}, "initial.file");
}

}  // namespace

Settings read_settings(const RunFile& file) {
  const bool is_sphere = file.choice("grid.coordinates", {"cartesian", "spherical"}) == 1;
  Settings settings{};
  settings.mesh = read_mesh(file, is_sphere);
  settings.refinement = read_refinement(file, settings.mesh);
  settings.planet = read_planet(file, is_sphere, settings.mesh);
  settings.bottom = read_bottom(file);
  settings.sea = read_seawater(file);
  settings.mixing = {.viscosity = file.real("mixing.vertical_viscosity", {0, 1e3}),
                     .diffusivity = file.real("mixing.vertical_diffusivity", {0, 1e3}),
                     .shear = file.real("mixing.shear", {0, 1e3}),
                     .convection = file.real("mixing.convection", {0, 1e3})};
  settings.push.metres = settings.planet.metres;
  settings.push.gravity = settings.sea.gravity;
  settings.push.advection = file.boolean("physics.momentum_advection") ? 1 : 0;
  settings.push.viscosity = file.real("mixing.horizontal_viscosity", {0, 1e8});
  settings.push.linear_drag = file.real("bottom.linear_drag", {0, 1});
  settings.push.quadratic_drag = file.real("bottom.quadratic_drag", {0, 1});
  const auto grip = [&](const char* key) { return file.choice(key, {"free-slip", "no-slip"}) == 1 ? 2.0 : 0.0; };
  settings.grip = {grip("coasts.north_south"), grip("coasts.east_west")};
  const auto [eastward, northward] = file.pair("wind.stress", {-100, 100});
  settings.wind = {eastward / settings.sea.density, northward / settings.sea.density};
  settings.wind_ramp = file.real("wind.ramp", {0, 1e12});
  settings.weather = read_weather(file, settings);
  read_first_state(file, settings);
  settings.records = file.integer("output.records", {0, 1e6});
  return settings;
}

}  // namespace ocean
