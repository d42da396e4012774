// What the kernels share. Cells are z levels on a C grid, and only the top layer moves with the free surface.
//
// A thickness is a volume of water over dx dy, or an open area over the face's width. It is the mean over the finest
// columns, and on a sphere it includes the cosine of the latitude. So a coarse cell holds exactly what its children do.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

namespace ocean {

using In = amr::In<double, 3>;
using Out = amr::Out<double, 3>;
using InOut = amr::InOut<double, 3>;
using Point = amr::Point<3>;
template <class T = double>
using Surface = amr::In<T, 2>;
template <class T = double>
using SurfaceOut = amr::Out<T, 2>;

/// A cell is wet if its thickness is positive.
using Water = std::array<double, 4>;
inline constexpr int thickness = 0;
inline constexpr int temperature = 1;
inline constexpr int salinity = 2;
inline constexpr int buoyancy = 3;

/// What depends on the latitude alone.
using Chart = std::array<double, 5>;
inline constexpr int cosine = 0;
inline constexpr int coriolis = 1;
inline constexpr int curvature = 2;  ///< the tangent of the latitude, over the radius
inline constexpr int wind_shape = 3;
inline constexpr int northing = 4;  ///< from 0 at the southern boundary to 1 at the northern

/// The elevation of a column without water.
inline constexpr double land = 1e30;

/// The simplified equation of state of Roquet and others (2015). It is linear if the last five are zero.
struct Seawater {
  double gravity;
  double density;
  double expansion;    ///< per kelvin
  double contraction;  ///< per unit of salinity
  double thermal_cabbeling;
  double haline_cabbeling;
  double cross_cabbeling;
  double thermal_pressure;
  double haline_pressure;

  [[nodiscard]] double buoyancy_of(double t, double s, double depth) const {
    const double warmer = t - 10;
    const double saltier = s - 35;
    return gravity * ((expansion * (1 + (0.5 * thermal_cabbeling * warmer) + (thermal_pressure * depth)) * warmer) -
                      (contraction * (1 - (0.5 * haline_cabbeling * saltier) - (haline_pressure * depth)) * saltier) +
                      (cross_cabbeling * warmer * saltier));
  }
};

inline bool is_top(Point p) { return p.at_boundary(2, amr::Side::upper); }

/// Zero where there is no water.
inline double over(double amount, double water) { return water > 0 ? amount / water : 0; }

/// Of a wet column, from its top cell and what that holds at rest.
inline double elevation_of(const Water& water, double at_rest, Point p) {
  return at_rest > 0 ? p.spacing(2) * (water[thickness] - at_rest) / at_rest : land;
}

}  // namespace ocean
