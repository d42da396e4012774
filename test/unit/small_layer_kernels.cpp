// More kernels for layered meshes, whose reads need no variant for each size of block.
#include <array>

#include <amr/kernel.hpp>

namespace layered {

[[amr::kernel]] void measure(amr::Out<std::array<double, 5>, 3> out, amr::Point<3> p) {
  out() = {p.position()[2], p.position(amr::face(2))[2], p.spacing(2), p.volume(), p.shifted(0, 0, 3).spacing(2)};
}

[[amr::sum]] double integral(amr::In<double, 3> u, amr::Point<3> p) { return u() * p.volume(); }
[[amr::max]] double highest(amr::In<double, 3> u, amr::In<double, 2> scale) { return u() * scale(); }

[[amr::downward]] void weigh(double& above, amr::In<double, 3> rho, amr::Out<double, 3> pressure, amr::Point<3> p) {
  const double weight = 9.81 * rho() * p.spacing(2);
  pressure() = above + weight / 2;
  above += weight;
}

[[amr::upward]] void count_layers(float& /*unused*/, amr::Out<double, 3> out, amr::InOut<double, 2> count) {
  out() = count() += 1;
}

[[amr::flux]] double carried(amr::In<double, 3> u, amr::In<double, 2> speed, int axis) {
  return speed() * (u() + (0.3 * u.along(axis, -1)));
}

[[amr::kernel]] void transport(amr::In<double, 3> u, amr::In<double, 2> speed, amr::Out<double, 3> next,
                               amr::Point<3> p) {
  const double along_x = carried(u.shifted(1, 0, 0), speed.shifted(1, 0), 0) - carried(u, speed, 0);
  const double along_y = carried(u.shifted(0, 1, 0), speed.shifted(0, 1), 1) - carried(u, speed, 1);
  next() = u() - (0.01 * ((along_x / p.spacing(0)) + (along_y / p.spacing(1))));
}

[[amr::boundary]] double height_on_wall(amr::In<double, 2> offset, amr::Point<3> p) {
  return offset() + p.position()[2];
}

[[amr::tag]] amr::Tag beyond(amr::In<double, 2> u, double limit) {
  return u() > limit ? amr::Tag::refine : amr::Tag::coarsen;
}

[[amr::prolong]] double tilted(amr::In<double, 2> coarse, amr::Child<2> child) {
  return coarse() + (0.1 * child.side(0) * (coarse(1, 1) - coarse(-1, 0)));
}
[[amr::restrict]] double diagonal(amr::In<double, 2> fine) { return (fine(0, 0) + fine(1, 1)) / 2; }
[[amr::restrict]] double corner(amr::In<double, 3> fine) { return fine(); }

}  // namespace layered
