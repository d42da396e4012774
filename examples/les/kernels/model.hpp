// The constants that the host hands to the kernels. The last axis is the vertical.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <amr/kernel.hpp>

namespace les {

template <int D>
using In = amr::In<double, D>;
template <int D>
using Out = amr::Out<double, D>;
template <int D>
using InOut = amr::InOut<double, D>;
using amr::Point;

inline constexpr double von_karman = 0.4;
/// Stands for the gusts that are smaller than a cell, in m/s.
inline constexpr double least_wind = 0.1;

/// A value that is constant up to a height, and then changes steadily.
struct Sounding {
  double base = 0;
  double inversion_height = 0;
  double lapse_rate = 0;

  [[nodiscard]] double at(double z) const { return base + lapse_rate * std::max(z - inversion_height, 0.0); }
};

/// Its rate rises as the square of the height above its bottom.
struct DampingLayer {
  double bottom = 0;
  double steepness = 0;

  [[nodiscard]] double rate(double z) const {
    const double depth = std::max(z - bottom, 0.0);
    return steepness * depth * depth;
  }
};

/// The friction of a building's face, per unit of the velocity half a cell from it and of the volume of that cell.
struct WallLaw {
  std::array<double, 3> viscous{};
  std::array<double, 3> rough{};

  [[nodiscard]] double rate(int axis, double speed) const { return viscous[axis] + rough[axis] * speed; }
};

struct Forces {
  double viscosity = 0;
  double buoyancy = 0;  ///< g over the reference temperature
  double coriolis = 0;
  std::array<double, 3> wind{};
  std::array<double, 3> acceleration{};
  Sounding temperature;
  DampingLayer damping;
  WallLaw walls;
};

/// Of one scalar.
struct Transport {
  double diffusivity = 0;
  double eddy_share = 1;     ///< of the eddy coefficient that comes with it
  double building_flux = 0;  ///< from roofs and walls into the air
  Sounding background{};
  DampingLayer damping{};
  /// Whether the values below the ground only serve to carry its flux. They may be far from any in the air.
  bool is_over_rough_ground = false;
};

/// Three stages are stable up to these products of the step with a rate of decay, and with a frequency.
inline constexpr double decay_limit = 2.51;
inline constexpr double oscillation_limit = 1.73;

struct Limits {
  double courant = 1;  ///< the advection scheme's
  double decay = decay_limit;
  double diffusivity = 0;  ///< the greatest molecular one
  double buoyancy = 0;
};

struct Closure {
  double width = 0;  ///< of the filter, in spacings along x
  double smagorinsky = 0;
  double buoyancy = 0;
  double wall_slope = 0;  ///< the mixing length stays below this times the height
};

inline constexpr double least_tke = 1e-6;  // m2/s2

struct Ground {
  double roughness = 0;
  double buoyancy = 0;
  bool has_temperature = false;
  double value = 0;  ///< the temperature, or else the heat flux
};

/// The finest grid, for whose columns the host passes tables. An empty one stands for zeros.
struct Plot {
  std::array<int, 2> cells{};
  int level = 0;
  double top = 1;

  template <int D>
  [[nodiscard]] double in(amr::Table<float> plan, Point<D> p) const {
    const auto index = [&](int axis) { return std::min(p.index(axis) << (level - p.level()), cells[axis] - 1); };
    return plan.size() > 0 ? plan[std::int64_t{index(1)} * cells[0] + index(0)] : 0;
  }

  /// From 0 on the ground to 1 at the top.
  template <int D>
  [[nodiscard]] double share_of_height(amr::Table<float> ground, Point<D> p, amr::Centring centring) const {
    return std::max(p.position(centring)[D - 1] - in(ground, p), 0.0) / (top - in(ground, p));
  }
};

/// One wave of the turbulence that flows in.
struct Gust {
  std::array<double, 3> wavenumber;
  std::array<double, 3> amplitude;  ///< over the mean speed
  double frequency;
  double phase;
};

}  // namespace les
