// The initial conditions on the periodic unit square, and the error of the Alfvén wave.
#include <array>
#include <cmath>
#include <numbers>

#include <amr/kernel.hpp>

#include "mhd/variables.hpp"

namespace mhd {

using amr::In, amr::Out, amr::Point;

/// The field in the plane is `mean_field` + (∂A/∂y, −∂A/∂x), where the `potential` A is periodic.
struct Flow {
  double density, gas_pressure;
  std::array<double, 3> v;
  double bz, potential;
  std::array<double, 2> mean_field;
};

constexpr double two_pi = 2 * std::numbers::pi;

/// B = (−sin 2πy, sin 4πx) / √(4π).
inline Flow orszag_tang(std::array<double, 2> x) {
  const double b0 = 1 / std::sqrt(2 * two_pi);
  return {.density = 25 / (18 * two_pi),
          .gas_pressure = 5 / (6 * two_pi),
          .v = {-std::sin(two_pi * x[1]), std::sin(two_pi * x[0]), 0},
          .bz = 0,
          .potential = b0 * (std::cos(2 * two_pi * x[0]) / 2 + std::cos(two_pi * x[1])) / two_pi,
          .mean_field = {0, 0}};
}

/// An exact solution. It travels at speed 1 along the mean field n = (1, 2) / √5, and across that, v = −B.
inline Flow alfven_wave(std::array<double, 2> x, double time) {
  const double root5 = std::sqrt(5.0), nx = 1 / root5, ny = 2 / root5, k = two_pi * root5;
  const double phase = k * (nx * x[0] + ny * x[1] - time);
  const double in_plane = 0.1 * std::sin(phase), along_z = 0.1 * std::cos(phase);
  return {.density = 1,
          .gas_pressure = 0.1,
          .v = {ny * in_plane, -nx * in_plane, -along_z},
          .bz = along_z,
          .potential = along_z / k,
          .mean_field = {nx, ny}};
}

inline Flow initial_flow(Problem problem, std::array<double, 2> x) {
  return problem == Problem::alfven ? alfven_wave(x, 0) : orszag_tang(x);
}

[[amr::kernel]] void start_potential(Out<double, 2> a, Point<2> p, Problem problem) {
  a() = initial_flow(problem, p.position(amr::node)).potential;
}

/// The curl of a node field has no divergence on any level, since all levels agree on the nodes that they share.
[[amr::kernel]] void start_field(In<double, 2> a, Out<double, 2> bx, Out<double, 2> by, Point<2> p, Problem problem) {
  const std::array<double, 2> mean = initial_flow(problem, {0, 0}).mean_field;
  bx() = mean[0] + (a(0, 1) - a()) / p.spacing(1);
  by() = mean[1] - (a(1, 0) - a()) / p.spacing(0);
}

[[amr::kernel]] void start_gas(In<double, 2> bx, In<double, 2> by, Out<Conserved, 2> q, Point<2> p, Problem problem,
                               double gamma) {
  const Flow flow = initial_flow(problem, p.position());
  const double x = (bx() + bx(1, 0)) / 2, y = (by() + by(0, 1)) / 2;
  double total = flow.gas_pressure / (gamma - 1) + (x * x + y * y + flow.bz * flow.bz) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    q()[momentum + axis] = flow.density * flow.v[axis];
    total += flow.density * flow.v[axis] * flow.v[axis] / 2;
  }
  q()[rho] = flow.density;
  q()[energy] = total;
  q()[field_z] = flow.bz;
}

/// `box` is x0, x1, y0 and y1.
[[amr::tag]] amr::Tag overlaps(Point<2> p, std::array<double, 4> box) {
  const std::array<double, 2> x = p.position(amr::node);
  const double h = p.spacing(0);
  return x[0] + h > box[0] && x[0] < box[1] && x[1] + h > box[2] && x[1] < box[3] ? amr::Tag::refine : amr::Tag::keep;
}

/// The mean distance of (v, B) from the exact wave.
[[amr::sum]] double alfven_error(In<Primitive, 2> w, Point<2> p, double time) {
  const Flow exact = alfven_wave(p.position(), time);
  double distance2 = std::pow(w()[field_z] - exact.bz, 2);
  for (int axis = 0; axis < 3; ++axis) distance2 += std::pow(w()[velocity + axis] - exact.v[axis], 2);
  for (int axis = 0; axis < 2; ++axis)
    distance2 += std::pow(w()[field_xy + axis] - (exact.mean_field[axis] - exact.v[axis]), 2);
  return std::sqrt(distance2) * p.volume();
}

}  // namespace mhd
