// An ideal gas in the unit square or cube. The flux is in scheme.hpp.
#include <algorithm>
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

#include "blast/scheme.hpp"

namespace blast {

using amr::In, amr::Out, amr::Point;

/// The ball is widened to a cell, so that it cannot hide on a coarse level.
template <int D>
[[amr::kernel]] void fill(Out<State<D>, D> q, Point<D> p, Start start, double gamma) {
  double r2 = 0;
  for (int a = 0; a < D; ++a) r2 += a < start.axes ? std::pow(p.position()[a] - start.centre[a], 2) : 0;
  const Gas gas = std::sqrt(r2) < std::max(start.radius, p.spacing(0)) ? start.inside : start.outside;
  double speed2 = 0;
  for (int a = 0; a < D; ++a) speed2 += gas.velocity[a] * gas.velocity[a];
  q()[0] = gas.density;
  for (int a = 0; a < D; ++a) q()[1 + a] = gas.density * gas.velocity[a];
  q()[D + 1] = gas.pressure / (gamma - 1) + gas.density * speed2 / 2;
}

template <int D>
[[amr::flux]] State<D> flux(In<State<D>, D> q, int axis, double gamma) {
  return hll_flux<D>(q, axis, gamma);
}

/// One Runge-Kutta stage: moves `start` by the share `weight` towards an Euler step from `q`.
template <int D>
[[amr::kernel]] void stage(In<State<D>, D> q, In<State<D>, D> start, Out<State<D>, D> next, Point<D> p, double gamma,
                           double weight, double dt) {
  State<D> outflow{};
  for (int axis = 0; axis < D; ++axis) {
    const State<D> lower = flux<D>(q, axis, gamma);
    const State<D> upper = flux<D>(q.shifted_along(axis, 1), axis, gamma);
    for (int k = 0; k < D + 2; ++k) outflow[k] += upper[k] - lower[k];
  }
  for (int k = 0; k < D + 2; ++k)
    next()[k] = (1 - weight) * start()[k] + weight * (q()[k] - dt / p.spacing(0) * outflow[k]);
}

template <int D>
[[amr::kernel]] void copy(In<State<D>, D> q, Out<State<D>, D> to) {
  to() = q();
}

/// Linear, and a mean of D states of positive pressure. Limiting each component alone would not keep it positive.
template <int D>
[[amr::prolong]] State<D> positive(In<State<D>, D> coarse, amr::Child<D> child) {
  State<D> q = coarse();
  for (int axis = 0; axis < D; ++axis) {
    const State<D> d = change<D>(coarse, axis, D / 4.0);
    for (int k = 0; k < D + 2; ++k) q[k] += child.side(axis) * (1.0 / D) * d[k];
  }
  return q;
}

/// Judges the second differences of density and energy, as shares of the values.
template <int D>
[[amr::tag]] amr::Tag curved(In<State<D>, D> q, double tolerance) {
  double most = 0;
  for (int axis = 0; axis < D; ++axis)
    for (const int k : {0, D + 1}) {
      const double around = q.along(axis, -1)[k] + q.along(axis, 1)[k];
      most = std::max(most, std::abs(around - 2 * q()[k]) / (around + 2 * q()[k]));
    }
  return most > tolerance ? amr::Tag::refine : most < tolerance / 8 ? amr::Tag::coarsen : amr::Tag::keep;
}

/// The sum over the axes of the fastest signal, and then minus the density and minus the pressure.
template <int D>
[[amr::max]] std::array<double, 3> extremes(In<State<D>, D> q, double gamma) {
  const double pressure = pressure_of<D>(q(), gamma);
  double speed = D * std::sqrt(std::abs(gamma * pressure * (1 / q()[0])));
  for (int axis = 0; axis < D; ++axis) speed += std::abs(q()[1 + axis] * (1 / q()[0]));
  return {speed, -q()[0], -pressure};
}

/// Integrates q, and writes the fields that pictures show.
template <int D>
[[amr::sum]] State<D> survey(In<State<D>, D> q, Out<double, D> density, Out<double, D> pressure, Point<D> p,
                             double gamma) {
  density() = q()[0];
  pressure() = pressure_of<D>(q(), gamma);
  State<D> amount = q();
  for (double& part : amount) part *= p.volume();
  return amount;
}

using In2 = In<State<2>, 2>;
using In3 = In<State<3>, 3>;
template void fill(Out<State<2>, 2>, Point<2>, Start, double);
template void fill(Out<State<3>, 3>, Point<3>, Start, double);
template void stage(In2, In2, Out<State<2>, 2>, Point<2>, double, double, double);
template void stage(In3, In3, Out<State<3>, 3>, Point<3>, double, double, double);
template void copy(In2, Out<State<2>, 2>);
template void copy(In3, Out<State<3>, 3>);
template State<2> positive(In2, amr::Child<2>);
template State<3> positive(In3, amr::Child<3>);
template amr::Tag curved<2>(In2, double);
template amr::Tag curved<3>(In3, double);
template std::array<double, 3> extremes<2>(In2, double);
template std::array<double, 3> extremes<3>(In3, double);
template State<2> survey(In2, Out<double, 2>, Out<double, 2>, Point<2>, double);
template State<3> survey(In3, Out<double, 3>, Out<double, 3>, Point<3>, double);

}  // namespace blast
