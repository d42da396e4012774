// Fronts that spread through the plane, by Nagumo's equation:  ∂u/∂t = ∇²u + u (1 − u) (u − ¼)
#include <cmath>

#include <amr/kernel.hpp>

namespace front {

[[amr::kernel]] void ignite(amr::Out<double, 2> u, amr::Point<2> p) {
  const auto [x, y] = p.position();
  u() = std::hypot(x - 90, y - 100) < 30 || std::hypot(x - 170, y - 160) < 12 ? 1 : 0;
}

[[amr::kernel]] void step(amr::In<double, 2> u, amr::Out<double, 2> next, amr::Point<2> p, double dt) {
  const double h = p.spacing(0);
  const double laplacian = (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u()) / (h * h);
  next() = u() + dt * (laplacian + u() * (1 - u()) * (u() - 0.25));
}

[[amr::sum]] double area(amr::In<double, 2> u, amr::Point<2> p) { return u() * p.volume(); }

[[amr::tag]] amr::Tag in_front(amr::In<double, 2> u) {
  const double jump = std::hypot(u(1, 0) - u(-1, 0), u(0, 1) - u(0, -1));
  if (jump > 0.01) return amr::Tag::refine;
  return jump < 0.002 ? amr::Tag::coarsen : amr::Tag::keep;
}

}  // namespace front
