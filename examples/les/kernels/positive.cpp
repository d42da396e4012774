// The last Runge-Kutta stage for a scalar that must not turn negative, after Skamarock: a cell that would give more
// than it held at the start of the step has all its outflows cut alike.
#include <algorithm>
#include <array>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

/// The flux upwards along the axis, and that downwards. The fine faces of one coarse face may have both.
template <int D>
[[amr::flux]] std::array<double, 2> each_way(In<D> q, In<D> speed, In<D> eddy, In<D> stencil, Point<D> p, int axis,
                                             Transport rules) {
  const double flux = scalar_flux<D, false>(q, speed, eddy, stencil, p, axis, rules);
  return {std::max(flux, 0.0), std::max(-flux, 0.0)};
}

/// The share of its outflows that a cell can afford, with a margin for rounding.
template <int D>
[[amr::kernel]] void afford(In<D> q, In<D> u, In<D> v, In<D> w, In<D> eddy, In<D> stencil, In<D> start, Out<D> share,
                            Point<D> p, Transport rules, double dt) {
  double outflow = 0;
  for (int axis = 0; axis < D; ++axis) {
    const In<D> speed = component(u, v, w, axis);
    outflow += (each_way<D>(q.shifted_along(axis, 1), speed.shifted_along(axis, 1), eddy.shifted_along(axis, 1),
                            stencil.shifted_along(axis, 1), p.shifted_along(axis, 1), axis, rules)[0] +
                each_way<D>(q, speed, eddy, stencil, p, axis, rules)[1]) *
               (dt / p.spacing(axis));
  }
  const double held = (1 - 1e-12) * std::max(start(), 0.0);
  share() = outflow > held ? held / outflow : 1;
}

template <int D>
[[amr::flux]] double afforded(In<D> q, In<D> speed, In<D> eddy, In<D> stencil, In<D> share, Point<D> p, int axis,
                              Transport rules) {
  const double flux = scalar_flux<D, false>(q, speed, eddy, stencil, p, axis, rules);
  return std::max(flux, 0.0) * share.along(axis, -1) + std::min(flux, 0.0) * share();
}

/// As `transport` in scalars.cpp, without damping.
template <int D>
[[amr::kernel]] void transport_positive(In<D> q, In<D> u, In<D> v, In<D> w, In<D> eddy, In<D> stencil, In<D> start,
                                        In<D> share, Out<D> next, Point<D> p, Transport rules, double dt) {
  double loss = 0;
  for (int axis = 0; axis < D; ++axis) {
    const In<D> speed = component(u, v, w, axis);
    loss += (afforded<D>(q.shifted_along(axis, 1), speed.shifted_along(axis, 1), eddy.shifted_along(axis, 1),
                         stencil.shifted_along(axis, 1), share.shifted_along(axis, 1), p.shifted_along(axis, 1), axis,
                         rules) -
             afforded<D>(q, speed, eddy, stencil, share, p, axis, rules)) *
            (dt / p.spacing(axis));
  }
  // What is flushed to zero on the way could leave the least normal number below it.
  const double left = start() - loss;
  next() = stencil() != 0 ? (left < 0 && left > -1e-290 ? 0 : left) : std::max(q.along(D - 1, 1), 0.0);
}

using I2 = In<2>;
using I3 = In<3>;
template void afford(I2, I2, I2, I2, I2, I2, I2, Out<2>, Point<2>, Transport, double);
template void afford(I3, I3, I3, I3, I3, I3, I3, Out<3>, Point<3>, Transport, double);
template void transport_positive(I2, I2, I2, I2, I2, I2, I2, I2, Out<2>, Point<2>, Transport, double);
template void transport_positive(I3, I3, I3, I3, I3, I3, I3, I3, Out<3>, Point<3>, Transport, double);

}  // namespace les
