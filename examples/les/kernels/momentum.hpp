// One Runge-Kutta stage for the velocity. Each form takes long to compile, and so has a file of its own.
#pragma once

#include <algorithm>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

template <int D, bool Plain>
[[amr::stage]] double carried(In<D> u, In<D> v, In<D> w, In<D> km, In<D> stencil, Point<D> p, int a, int b,
                              double viscosity) {
  return momentum_flux<D, Plain>(u, v, w, km, stencil, p, a, b, viscosity);
}

/// Adds `dt` times the tendency of (u, v, w) to the velocity at the start of the step.
template <int D, bool Plain>
[[amr::kernel]] void accelerate(In<D> u, In<D> v, In<D> w, In<D> theta, In<D> pressure, In<D> km, In<D> stencil,
                                In<D> u_start, In<D> v_start, In<D> w_start, Out<D> u_next, Out<D> v_next,
                                Out<D> w_next, Point<D> p, Forces forces, double dt) {
  const auto advanced = [&](int a) {
    const double z = p.position(amr::face(a))[D - 1];
    double tendency = forces.acceleration[a] - slope(pressure, p, a) -
                      forces.damping.rate(z) * (component(u, v, w, a)() - forces.wind[a]);
    for (int b = 0; b < D; ++b) {
      // The plain flux is symmetric, so six of them serve for nine.
      const int first = Plain ? std::min(a, b) : a;
      const int second = Plain ? std::max(a, b) : b;
      tendency -= (carried<D, Plain>(u.shifted_along(b, 1), v.shifted_along(b, 1), w.shifted_along(b, 1),
                                     km.shifted_along(b, 1), stencil.shifted_along(b, 1), p.shifted_along(b, 1), first,
                                     second, forces.viscosity) -
                   carried<D, Plain>(u, v, w, km, stencil, p, first, second, forces.viscosity)) *
                  (1 / p.spacing(b));
    }
    if (a == D - 1)
      tendency += forces.buoyancy * (between(theta, a) - forces.temperature.at(z));
    else if (D == 3)
      tendency += (a == 0 ? 1 : -1) * forces.coriolis * (velocity_at(u, v, w, a, 1 - a) - forces.wind[1 - a]);
    if constexpr (!Plain) tendency -= friction(u, v, w, stencil, a, forces.walls);
    const double next = component(u_start, v_start, w_start, a)() + dt * tendency;
    return Plain ? next : is_free(stencil, a) * next;
  };
  u_next() = advanced(0);
  v_next() = advanced(1);
  if constexpr (D == 3) w_next() = advanced(2);
}

}  // namespace les
