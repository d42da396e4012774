// The energy balance of one facet, and the heat that a person feels.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "les/kernels/air.hpp"
#include "les/kernels/facet.hpp"
#include "les/kernels/model.hpp"

namespace les {

/// Of a function that falls from positive at `low` to negative at `high`. Where a step of Newton's method would leave
/// what is known, it takes the middle.
inline double root_between(double low, double high, double guess, const auto& function) {
  double x = std::clamp(guess, low, high);
  for (int round = 0; round < 100; ++round) {
    const double value = function(x);
    (value > 0 ? low : high) = x;
    const double step = 1e-6 * value / (value - function(x + 1e-6));
    if (std::abs(step) < 1e-9 || high - low < 1e-11) return x + (std::abs(step) < 1e-9 ? step : 0);
    x = round < 20 && x + step > low && x + step < high ? x + step : (low + high) / 2;
  }
  return x;
}

/// The transfer coefficients of Mascart, Noilhan and Giordani (1995), between a surface and the height `z`.
class Mascart {
 public:
  Mascart(double z, double roughness, double heat_roughness) {
    const double n = std::log(roughness / heat_roughness);
    const auto cubic = [&](double a, double b, double c, double d) { return a + n * (b + n * (c + n * d)); };
    const double rough = std::log(z / roughness);
    const double smooth = rough + n;
    drag_ = von_karman * von_karman / (rough * rough);
    heat_ = drag_ * rough / smooth;
    drag_bend_ = 9.4 * drag_ * cubic(6.8741, 2.6933, -0.3601, 0.0154) *
                 std::exp(rough * cubic(0.5233, -0.0815, 0.0135, -0.0010));
    heat_bend_ = 9.4 * heat_ * cubic(3.2165, 4.3431, 0.5360, -0.0781) *
                 std::exp(smooth * cubic(0.5802, -0.1571, 0.0327, -0.0026));
  }

  /// At a bulk Richardson number.
  [[nodiscard]] double drag(double richardson) const { return drag_ * stability(richardson, drag_bend_); }
  [[nodiscard]] double heat(double richardson) const { return heat_ / 0.74 * stability(richardson, heat_bend_); }

 private:
  static double stability(double ri, double bend) {
    return ri > 0 ? 1 / ((1 + 4.7 * ri) * (1 + 4.7 * ri)) : 1 - 9.4 * ri / (1 + bend * std::sqrt(-ri));
  }

  double drag_ = 0;
  double heat_ = 0;
  double drag_bend_ = 0;
  double heat_bend_ = 0;
};

/// The temperatures within a material, from its surface inwards.
inline constexpr int strata = 14;
using Strata = std::array<double, strata>;

/// An implicit step of conduction, for a surface whose temperature is still to be found. Each stratum is 1.3 times as
/// thick as the one outside it.
class Conduction {
 public:
  /// Behind the last stratum is the temperature `behind`, or with 0 no flux.
  Conduction(const Strata& before, const Material& material, double behind, double dt) {
    constexpr double growth = 1.3;
    double width = material.thickness * (1 - 1 / growth) / (1 - std::pow(growth, -strata));
    double inner = behind > 0 ? 2 * material.conductivity / width : 0;
    double value = behind;
    double factor = 0;
    for (int k = strata - 1; k >= 0; --k) {
      const double outer = 2 * material.conductivity / (k == 0 ? width : width + width / growth);
      const double inertia = material.capacity * width / dt;
      const double diagonal = inertia + outer + inner * (1 - factor);
      values_[k] = value = (inertia * before[k] + inner * value) / diagonal;
      factors_[k] = factor = outer / diagonal;
      inner = outer;
      width /= growth;
    }
    contact_ = inner;
  }

  [[nodiscard]] double flux(double skin) const { return contact_ * ((1 - factors_[0]) * skin - values_[0]); }

  [[nodiscard]] Strata after(double skin) const {
    Strata result{};
    for (int k = 0; k < strata; ++k) result[k] = skin = values_[k] + factors_[k] * skin;
    return result;
  }

 private:
  Strata values_{};
  Strata factors_{};
  double contact_ = 0;
};

/// The temperature, the vapour, the speed and the pressure of the air at a facet.
using Ambient = std::array<double, 4>;

/// The temperature of a surface, and its sensible, latent and conducted heat in W/m2.
using Balance = std::array<double, 4>;

/// `conductance` gives the speed of the exchange with the air in m/s, and `conducted` the flux into the material, for a
/// temperature of the surface. Dew forms on anything that can evaporate.
inline Balance balanced(const Material& material, const Light& arriving, const Ambient& ambient, double density,
                        double guess, const auto& conductance, const auto& conducted) {
  // Stomata close in the dark (Wesely, 1989).
  const double darkness = 200 / (arriving[0] + 0.1);
  const double resistance = material.resistance * (material.has_stomata ? 1 + darkness * darkness : 1);
  const auto fluxes = [&](double skin) {
    const double speed = conductance(skin);
    const double deficit = saturation(skin, ambient[3]) - ambient[1];
    const double evaporated =
        material.resistance < 0 ? 0 : deficit * speed / (1 + (deficit > 0 ? resistance * speed : 0));
    return Balance{skin, density * heat_capacity * speed * (skin - ambient[0]), density * latent_heat * evaporated,
                   conducted(skin)};
  };
  return fluxes(root_between(100, 700, guess, [&](double skin) {
    const Balance lost = fluxes(skin);
    return (1 - material.albedo) * arriving[0] + material.emissivity * (arriving[1] - glow(skin)) - lost[1] - lost[2] -
           lost[3];
  }));
}

/// Of a person who absorbs 0.7 of the short waves and has an emissivity of 0.97, as a sphere.
inline double radiant_temperature(const Light& arriving) {
  return std::sqrt(std::sqrt((0.7 / 0.97 * arriving[0] + arriving[1]) / stefan_boltzmann));
}

/// The wet-bulb globe temperature in the open, from the balances of a black globe of 15 cm (ISO 7726) and of a natural
/// wet bulb (ISO 7243). `radiant` is the mean radiant temperature that those see.
inline double wet_bulb_globe(const Ambient& ambient, double radiant) {
  const double air = ambient[0];
  const double wind = std::max(ambient[2], least_wind);
  const auto gain = [&](double temperature) { return (glow(radiant) - glow(temperature)) / stefan_boltzmann; };
  const double globe = root_between(100, 700, air, [&](double t) {
    return gain(t) - std::max(2.5e8 * std::pow(wind, 0.6), 0.4e8 * std::sqrt(std::sqrt(std::abs(t - air)))) * (t - air);
  });
  const double wet_bulb = root_between(100, 700, air, [&](double t) {
    const double kilopascals = (saturation(t, ambient[3]) - ambient[1]) * ambient[3] / (1000 * vapour_over_air);
    return 4.18 * std::pow(wind, 0.444) * (air - t) + 1e-8 * gain(t) - 77.1 * std::pow(wind, 0.421) * kilopascals;
  });
  return 0.7 * wet_bulb + 0.2 * globe + 0.1 * air;
}

}  // namespace les
