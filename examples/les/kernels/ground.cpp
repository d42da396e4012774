// A rough ground, in 3D. It gives each field a gradient, and an eddy coefficient with which that carries the flux.
#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"
#include "les/kernels/similarity.hpp"

namespace les {

inline double wind_speed(In<3> u, In<3> v) {
  const double x = between(u.shifted(1, 0, 0), 0);
  const double y = between(v.shifted(0, 1, 0), 1);
  return std::max(std::sqrt(x * x + y * y), least_wind);
}

/// That of the neutral logarithmic profile, at the first point.
inline double log_slope(double speed, double z, double roughness) { return speed / (z * std::log(z / roughness)); }

[[amr::boundary]] double ground_shear(In<3> speed, Point<3> p, double roughness) {
  return log_slope(speed(), p.spacing(2) / 2, roughness);
}

inline double viscosity_for(double stress, double wind, Point<3> p, const Ground& ground, double molecular) {
  return std::max(stress / log_slope(wind, p.spacing(2) / 2, ground.roughness) - molecular, 0.0);
}

[[amr::boundary]] double ground_viscosity(In<3> u, In<3> v, In<3> theta, Point<3> p, Ground ground, double molecular) {
  const double wind = wind_speed(u, v);
  return viscosity_for(surface_fluxes(wind, theta(), p.spacing(2) / 2, ground).stress, wind, p, ground, molecular);
}

/// With the drag coefficients of the surfaces' own model.
[[amr::boundary]] double ground_viscosity_by_drag(In<3> u, In<3> v, Point<3> p, Ground ground, double molecular,
                                                  amr::Table<float> drags, Plot plot) {
  const double wind = wind_speed(u, v);
  return viscosity_for(plot.in(drags, p) * wind * wind, wind, p, ground, molecular);
}

[[amr::boundary]] double ground_value(In<3> q) { return between(q, 2); }

[[amr::boundary]] double ground_lapse(In<3> u, In<3> v, In<3> theta, In<3> kh, Point<3> p, Ground ground,
                                      double molecular) {
  const double heat =
      ground.has_temperature ? surface_fluxes(wind_speed(u, v), theta(), p.spacing(2) / 2, ground).heat : ground.value;
  return -heat / (molecular + between(kh, 2));
}

}  // namespace les
