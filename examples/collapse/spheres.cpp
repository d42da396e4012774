#include "spheres.hpp"

#include <cmath>
#include <numbers>

#include <amr/app/noise.hpp>

namespace collapse {
namespace {

using std::numbers::pi;

void share_the_mass(std::vector<Star>& stars) {
  for (Star& star : stars) star.mass = 1 / static_cast<double>(stars.size());
}

Vector times(double factor, const Vector& v) { return {factor * v[0], factor * v[1], factor * v[2]}; }

}  // namespace

std::vector<Star> cold_sphere(int count) {
  const double spacing = std::cbrt(4 * pi / 3 / count);
  const int half = static_cast<int>(1 / spacing) + 1;
  std::vector<Star> stars;
  for (int k = -half; k < half; ++k)
    for (int j = -half; j < half; ++j)
      for (int i = -half; i < half; ++i)
        if (spacing * std::hypot(i + 0.5, j + 0.5, k + 0.5) < 1) stars.push_back({{i + 0.5, j + 0.5, k + 0.5}, {}, 0});
  // The points that fit then have exactly the sphere's density.
  for (Star& star : stars)
    star.position = times(std::cbrt(4 * pi / 3 / static_cast<double>(stars.size())), star.position);
  share_the_mass(stars);
  return stars;
}

// The mass within r is (1 + r⁻²)^(-3/2). The speed over that of escape, q, has a density in proportion to
// q² (1 - q²)^(7/2), which stays below 0.1.
std::vector<Star> plummer_sphere(int count) {
  std::vector<Star> stars;
  for (int pair = 0; 2 * pair < count; ++pair) {
    int draws = 0;
    const auto chance = [&] { return (amr::app::noise_at({pair, draws++, 0, 0}) + 1) / 2; };
    const auto direction = [&] {
      const double z = (2 * chance()) - 1;
      const double angle = 2 * pi * chance();
      return Vector{std::sqrt(1 - (z * z)) * std::cos(angle), std::sqrt(1 - (z * z)) * std::sin(angle), z};
    };
    const double within = (2.0 * pair + 1) / (count + (count % 2)) * std::pow(1 + std::pow(plummer_edge, -2), -1.5);
    const double radius = 1 / std::sqrt(std::pow(within, -2.0 / 3) - 1);
    double q = chance();
    while (0.1 * chance() > q * q * std::pow(1 - (q * q), 3.5)) q = chance();
    const Star star{times(radius, direction()), times(q * std::sqrt(2 / std::hypot(1.0, radius)), direction()), 0};
    stars.insert(stars.end(), {star, {times(-1, star.position), times(-1, star.velocity), 0}});
  }
  share_the_mass(stars);
  return stars;
}

}  // namespace collapse
