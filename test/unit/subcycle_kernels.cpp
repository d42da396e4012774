// Schemes for the tests of subcycling.
#include <array>
#include <cmath>
#include <numbers>

#include <amr/kernel.hpp>

namespace cycled {

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;
using InOut = amr::InOut<double, 2>;
using Point = amr::Point<2>;

/// sin(2π (x + y - shift)), times `amplitude`.
[[amr::kernel]] void wave(Out u, Point p, amr::Centring centring, double shift, double amplitude) {
  const auto [x, y] = p.position(centring);
  u() = amplitude * std::sin(2 * std::numbers::pi * (x + y - shift));
}

[[amr::max]] double distance(In a, In b) { return std::abs(a() - b()); }

/// A stage for advection at the velocity (1, 1), upwind and of third order.
[[amr::kernel]] void advect(In old, In u, Out next, Point p, double weight, double dt) {
  double slope = 0;
  for (int axis = 0; axis < 2; ++axis)
    slope += (2 * u.along(axis, 1) + 3 * u() - 6 * u.along(axis, -1) + u.along(axis, -2)) / (6 * p.spacing(axis));
  next() = (1 - weight) * old() + weight * (u() - dt * slope);
}

/// Burgers' equation with a viscosity, so that no mean of states gives the mean of fluxes.
template <int D>
double burgers(amr::In<double, D> u, amr::Point<D> p, int axis, double speed, double viscosity) {
  const double face = u.along(axis, -1) + (u() - u.along(axis, -2)) / 4;
  return speed * face * face / 2 - viscosity * (u() - u.along(axis, -1)) / p.spacing(axis);
}

template <int D>
[[amr::flux]] double flux(amr::In<double, D> u, amr::Point<D> p, int axis, double speed, double viscosity) {
  return burgers(u, p, axis, speed, viscosity);
}

template <int D>
[[amr::kernel]] void flow(amr::In<double, D> u, amr::Out<double, D> next, amr::Point<D> p, double speed,
                          double viscosity, double dt) {
  double outflow = 0;
  for (int axis = 0; axis < D; ++axis)
    outflow += flux(u.shifted_along(axis, 1), p.shifted_along(axis, 1), axis, speed, viscosity) -
               flux(u, p, axis, speed, viscosity);
  next() = u() - dt * outflow / p.spacing(0);
}
template decltype(flow<2>) flow<2>;
template decltype(flow<3>) flow<3>;

template <int D>
[[amr::kernel]] void mix(amr::In<double, D> other, amr::InOut<double, D> u, double weight) {
  u() += weight * (other() - u());
}
template decltype(mix<2>) mix<2>;
template decltype(mix<3>) mix<3>;

template <int D>
[[amr::sum]] double integral(amr::In<double, D> u, amr::Point<D> p) {
  return u() * p.volume();
}
template decltype(integral<2>) integral<2>;
template decltype(integral<3>) integral<3>;

[[amr::kernel]] void store_flux(In u, Out face, Point p, int axis) { face() = burgers(u, p, axis, 1, 0); }

[[amr::kernel]] void drain(InOut u, In x, In y, Point p, double dt) {
  u() -= dt * (x(1, 0) - x() + y(0, 1) - y()) / p.spacing(0);
}

struct Factors {
  double dt;
  double inside;   ///< the flux
  double outside;  ///< it
};

/// At the velocity (1, 1).
double lax_wendroff(In u, Point p, const Factors& factors, int axis) {
  const In below = u.shifted_along(axis, -1);
  const double across =
      u.along(1 - axis, 1) + below.along(1 - axis, 1) - u.along(1 - axis, -1) - below.along(1 - axis, -1);
  return factors.inside * ((u() + below()) / 2 - factors.dt / (2 * p.spacing(0)) * (u() - below() + across / 4));
}

[[amr::flux]] double swept(In u, Point p, Factors factors, int axis) { return lax_wendroff(u, p, factors, axis); }

[[amr::kernel]] void outflow(In u, Out rate, Point p, Factors factors) {
  double sum = 0;
  for (int axis = 0; axis < 2; ++axis)
    sum += (swept(u.shifted_along(axis, 1), p.shifted_along(axis, 1), factors, axis) - swept(u, p, factors, axis)) /
           p.spacing(axis);
  rate() = sum;
}

[[amr::kernel]] void decay(In u, Out next, double factor, double dt) { next() = u() * factor / (1 + dt); }

[[amr::kernel]] void subtract(In rate, InOut u, amr::Table<double> factor) { u() -= factor[0] * rate(); }

[[amr::kernel]] void store_lax_wendroff(In u, Out face, Point p, Factors factors, int axis) {
  face() = axis == 0 ? lax_wendroff(u, p, factors, 0) : lax_wendroff(u, p, factors, 1);
}

/// What passes in a step at the velocity (1, 1). Its diffusion does not shrink with that step.
[[amr::kernel]] void store_lax_friedrichs(In u, Out x, Out y, Point p, double dt) {
  x() = (dt * (u() + u(-1, 0)) / 2) - (p.spacing(0) / 8 * (u() - u(-1, 0)));
  y() = (dt * (u() + u(0, -1)) / 2) - (p.spacing(0) / 8 * (u() - u(0, -1)));
}

[[amr::kernel]] void store(Out field, double value) { field() = value; }

[[amr::kernel]] void subtract_product(In rate, In factor, InOut u) { u() -= factor() * rate(); }

/// With `drain`, sound of speed 1.
[[amr::kernel]] void push(In pressure, InOut x, InOut y, Point p, double dt) {
  x() -= dt * (pressure() - pressure(-1, 0)) / p.spacing(0);
  y() -= dt * (pressure() - pressure(0, -1)) / p.spacing(0);
}

/// These two carry a field on faces by constrained transport.
[[amr::kernel]] void induce(In x, In y, Out potential) { potential() = x(0, -1) - y(-1, 0); }

[[amr::kernel]] void add_curl(In potential, InOut x, InOut y, Point p, double dt) {
  x() -= dt * (potential(0, 1) - potential()) / p.spacing(0);
  y() += dt * (potential(1, 0) - potential()) / p.spacing(0);
}

/// Adds the step from the table's one entry, and counts it.
[[amr::kernel]] void tick(amr::In<std::array<double, 2>, 2> clock, amr::Out<std::array<double, 2>, 2> next,
                          amr::Table<double> dt) {
  next() = {clock()[0] + dt[0], clock()[1] + 1};
}

/// Adds the step, and notes how far any neighbour was from the time `t`.
[[amr::kernel]] void watch(In clock, Out next, InOut worst, double t, double dt) {
  for (int j = -2; j <= 2; ++j)
    for (int i = -2; i <= 2; ++i) worst() = std::max(worst(), std::abs(clock(i, j) - t));
  next() = clock() + dt;
}

[[amr::kernel]] void count_faces(amr::In<int, 2> face, amr::Out<int, 2> next) { next() = face(1, 0); }

}  // namespace cycled
