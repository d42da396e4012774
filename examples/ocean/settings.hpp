#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include <amr/app.hpp>

#include "momentum.amr.hpp"
#include "setup.amr.hpp"
#include "tracers.amr.hpp"

namespace ocean {

struct Bottom {
  std::optional<std::filesystem::path> file;
  std::string variable;
  bool counts_down;
  std::optional<std::array<double, 4>> seamount;  ///< x, y, its radius and its height
};

struct StateFile {
  std::filesystem::path path;
  std::string temperature;
  std::string salinity;
  std::optional<int> record;
};

struct Refinement {
  std::array<double, 4> box;  ///< as `follow_eddies` takes it
  std::optional<double> tolerance;
  int interval;
  bool is_adaptive;
};

struct Settings {
  amr::MeshOptions<3> mesh;
  Refinement refinement;
  Planet planet;
  Bottom bottom;
  Seawater sea;
  Mixing mixing;
  Push push;                   ///< without what belongs to one step or one component
  std::array<double, 2> grip;  ///< on each component
  std::array<double, 2> wind;  ///< over the density
  double wind_ramp;
  Weather weather;  ///< for one second
  FirstState first;
  std::optional<StateFile> first_file;
  int records;
};

Settings read_settings(const amr::app::RunFile& file);

}  // namespace ocean
