// More arithmetic that both contestants run.
#pragma once

#include <array>

namespace bench {

/// Diffusion of eighth order, which reads 25 points.
template <class Stencil>
constexpr double long_star(Stencil u) {
  constexpr std::array weights{-205.0 / 24, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
  double sum = weights[0] * u(0, 0, 0);
#pragma GCC unroll 4
  for (int d = 1; d <= 4; ++d)
    sum += weights[d] * ((u(-d, 0, 0) + u(d, 0, 0)) + (u(0, -d, 0) + u(0, d, 0)) + (u(0, 0, -d) + u(0, 0, d)));
  return u(0, 0, 0) + (0.05 * sum);
}

/// Diffusion whose leading error has no preferred direction, which reads 27 points.
template <class Stencil>
constexpr double full_box(Stencil u) {
  const auto sides = [&](int dz) { return (u(-1, 0, dz) + u(1, 0, dz)) + (u(0, -1, dz) + u(0, 1, dz)); };
  const auto diagonals = [&](int dz) { return (u(-1, -1, dz) + u(1, -1, dz)) + (u(-1, 1, dz) + u(1, 1, dz)); };
  const double faces = sides(0) + (u(0, 0, -1) + u(0, 0, 1));
  const double edges = diagonals(0) + (sides(-1) + sides(1));
  const double corners = diagonals(-1) + diagonals(1);
  return u(0, 0, 0) + (0.1 / 30 * ((14 * faces) + (3 * edges) + corners - (128 * u(0, 0, 0))));
}

}  // namespace bench
