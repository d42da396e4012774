// The three largest kernels of the example les with central differences of second order, by hand.
#pragma once

#include <array>
#include <cstddef>

#include "flat_array.hpp"
#include "les/kernels/model.hpp"

namespace bench {

/// Only the lower half of each array is used.
using Layer = FlatArray<double, 3, 256>;
inline constexpr int layer_width = 256;
inline constexpr int layer_height = 128;

struct FlatAir {
  std::array<Layer, 3> velocity;
  std::array<Layer, 3> start;
  std::array<Layer, 3> next;
  Layer theta;
  Layer pressure;
  Layer km;
  Layer kh;
  double spacing = 0;
};

struct FlatTuning {
  int rows;  ///< of a tile, which marches upwards
  bool keeps_fluxes;
};

/// From `velocity` and `start` to `next`.
void flat_accelerate(const FlatAir& air, const les::Forces& forces, double dt, FlatTuning tuning);
/// From `theta` and `start[0]` to `next[0]`.
void flat_transport(const FlatAir& air, const les::Transport& rules, double dt, FlatTuning tuning);
/// To `next[0]` and `next[1]`.
void flat_smagorinsky(const FlatAir& air, const les::Closure& closure, FlatTuning tuning);

}  // namespace bench
