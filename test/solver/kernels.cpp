// The solver's operator as a user would write it, through face fields.
#include <array>

#include <amr/kernel.hpp>

namespace solving {

using amr::In, amr::InOut, amr::Out, amr::Point;

template <int D>
[[amr::kernel]] void flux(In<double, D> p, In<double, D> beta, Out<double, D> faces, Point<D> at, int axis) {
  faces() = beta() * (p() - p.along(axis, -1)) / at.spacing(axis);
}

/// Takes one axis's divergence off `left`, and returns the integral of its square.
template <int D>
[[amr::sum]] double take_divergence(In<double, D> faces, InOut<double, D> left, Point<D> at, int axis) {
  left() -= (faces.along(axis, 1) - faces()) / at.spacing(axis);
  return left() * left() * at.volume();
}

template void flux(In<double, 2>, In<double, 2>, Out<double, 2>, Point<2>, int);
template void flux(In<double, 3>, In<double, 3>, Out<double, 3>, Point<3>, int);
template double take_divergence(In<double, 2>, InOut<double, 2>, Point<2>, int);
template double take_divergence(In<double, 3>, InOut<double, 3>, Point<3>, int);

/// An implicit step of upwind advection and diffusion, which is not symmetric.
[[amr::kernel]] void drift(In<double, 2> u, Out<double, 2> image) {
  image() = (7 * u()) - (3 * u(-1, 0)) - u(1, 0) - u(0, -1) - u(0, 1);
}

[[amr::boundary]] double rising(Point<2> at, int axis, double start, double slope) {
  return start + (slope * at.position()[axis]);
}

[[amr::boundary]] float rising_floats(Point<2> at, int axis, double start, double slope) {
  return static_cast<float>(start + (slope * at.position()[axis]));
}

}  // namespace solving
