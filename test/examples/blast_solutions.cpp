#include "blast_solutions.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <valarray>

namespace exact {

double tube_density(GasAtRest left, GasAtRest right, double gamma, double speed) {
  const double sound = std::sqrt(gamma * left.pressure / left.density);
  const auto speed_after_fan = [&](double p) {
    return 2 * sound / (gamma - 1) * (1 - std::pow(p / left.pressure, (gamma - 1) / (2 * gamma)));
  };
  const auto mass_through_shock = [&](double p) {
    return std::sqrt(right.density * ((gamma + 1) * p + (gamma - 1) * right.pressure) / 2);
  };

  // The pressure between the waves is that at which both leave the gas with one speed.
  double low = right.pressure;
  double high = left.pressure;
  for (int halving = 0; halving < 60; ++halving) {
    const double p = std::midpoint(low, high);
    (speed_after_fan(p) > (p - right.pressure) / mass_through_shock(p) ? low : high) = p;
  }
  const double contact = speed_after_fan(low);
  const double shock = mass_through_shock(low) / right.density;

  if (speed > shock) return right.density;
  if (speed > contact) return right.density * shock / (shock - contact);
  if (speed < -sound) return left.density;
  const double u = std::fmin(2 * (sound + speed) / (gamma + 1), contact);
  return left.density * std::pow(1 - (gamma - 1) * u / (2 * sound), 2 / (gamma - 1));
}

// With x = r / R, the similarity solution is v = R′ f(x), ρ = g(x) and p = R′² h(x), where R ∝ t^(2 / (D + 2)).
// This integrates them inwards from the strong shock, with the energy beside them.
double sedov_radius(int dimensions, double gamma, double energy, double time) {
  using Values = std::valarray<double>;
  const double slowing = -dimensions / 2.0;  // R R″ / R′²
  const auto rate = [&](double x, const Values& y) {
    const double f = y[0];
    const double g = y[1];
    const double h = y[2];
    const double w = f - x;
    const double spread = (dimensions - 1) * f / x;
    const double df = (h * (gamma * spread + 2 * slowing) - slowing * f * w * g) / (g * w * w - gamma * h);
    return Values{df, -g * (df + spread) / w, -g * (slowing * f + w * df),
                  -(g * f * f / 2 + h / (gamma - 1)) * std::pow(x, dimensions - 1)};
  };

  constexpr int steps = 2000;
  constexpr double core = 0.05;  // within it, the gas has a uniform pressure and next to no mass
  constexpr double dx = (core - 1) / steps;
  Values y{2 / (gamma + 1), (gamma + 1) / (gamma - 1), 2 / (gamma + 1), 0};
  for (int n = 0; n < steps; ++n) {
    const double x = 1 + n * dx;
    const Values a = rate(x, y);
    const Values b = rate(x + dx / 2, y + dx / 2 * a);
    const Values c = rate(x + dx / 2, y + dx / 2 * b);
    const Values d = rate(x + dx, y + dx * c);
    y += dx / 6 * (a + 2.0 * (b + c) + d);
  }
  const double integral = y[3] + y[2] / (gamma - 1) * std::pow(core, dimensions) / dimensions;
  const double unit_surface = 2 * (dimensions - 1) * std::numbers::pi;
  const double power = 2.0 / (dimensions + 2);
  return std::pow(energy * time * time / (unit_surface * power * power * integral), power / 2);
}

}  // namespace exact
