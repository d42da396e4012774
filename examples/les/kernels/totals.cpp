// What is reduced over the whole domain at every step.
#include <algorithm>
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

/// Per second: the Courant number, and the share of the stability limit that advection, diffusion and buoyancy take.
template <int D>
[[amr::max]] std::array<double, 2> pace(In<D> u, In<D> v, In<D> w, In<D> theta, In<D> km, In<D> kh, Point<D> p,
                                        Limits limits) {
  double courant = 0;
  double curvature = 0;
  for (int axis = 0; axis < D; ++axis) {
    const In<D> speed = component(u, v, w, axis);
    courant += std::max(std::abs(speed()), std::abs(speed.along(axis, 1))) * (1 / p.spacing(axis));
    curvature += 4 / (p.spacing(axis) * p.spacing(axis));
  }
  const double diffusion = curvature * (limits.diffusivity + std::max(2 * km(), kh()));
  const double waves = std::sqrt(std::abs(limits.buoyancy * slope(theta, p, D - 1)));
  return {courant, courant * (1 / limits.courant) + diffusion * (1 / limits.decay) + waves * (1 / oscillation_limit)};
}

/// Over the air: its volume, kinetic energy, dissipation, temperature above the base, and scalar.
template <int D>
[[amr::sum]] std::array<double, 5> integrate(In<D> u, In<D> v, In<D> w, In<D> theta, In<D> scalar, In<D> km,
                                             In<D> stencil, Point<D> p, Forces forces) {
  std::array<double, 5> sums{1, 0, (forces.viscosity + km()) * deformation(u, v, w, p),
                             theta() - forces.temperature.base, scalar()};
  for (int a = 0; a < D; ++a) {
    const In<D> q = component(u, v, w, a);
    sums[1] += 0.25 * (q() * q() + q.along(a, 1) * q.along(a, 1));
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

using I2 = In<2>;
using I3 = In<3>;
template std::array<double, 2> pace(I2, I2, I2, I2, I2, I2, Point<2>, Limits);
template std::array<double, 2> pace(I3, I3, I3, I3, I3, I3, Point<3>, Limits);
template std::array<double, 5> integrate(I2, I2, I2, I2, I2, I2, I2, Point<2>, Forces);
template std::array<double, 5> integrate(I3, I3, I3, I3, I3, I3, I3, Point<3>, Forces);
template double greatest_divergence(I2, I2, I2, Point<2>);
template double greatest_divergence(I3, I3, I3, Point<3>);

}  // namespace les
