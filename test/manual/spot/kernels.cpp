#include <cmath>

#include <amr/kernel.hpp>

namespace spot {

[[amr::kernel]] void initialise(amr::Out<double, 2> u, amr::Point<2> p) {
  const auto [x, y] = p.position();
  u() = std::exp(-((x - 0.45) * (x - 0.45) + (y - 0.55) * (y - 0.55)) / 0.004);
}

[[amr::tag]] amr::Tag tag_hot(amr::In<double, 2> u) { return u() > 0.01 ? amr::Tag::refine : amr::Tag::keep; }

[[amr::flux]] double flux(amr::In<double, 2> u, amr::Point<2> p, int axis) {
  return (u.along(axis, -1) - u()) / p.spacing(axis);
}

[[amr::kernel]] void step(amr::In<double, 2> u, amr::Out<double, 2> next, amr::Point<2> p, double dt) {
  double outflow = 0;
  for (int axis = 0; axis < 2; ++axis)
    outflow += (flux(u.shifted_along(axis, 1), p.shifted_along(axis, 1), axis) - flux(u, p, axis)) / p.spacing(axis);
  next() = u() - dt * outflow;
}

[[amr::sum]] std::array<double, 2> integrals(amr::In<double, 2> u, amr::Point<2> p) {
  return {u() * p.volume(), u() * u() * p.volume()};
}

}  // namespace spot
