// Moist air. The constants are those of Klemp and Wilhelmson (1978).
#pragma once

#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

namespace les {

inline constexpr double heat_capacity = 1003;  // J/(kg K), at constant pressure
inline constexpr double gas_constant = 287;
inline constexpr double latent_heat = 2.5e6;
inline constexpr double vapour_over_air = 0.622;  // in the mass of a molecule
inline constexpr double stefan_boltzmann = 5.670374e-8;

struct Air {
  double gravity = 0;
  double pressure = 0;  ///< at the domain's floor, where the potential temperature is the temperature
  double density = 0;

  /// Exner's function is the temperature over the potential temperature.
  [[nodiscard]] double pressure_at(double exner) const {
    return pressure * std::pow(exner, heat_capacity / gas_constant);
  }
};

/// The mixing ratio of saturated air, by Tetens's formula.
inline double saturation(double temperature, double pressure) {
  return 380 / pressure * std::exp(17.27 * (temperature - 273) / (temperature - 36));
}

inline double glow(double temperature) {
  return stefan_boltzmann * (temperature * temperature) * (temperature * temperature);
}

/// A profile has values at even heights from the floor to the top. `share` runs from 0 to 1 between those.
inline double in_profile(amr::Table<double> profile, double share) {
  const int last = static_cast<int>(profile.size()) - 1;
  const int below = std::clamp(static_cast<int>(share * last), 0, last - 1);
  return profile[below] + (share * last - below) * (profile[below + 1] - profile[below]);
}

}  // namespace les
