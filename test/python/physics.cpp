// A function of each kind.
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

namespace physics {

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;
using Point = amr::Point<2>;

struct Drop {
  std::array<double, 2> position;
  std::array<float, 2> velocity;
  double mass = 1;
};

[[amr::kernel]] void spot(Out u, Point p, std::array<double, 2> centre, double width = 0.01) {
  const auto [x, y] = p.position();
  u() = std::exp(-(((x - centre[0]) * (x - centre[0])) + ((y - centre[1]) * (y - centre[1]))) / width);
}

[[amr::flux]] double gradient(In u, Point p, int axis) { return (u() - u.along(axis, -1)) / p.spacing(axis); }

double laplacian(In u, Point p) {
  double sum = 0;
  for (int axis = 0; axis < 2; ++axis)
    sum +=
        (gradient(u.shifted_along(axis, 1), p.shifted_along(axis, 1), axis) - gradient(u, p, axis)) / p.spacing(axis);
  return sum;
}

/// Takes a step of the heat equation.
[[amr::kernel]] void step(In u, Out next, Point p, double dt) { next() = u() + (dt * laplacian(u, p)); }

[[amr::tag]] amr::Tag hot(In u, double limit) { return u() > limit ? amr::Tag::refine : amr::Tag::coarsen; }

[[amr::sum]] double total(In u, Point p) { return u() * p.volume(); }

[[amr::boundary]] double ramp(Point p, amr::Table<double> terms) { return terms[0] + (terms[1] * p.position()[0]); }

[[amr::red_black]] double relax(In u) { return (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4; }

[[amr::restrict]] double greatest(In fine) {
  return std::fmax(std::fmax(fine(0, 0), fine(1, 0)), std::fmax(fine(0, 1), fine(1, 1)));
}

[[amr::prolong]] double tilted(In coarse, amr::Child<2> child) { return coarse() + child.side(0); }

[[amr::upward]] void climb(double& sum, amr::In<float, 3> q, Out column, amr::Point<3> p) {
  sum += q() * p.spacing(2);
  column() = sum;
}

[[amr::kernel]] void fall(amr::Particle<Drop> drop, amr::Sample<double, 2> wind, amr::Deposit<double, 2> wet,
                          double dt) {
  wet.add(drop->position, drop->mass);
  drop->position[0] += dt * (drop->velocity[0] + wind(drop->position));
  drop->position[1] += dt * drop->velocity[1];
}

}  // namespace physics
