// Stars that move in their own gravity, with G = 1:
//
//     dx/dt = v,   dv/dt = -∇φ,   ∇²φ = 4πρ
//
// The solver's unknown is ψ = φ / 4π, so that the density is its right-hand side.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <amr/kernel.hpp>

#include "star.hpp"

namespace collapse {

using In = amr::In<double, 3>;
using Point = amr::Point<3>;

inline constexpr double four_pi = 4 * std::numbers::pi;

inline double length(const Vector& v) { return std::sqrt((v[0] * v[0]) + (v[1] * v[1]) + (v[2] * v[2])); }

[[amr::kernel]] void clear(amr::Out<double, 3> density) { density() = 0; }

/// Returns the mass.
[[amr::sum, amr::reach(0)]] double weigh(amr::Particle<const Star> star, amr::Deposit<double, 3> density) {
  density.add(star->position, star->mass);
  return star->mass;
}

/// Far from the stars, they pull as one point at the origin.
[[amr::boundary]] double far_field(Point p, int axis, double half_width, double mass) {
  Vector x = p.position();
  for (int a = 0; a < 3; ++a) x[a] = a == axis ? half_width : x[a];
  return -mass / (four_pi * length(x));
}

/// With this central difference, a star does not pull on itself.
[[amr::kernel]] void differentiate(In psi, amr::Out<Vector, 3> gravity, Point p) {
  for (int axis = 0; axis < 3; ++axis)
    gravity()[axis] = four_pi * (psi.along(axis, -1) - psi.along(axis, 1)) / (2 * p.spacing(axis));
}

/// The leapfrog's first kick, and its drift.
[[amr::kernel]] void move(amr::Particle<Star> star, double dt) {
  for (int axis = 0; axis < 3; ++axis) {
    star->velocity[axis] += dt / 2 * star->acceleration[axis];
    star->position[axis] += dt * star->velocity[axis];
  }
}

/// The second kick. It returns the time in which the star would fall through its cell from rest.
[[amr::min, amr::reach(0)]] double kick(amr::Particle<Star> star, amr::Sample<Vector, 3> gravity,
                                        amr::Sample<double, 3> psi, double dt) {
  star->acceleration = gravity(star->position);
  star->potential = four_pi * psi(star->position);
  for (int axis = 0; axis < 3; ++axis) star->velocity[axis] += dt / 2 * star->acceleration[axis];
  return std::sqrt(2 * star.spacing()[0] / length(star->acceleration));
}

[[amr::sum]] std::array<double, 2> energy_and_radius(amr::Particle<const Star> star) {
  const double speed = length(star->velocity);
  return {star->mass * ((speed * speed) + star->potential) / 2, star->mass * length(star->position)};
}

/// A block may lose a level once its parent's cells would hold half of what refines them.
[[amr::tag]] amr::Tag heavier_than(In density, Point p, double mass) {
  const double held = density() * p.volume();
  return held > mass ? amr::Tag::refine : (held > mass / 16 ? amr::Tag::keep : amr::Tag::coarsen);
}

}  // namespace collapse
