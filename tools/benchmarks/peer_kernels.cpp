// The cases of amrex/README.md.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <amr/kernel.hpp>

namespace bench::peer {

using In = amr::In<double, 3>;
using Out = amr::Out<double, 3>;
using Point = amr::Point<3>;

[[amr::kernel]] void ripple(Out u, Point p) {
  using std::numbers::pi;
  const auto [x, y, z] = p.position();
  u() = std::sin((6 * pi * x) + 1) * std::sin((10 * pi * y) + 2) * std::sin((14 * pi * z) + 3);
}

[[amr::kernel]] void heat(In u, Out next, Point p, double dt) {
  const double rate = dt / (p.spacing(0) * p.spacing(0));
  next() = u() + rate * (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1) - 6 * u());
}

/// Upwind, at the velocity (1, 1/2, 1/4).
[[amr::flux]] double carried(In u, int axis) { return u.along(axis, -1) * (1.0 / (1 << axis)); }

[[amr::kernel]] void advect(In u, Out next, Point p, double dt) {
  double outflow = 0;
  for (int axis = 0; axis < 3; ++axis) outflow += carried(u.shifted_along(axis, 1), axis) - carried(u, axis);
  next() = u() - (dt / p.spacing(0) * outflow);
}

[[amr::tag]] amr::Tag meets_shell(Point p, std::array<double, 3> centre) {
  double nearest = 0;
  double farthest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double distance = std::abs(p.position()[axis] - centre[axis]);
    const double half = p.spacing(axis) / 2;
    const double gap = distance > half ? distance - half : 0;
    nearest += gap * gap;
    farthest += (distance + half) * (distance + half);
  }
  return nearest < 0.33 * 0.33 && farthest > 0.27 * 0.27 ? amr::Tag::refine : amr::Tag::coarsen;
}

/// Within that many of its own cells of the middle, along every axis.
[[amr::tag]] amr::Tag is_central(Point p, int cells) {
  const auto [x, y, z] = p.position();
  const double distance = std::max({std::abs(x - 0.5), std::abs(y - 0.5), std::abs(z - 0.5)});
  return distance < cells * p.spacing(0) ? amr::Tag::refine : amr::Tag::keep;
}

[[amr::sum]] double integral_of_square(In u, Point p) { return u() * u() * p.volume(); }

[[amr::max]] double largest(In u) { return std::abs(u()); }

[[amr::max]] double largest_residual(In u, In f, Point p) {
  const double sum = u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1) - 6 * u();
  return std::abs(f() - (sum / (p.spacing(0) * p.spacing(0))));
}

[[amr::kernel]] void clear(Out u) { u() = 0; }

/// The Laplacian of g(x) g(y) g(z).
[[amr::kernel]] void forcing(Out f, Point p) {
  const auto g = [](double t) { return t * (1 - t) * std::exp(t); };
  const auto g2 = [](double t) { return -t * (t + 3) * std::exp(t); };
  const auto [x, y, z] = p.position();
  f() = (g2(x) * g(y) * g(z)) + (g(x) * g2(y) * g(z)) + (g(x) * g(y) * g2(z));
}

}  // namespace bench::peer
