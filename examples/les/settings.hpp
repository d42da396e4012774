// A run file, checked and turned into the constants of the kernels.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include <amr/app.hpp>

#include "les/kernels/model.hpp"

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
};

enum class Wall : std::uint8_t { periodic, no_slip, free_slip, open, similarity };

struct Sides {
  std::array<std::array<Wall, 2>, 3> walls{};  ///< lower and upper, along each axis
  double lid_speed = 0;
  std::vector<double> temperatures;  ///< of the two walls along x, or empty
  Ground ground;

  [[nodiscard]] bool is_periodic(int axis) const { return walls[axis][0] == Wall::periodic; }
  [[nodiscard]] bool is_open() const { return walls[0][0] == Wall::open; }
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

  /// Whether the temperature can ever leave its first value.
  [[nodiscard]] bool is_thermal() const;
  /// The velocity along `axis`, at the start and where it flows in.
  [[nodiscard]] Inflow inflow(int axis) const { return {{}, forces.wind[axis], grid.height(), start.exponent}; }
};

Settings read_settings(const amr::app::RunFile& file);

}  // namespace les
