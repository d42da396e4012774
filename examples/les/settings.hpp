// A run file, checked and turned into the constants of the kernels.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <amr/app.hpp>

#include "les/kernels/air.hpp"
#include "les/kernels/model.hpp"
#include "les/weather.hpp"

namespace les {

/// In 2D, the vertical is axis 1, and the third entries mean nothing.
struct Grid {
  int dimensions = 3;
  std::array<double, 3> size{};
  std::array<int, 3> cells{};  ///< at the finest level
  int block_cells = 0;
  std::optional<int> max_block_cells;
  int levels = 1;
  std::vector<double> refined_box;  ///< both ends along each axis, or empty
  std::optional<double> tolerance;
  int regrid_interval = 1;

  [[nodiscard]] int vertical() const { return dimensions - 1; }
  [[nodiscard]] double height() const { return size[vertical()]; }
  [[nodiscard]] double spacing(int axis) const { return size[axis] / cells[axis]; }
  [[nodiscard]] int finest_edge() const { return block_cells << (levels - 1); }
  [[nodiscard]] std::size_t column_at(double x, double y) const {
    const auto index = [&](double at, int axis) {
      return std::min<std::size_t>(static_cast<std::size_t>(at / spacing(axis)), cells[axis] - 1);
    };
    return (index(y, 1) * cells[0]) + index(x, 0);
  }
  [[nodiscard]] Plot plot() const { return {{cells[0], cells[1]}, levels - 1, height()}; }
};

enum class Wall : std::uint8_t { periodic, no_slip, free_slip, open, similarity };

struct Sides {
  std::array<std::array<Wall, 2>, 3> walls{};  ///< lower and upper, along each axis
  double lid_speed = 0;
  std::vector<double> temperatures;  ///< of the two walls along x, or empty
  Ground ground;
  /// Along x and y: 1 if the air comes in at the lower end and leaves at the upper, -1 for the reverse, and else 0.
  std::array<int, 2> through{};

  [[nodiscard]] bool is_periodic(int axis) const { return walls[axis][0] == Wall::periodic; }
  [[nodiscard]] bool is_open() const { return through != std::array{0, 0}; }
};

enum class Subgrid : std::uint8_t { none, smagorinsky, deardorff };

struct Scheme {
  int order = 2;  ///< of advection, which is upwind if this is odd
  Subgrid subgrid = Subgrid::none;
  bool corrects_every_stage = true;
  double divergence = 0;
};

struct Start {
  double exponent = 0;
  double vortex = 0;
  double velocity_noise = 0;
  double temperature_noise = 0;
  double noise_height = 0;
};

struct Source {
  std::array<double, 3> centre{};
  double radius = 0;
  double rate = 0;
};

struct Timing {
  double end = 0;
  std::optional<double> step;
  double cfl = 0;
  double average_from = 0;
  double between_snapshots = HUGE_VAL;
};

struct Settings {
  Grid grid;
  Sides sides;
  Scheme scheme;
  Forces forces;
  Transport heat;
  Closure closure;
  Limits limits;
  Start start;
  std::optional<Source> source;
  Timing time;
  double street_height = 0;

  Air air;
  double humidity = 0;           ///< the relative one at the ground, unless the sounding has any
  std::vector<double> sounding;  ///< as site/sounding.hpp has it, or empty
  bool has_terrain = false;
  bool has_stations = false;
  bool is_moist = false;
  std::optional<Updraught> updraught;
  std::optional<Trees> trees;
  std::optional<Turbulence> turbulence;
  std::optional<Radiation> radiation;

  /// Whether the temperature can ever leave its first value.
  [[nodiscard]] bool is_thermal() const;
};

/// A restart takes the sounding from its checkpoint, and not from the file.
Settings read_settings(const amr::app::RunFile& file, const std::optional<std::filesystem::path>& restart = {});

}  // namespace les
