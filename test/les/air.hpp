// Small flows for tests, and their fields as plain functions.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "les/default_run_file.hpp"
#include "les/flow.hpp"

namespace les {

using Keys = std::vector<std::string>;
using Position = std::array<double, 3>;
using Formula = std::function<double(const Position&)>;

inline constexpr double turn = 2 * std::numbers::pi;

inline amr::app::RunFile run_file(const Keys& keys) {
  amr::app::RunFile file(default_run_file);
  for (const std::string& key : keys) file.set(key);
  return file;
}

template <int D>
Flow<D> default_flow(const Keys& keys) {
  const amr::app::RunFile file = run_file(keys);
  const Settings settings = read_settings(file);
  return {settings, read_site(file, settings)};
}

/// Returns the path of a file that lasts as long as the program.
inline std::string text_file(const std::string& name, const std::string& text) {
  static struct Files {
    ~Files() {
      for (const std::string& path : paths) std::remove(path.c_str());
    }
    std::vector<std::string> paths;
  } files;
  std::ofstream(files.paths.emplace_back(testing::TempDir() + name + ' ' + std::to_string(getpid()))) << text;
  return files.paths.back();
}

/// A map of one square of 12 m, with this corner and this value.
inline std::string map_file(int x, int y, int value) {
  const std::string rest =
      std::to_string(x) + "\nyllcorner " + std::to_string(y) + "\ncellsize 12\n" + std::to_string(value);
  return text_file("square " + std::to_string(value), "ncols 1\nnrows 1\nxllcorner " + rest);
}

/// The key for a map with one building, from 12 to 24 m along x and y, and 6 m high.
inline std::string tower() { return "buildings.map=" + map_file(12, 12, 6); }

/// Air at rest in a periodic unit box, with nothing acting on it but what `keys` add.
template <int D>
Flow<D> bare_flow(const Keys& keys) {
  Keys all{D == 2 ? "mesh.size=[1,1]" : "mesh.size=[1,1,1]",
           D == 2 ? "mesh.cells=[8,8]" : "mesh.cells=[8,8,8]",
           "mesh.levels=1",
           "air.viscosity=0",
           "air.diffusivity=0",
           "air.gravity=0",
           "air.lapse_rate=0",
           "wind.velocity=[0,0]",
           "wind.exponent=0",
           "sides.x=periodic",
           "ground.kind=periodic",
           "ground.heat_flux=none",
           "top.damping_depth=0",
           "buildings.map=none",
           "scalar.source=none",
           "start.velocity_noise=0",
           "start.temperature_noise=0",
           "scheme.subgrid=none",
           "scheme.divergence=1e-11",
           "output.street_height=0"};
  all.insert(all.end(), keys.begin(), keys.end());
  return default_flow<D>(all);
}

/// At the points of the finest level, in the order of an array.
template <int D>
std::vector<double> tabulate(Flow<D>& flow, const Field<D>& field, const Formula& formula) {
  const Settings& settings = flow.settings();
  std::array<std::vector<double>, 3> along{{{}, {}, {0}}};
  for (int axis = 0; axis < D; ++axis) {
    const bool on_faces = field.options().centring == amr::face(axis);
    along[axis].resize(settings.grid.cells[axis] + (on_faces && !settings.sides.is_periodic(axis) ? 1 : 0));
    for (int at = 0; double& x : along[axis]) x = (at++ + (on_faces ? 0 : 0.5)) * settings.grid.spacing(axis);
  }
  std::vector<double> values;
  for (const double z : along[2])
    for (const double y : along[1])
      for (const double x : along[0]) values.push_back(formula({x, y, z}));
  return values;
}

template <int D>
void fill(Flow<D>& flow, Field<D>& field, const Formula& formula) {
  field.from_array(tabulate(flow, field, formula), flow.settings().grid.levels - 1);
}

/// It is NaN if any value is.
template <int D>
double greatest_error(Flow<D>& flow, const Field<D>& field, const Formula& formula) {
  const std::vector<double> values = field.to_array(flow.settings().grid.levels - 1);
  double greatest = 0;
  for (std::size_t at = 0; const double exact : tabulate(flow, field, formula))
    if (const double error = std::abs(values.at(at++) - exact); error > greatest || std::isnan(error)) greatest = error;
  return greatest;
}

inline Formula constant(double value) {
  return [value](const Position&) { return value; };
}

template <int D>
void finish(Flow<D>& flow) {
  while (flow.time() < flow.settings().time.end) flow.step();
}

}  // namespace les
