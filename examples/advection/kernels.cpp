// ∂u/∂t + v·∇u = 0 on the periodic unit square, with node-centred values of u.
#include <array>
#include <cmath>
#include <numbers>

#include <amr/kernel.hpp>

namespace advection {

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;
using Point = amr::Point<2>;

struct Model {
  std::array<double, 2> velocity;
  double radius;
};

/// The exact solution: a cosine bell that leaves the centre at time 0.
double bell(Point p, Model model, double t) {
  const auto from_peak = [&](int axis) {
    const double offset = p.position(amr::node)[axis] - 0.5 - model.velocity[axis] * t;
    return offset - std::floor(offset + 0.5);
  };
  const double r = std::sqrt(from_peak(0) * from_peak(0) + from_peak(1) * from_peak(1));
  return r < model.radius ? (1 + std::cos(std::numbers::pi * r / model.radius)) / 2 : 0;
}

/// v ∂u/∂x to third order, from two points upwind and one downwind.
double upwind(In u, int axis, double v, double h) {
  const double from_below = 2 * u.along(axis, 1) + 3 * u() - 6 * u.along(axis, -1) + u.along(axis, -2);
  const double from_above = 2 * u.along(axis, -1) + 3 * u() - 6 * u.along(axis, 1) + u.along(axis, 2);
  return std::abs(v) / (6 * h) * (v > 0 ? from_below : from_above);
}

[[amr::kernel]] void start(Out u, Point p, Model model) { u() = bell(p, model, 0); }

/// One stage of the TVD Runge-Kutta scheme: a blend of the old solution and an Euler step from `u`.
[[amr::kernel]] void stage(In old, In u, Out next, Point p, Model model, double weight, double dt) {
  double rate = 0;
  for (int axis = 0; axis < 2; ++axis) rate -= upwind(u, axis, model.velocity[axis], p.spacing(axis));
  next() = (1 - weight) * old() + weight * (u() + dt * rate);
}

[[amr::sum]] double total(In u, Point p) { return u() * p.volume(); }

[[amr::max]] double max_error(In u, Point p, Model model, double t) { return std::abs(u() - bell(p, model, t)); }

[[amr::sum]] double mean_error(In u, Point p, Model model, double t) {
  return std::abs(u() - bell(p, model, t)) * p.volume();
}

}  // namespace advection
