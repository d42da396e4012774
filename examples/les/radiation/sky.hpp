// The radiation that comes down through the atmosphere. All fluxes are in W/m2.
#pragma once

#include <vector>

#include "les/radiation/sun.hpp"

namespace les {

/// Layers of air from the ground up. The first two lists are at their faces, and so are longer by one.
struct AirColumn {
  std::vector<double> pressure;
  std::vector<double> temperature;
  std::vector<double> vapour{};
  std::vector<double> cloud{};

  /// Continues it from `height` to 40 km, with the standard lapse rate up to 11 km. The vapour starts from
  /// `first_vapour`.
  void extend(double height, double first_vapour);
  /// Of a layer, in kg/m2.
  [[nodiscard]] double mass(std::size_t layer) const;
};

struct Sunlight {
  double beam = 0;     ///< on a plane that faces the sun
  double diffuse = 0;  ///< on a level one
};

/// Kondo's (1994) formulae for a clear sky, which take the air near the ground.
Sunlight kondo_short_wave(const Sun& sun, const AirColumn& column, double turbidity, double regional_albedo);
/// The column's clouds are added as a grey layer at the temperature of that air.
double kondo_long_wave(const AirColumn& column);

/// Dudhia's (1989) scheme gives the sum, which the correlation of Erbs, Klein and Duffie (1982) divides.
Sunlight dudhia_short_wave(const Sun& sun, const AirColumn& column);
/// The share of the sunlight that so many cm of precipitable water absorb (Lacis and Hansen, 1974).
double vapour_absorption(double centimetres);

/// The emissivity of a cloud is 1 - exp(-this times its kg/m2), after Stephens (1978).
inline constexpr double cloud_absorption = 158;

}  // namespace les
