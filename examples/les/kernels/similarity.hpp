// Monin-Obukhov similarity, with Businger and Dyer's functions as Paulson integrated them.
#pragma once

#include <algorithm>
#include <cmath>

#include "les/kernels/model.hpp"

namespace les {

/// The limit of z/L, beyond which turbulence would die.
inline constexpr double most_stable = 2;

/// The integral of a universal function over ln z, from the roughness length up to z, and its derivative by ln(z/L).
struct Resistance {
  double value;
  double change;
};

/// `share` is the roughness length over z.
inline Resistance resistance(double zeta, double share, bool of_heat) {
  const double neutral = -std::log(share);
  if (zeta >= 0) return {neutral + 5 * zeta * (1 - share), 5 * zeta * (1 - share)};
  const double y = std::sqrt(1 - 16 * zeta);
  const double y0 = std::sqrt(1 - 16 * zeta * share);
  if (of_heat) return {neutral - 2 * std::log((1 + y) / (1 + y0)), 1 / y - 1 / y0};
  const double x = std::sqrt(y);
  const double x0 = std::sqrt(y0);
  const double ratio = (1 + x) / (1 + x0);
  return {neutral - std::log(ratio * ratio * (1 + y) / (1 + y0)) + 2 * std::atan((x - x0) / (1 + x * x0)),
          1 / x - 1 / x0};
}

struct SurfaceFluxes {
  double stress;  ///< the square of the friction velocity
  double heat;    ///< upwards, in K m/s
};

/// From the wind and the temperature at height `z`. It finds ln|z/L| by Newton's method.
inline SurfaceFluxes surface_fluxes(double wind, double theta, double z, const Ground& ground) {
  const double share = ground.roughness / z;
  const double bulk =
      ground.buoyancy * z / (wind * wind) *
      (ground.has_temperature ? theta - ground.value : -ground.value / (von_karman * von_karman * wind));
  SurfaceFluxes fluxes{};
  double zeta = 0;
  for (int round = 0; round < 50; ++round) {
    const Resistance m = resistance(zeta, share, false);
    // With a given flux, the equation is z/L = bulk m³, and otherwise z/L = bulk m²/h.
    const Resistance h = ground.has_temperature ? resistance(zeta, share, true)
                                                : Resistance{1 / m.value, -m.change / (m.value * m.value)};
    const double friction = von_karman * wind / m.value;
    fluxes = {friction * friction,
              ground.has_temperature ? von_karman * friction * (ground.value - theta) / h.value : ground.value};
    const double implied = std::min(bulk * m.value * m.value / h.value, most_stable);
    if (!(std::abs(implied - zeta) > 1e-5 * std::abs(implied))) break;
    const double gain = 1 / std::max(1 - 2 * m.change / m.value + h.change / h.value, 0.25);
    zeta = round == 0 ? implied : std::min(zeta * std::pow(implied / zeta, gain), most_stable);
  }
  return fluxes;
}

}  // namespace les
