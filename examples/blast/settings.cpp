#include "blast/settings.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>
#include <vector>

namespace blast {
namespace {

constexpr double automatic_radius = 3.5;  // in finest cells
constexpr Gas cold_gas{.density = 1, .pressure = 1e-5};
constexpr Start sod_tube{
    .inside = {.density = 1, .pressure = 1}, .outside = {.density = 0.125, .pressure = 0.1}, .radius = 0.5, .axes = 1};

std::array<double, 3> read_centre(const amr::app::RunFile& file, int dimensions) {
  constexpr std::string_view key = "model.blast_position";
  if (dimensions == 3 && file.length(key) == 3) {
    const std::vector<double> centre = file.numbers(key, {"x", "y", "z"}, {0, 1});
    return {centre[0], centre[1], centre[2]};
  }
  const auto [x, y] = file.pair(key, {0, 1});
  return {x, y, 0.5};
}

}  // namespace

Settings read_settings(const amr::app::RunFile& file) {
  const bool is_sedov = file.choice("model.problem", {"sedov", "sod"}) == 0;
  const double gamma = file.real("model.gamma", {1.01, 3});
  const double energy = file.real("model.blast_energy", {1e-12, 1e12});
  const int dimensions = file.integer("mesh.dimensions", {2, 3});
  const std::array<double, 3> centre = read_centre(file, dimensions);
  const auto grid = amr::app::read_mesh_settings(file);
  const double h = 1.0 / grid.cells;
  const double radius = file.real_or("auto", "model.blast_radius", {0, 1}).value_or(automatic_radius * h);
  if (is_sedov && radius < h)
    file.reject({"model.blast_radius", "mesh.cells"},
                fmt::format("'model.blast_radius' = {} is less than a finest cell, which is {} wide", radius, h));

  if (!is_sedov) {
    file.reject_idle({"model.blast_energy", "model.blast_position"}, "model.problem");
    if (file.real_or("auto", "model.blast_radius", {0, 1})) file.reject_idle({"model.blast_radius"}, "model.problem");
  }

  const Start sedov{.inside = cold_gas, .outside = cold_gas, .centre = centre, .radius = radius};
  return {.dimensions = dimensions,
          .gamma = gamma,
          .start = is_sedov ? sedov : sod_tube,
          .energy = is_sedov ? energy : 0,
          .grid = grid};
}

}  // namespace blast
