// A run file and the files that it names, checked.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <amr/app.hpp>

#include "seismic/earth/earth.hpp"
#include "seismic/earth/geography.hpp"
#include "seismic/earthquake.hpp"

namespace seismic {

struct Station {
  std::string name;
  Place position;
  bool is_in_water = false;
};

/// What refines the mesh, besides the ground and a basin. A restart keeps the rule of its checkpoint, which stores it.
enum class Refines : std::int32_t { nothing_else, sources, sources_and_waves };

struct Settings {
  Grid grid;
  std::optional<Geography> geography;
  Earth earth;
  std::vector<Earthquake> sources{};
  std::vector<Station> stations{};
  Refines refines = Refines::sources_and_waves;
  double points_per_wavelength = 0;
  amr::app::Schedule schedule{};
  int substeps = 1;  ///< in each step of the schedule
  bool subcycles = false;
  int record_every = 1;
  std::chrono::sys_time<std::chrono::milliseconds> origin{};  ///< the time 0
  bool writes_displacement = false;
  bool writes_acceleration = false;
  int map_every = 0;  ///< in steps, or 0
  bool is_double = false;
  double filter = 0;
  double noise = 0;
  double highest_frequency = 0;  ///< of the sources, or without any the reference frequency

  /// Whether the blocks that store their medium need no memory variables.
  [[nodiscard]] bool is_elastic() const { return !is_double && earth.has_ground() && !earth.attenuates(); }
  [[nodiscard]] double dt(int level) const { return schedule.dt / (substeps << (subcycles ? level : 0)); }
  /// By level.
  [[nodiscard]] std::vector<double> dts() const;
  /// The least at which waves of that speed have enough points, if there is one, and otherwise the finest.
  [[nodiscard]] int level_for(double speed) const;
};

Settings read_settings(const amr::app::RunFile& file, Refines refines);

}  // namespace seismic
