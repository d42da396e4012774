// One Runge-Kutta stage for the temperature, or for another scalar.
#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

template <int D>
[[amr::flux]] double shared(In<D> q, In<D> speed, In<D> eddy, In<D> stencil, Point<D> p, int axis, Transport rules) {
  return scalar_flux<D, false>(q, speed, eddy, stencil, p, axis, rules);
}

/// A plain mesh has no coarse-fine interfaces, and its flux is quicker to compute twice than to keep.
template <int D, bool Plain>
double flux(In<D> q, In<D> speed, In<D> eddy, In<D> stencil, Point<D> p, int axis, Transport rules) {
  if constexpr (Plain)
    return scalar_flux<D, true>(q, speed, eddy, stencil, p, axis, rules);
  else
    return shared<D>(q, speed, eddy, stencil, p, axis, rules);
}

/// A building takes the value from above its roof, so that the air there sees no false layer.
template <int D, bool Plain>
[[amr::kernel]] void transport(In<D> q, In<D> u, In<D> v, In<D> w, In<D> eddy, In<D> stencil, In<D> start, Out<D> next,
                               Point<D> p, Transport rules, double dt) {
  const double z = p.position()[D - 1];
  double tendency = rules.damping.rate(z) * (rules.background.at(z) - q());
  for (int axis = 0; axis < D; ++axis) {
    const In<D> speed = component(u, v, w, axis);
    tendency -= (flux<D, Plain>(q.shifted_along(axis, 1), speed.shifted_along(axis, 1), eddy.shifted_along(axis, 1),
                                stencil.shifted_along(axis, 1), p.shifted_along(axis, 1), axis, rules) -
                 flux<D, Plain>(q, speed, eddy, stencil, p, axis, rules)) *
                (1 / p.spacing(axis));
  }
  next() = Plain || stencil() != 0 ? start() + dt * tendency : q.along(D - 1, 1);
}

using I2 = In<2>;
using I3 = In<3>;
using O2 = Out<2>;
using O3 = Out<3>;
template void transport<2, false>(I2, I2, I2, I2, I2, I2, I2, O2, Point<2>, Transport, double);
template void transport<3, false>(I3, I3, I3, I3, I3, I3, I3, O3, Point<3>, Transport, double);
template void transport<3, true>(I3, I3, I3, I3, I3, I3, I3, O3, Point<3>, Transport, double);

}  // namespace les
