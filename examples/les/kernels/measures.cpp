// What a run reports of itself.
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

template <int D>
double centred(In<D> speed, int axis) {
  return between(speed.shifted_along(axis, 1), axis);
}

/// Over the air: its volume, kinetic energy, dissipation, temperature above the base, scalar, and its force on
/// buildings.
template <int D>
[[amr::sum]] std::array<double, 8> integrate(In<D> u, In<D> v, In<D> w, In<D> theta, In<D> scalar, In<D> pressure,
                                             In<D> km, In<D> stencil, Point<D> p, Forces forces) {
  std::array<double, 8> sums{1, 0, (forces.viscosity + km()) * deformation(u, v, w, p),
                             theta() - forces.temperature.base, scalar()};
  double speed2 = 0;
  for (int a = 0; a < D; ++a) {
    const In<D> q = component(u, v, w, a);
    sums[1] += 0.25 * (q() * q() + q.along(a, 1) * q.along(a, 1));
    speed2 += centred(q, a) * centred(q, a);
  }
  for (int b = 0; b < D; ++b) {
    const double below = 1 - air(stencil.along(b, -1));
    const double above = 1 - air(stencil.along(b, 1));
    for (int a = 0; a < D; ++a)
      sums[5 + a] +=
          a == b ? (above - below) * pressure() * (1 / p.spacing(a))
                 : (above + below) * forces.walls.rate(b, std::sqrt(speed2)) * centred(component(u, v, w, a), a);
  }
  for (double& sum : sums) sum *= air(stencil()) * p.volume();
  return sums;
}

template <int D>
[[amr::max]] double greatest_divergence(In<D> u, In<D> v, In<D> w, Point<D> p) {
  double sum = 0;
  for (int axis = 0; axis < D; ++axis) sum += 0.5 * shear(u, v, w, p, axis, axis);
  return std::abs(sum);
}

/// A field in the air, and 0 in buildings. It is a velocity along `axis`, or a scalar if that is -1.
template <int D>
[[amr::kernel]] void sample(In<D> q, In<D> stencil, Out<D> result, int axis, bool squared) {
  double other = q();
  for (int a = 0; a < D; ++a) other = a == axis ? q.along(a, 1) : other;
  result() = air(stencil()) * 0.5 * (squared ? q() * q() + other * other : q() + other);
}

/// As the scheme carries it, through the cell's floor.
template <int D>
[[amr::kernel]] void rising_heat(In<D> theta, In<D> speed, In<D> kh, In<D> stencil, Out<D> flux, Point<D> p,
                                 Transport rules) {
  flux() = scalar_flux<D, false>(theta, speed, kh, stencil, p, D - 1, rules);
}

using I2 = In<2>;
using I3 = In<3>;
template std::array<double, 8> integrate(I2, I2, I2, I2, I2, I2, I2, I2, Point<2>, Forces);
template std::array<double, 8> integrate(I3, I3, I3, I3, I3, I3, I3, I3, Point<3>, Forces);
template double greatest_divergence(I2, I2, I2, Point<2>);
template double greatest_divergence(I3, I3, I3, Point<3>);
template void sample(I2, I2, Out<2>, int, bool);
template void sample(I3, I3, Out<3>, int, bool);
template void rising_heat(I2, I2, I2, I2, Out<2>, Point<2>, Transport);
template void rising_heat(I3, I3, I3, I3, Out<3>, Point<3>, Transport);

}  // namespace les
