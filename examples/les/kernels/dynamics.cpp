// One Runge-Kutta stage of the Boussinesq equations, and the SMAC correction that follows it.
#include <algorithm>
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

template <int D, bool Plain>
[[amr::stage]] double carried(In<D> u, In<D> v, In<D> w, In<D> km, In<D> stencil, Point<D> p, int a, int b,
                              double viscosity) {
  return momentum_flux<D, Plain>(u, v, w, km, stencil, p, a, b, viscosity);
}

/// The velocity along `b`, where that along `a` lies.
template <int D>
double velocity_at(In<D> u, In<D> v, In<D> w, int a, int b) {
  const In<D> q = component(u, v, w, b);
  return a == b ? q() : 0.5 * (between(q, a) + between(q.shifted_along(b, 1), a));
}

template <int D>
double friction(In<D> u, In<D> v, In<D> w, In<D> stencil, int a, const WallLaw& law) {
  double square = 0;
  for (int b = 0; b < D; ++b) square += velocity_at(u, v, w, a, b) * velocity_at(u, v, w, a, b);
  double rate = 0;
  for (int b = 0; b < D; ++b)
    if (b != a)
      rate += (buried(stencil.shifted_along(b, -1), a) + buried(stencil.shifted_along(b, 1), a)) *
              law.rate(b, std::sqrt(square));
  return rate * component(u, v, w, a)();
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
    for (int b = 0; b < D; ++b)
      tendency -= (carried<D, Plain>(u.shifted_along(b, 1), v.shifted_along(b, 1), w.shifted_along(b, 1),
                                     km.shifted_along(b, 1), stencil.shifted_along(b, 1), p.shifted_along(b, 1), a, b,
                                     forces.viscosity) -
                   carried<D, Plain>(u, v, w, km, stencil, p, a, b, forces.viscosity)) *
                  (1 / p.spacing(b));
    if (a == D - 1)
      tendency += forces.buoyancy * (between(theta, a) - forces.temperature.at(z));
    else if (D == 3)
      tendency += (a == 0 ? 1 : -1) * forces.coriolis * (velocity_at(u, v, w, a, 1 - a) - forces.wind[1 - a]);
    if constexpr (!Plain) tendency -= friction(u, v, w, stencil, a, forces.walls);
    const double next = component(u_start, v_start, w_start, a)() + dt * tendency;
    return Plain ? next : air(common(stencil.along(a, -1), stencil())) * next;
  };
  u_next() = advanced(0);
  v_next() = advanced(1);
  if constexpr (D == 3) w_next() = advanced(2);
}

template <int D, bool Plain>
[[amr::flux]] double flux(In<D> q, In<D> speed, In<D> eddy, In<D> stencil, Point<D> p, int axis, Transport rules) {
  return scalar_flux<D, Plain>(q, speed, eddy, stencil, p, axis, rules);
}

/// The same for a scalar. A building takes the value from above its roof, so that the air there sees no false layer.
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

/// Sets up the equation for the potential, and returns the flow out of the domain.
template <int D>
[[amr::sum]] double diverge(In<D> u, In<D> v, In<D> w, Out<D> divergence, Out<D> potential, Point<D> p) {
  double sum = 0;
  for (int axis = 0; axis < D; ++axis) sum += 0.5 * shear(u, v, w, p, axis, axis);
  divergence() = sum;
  potential() = 0;
  return sum * p.volume();
}

template <int D>
[[amr::kernel]] void correct(InOut<D> u, InOut<D> v, InOut<D> w, InOut<D> pressure, In<D> potential, In<D> stencil,
                             Point<D> p, double per_second) {
  const auto change = [&](int a) { return air(common(stencil.along(a, -1), stencil())) * slope(potential, p, a); };
  u() -= change(0);
  v() -= change(1);
  if constexpr (D == 3) w() -= change(2);
  pressure() += air(stencil()) * per_second * potential();
}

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
  return {courant, courant * (1 / limits.courant) + diffusion * (1 / decay_limit) + waves * (1 / oscillation_limit)};
}

using I2 = In<2>;
using I3 = In<3>;
using O2 = Out<2>;
using O3 = Out<3>;
template void accelerate<2, false>(I2, I2, I2, I2, I2, I2, I2, I2, I2, I2, O2, O2, O2, Point<2>, Forces, double);
template void accelerate<3, false>(I3, I3, I3, I3, I3, I3, I3, I3, I3, I3, O3, O3, O3, Point<3>, Forces, double);
template void accelerate<3, true>(I3, I3, I3, I3, I3, I3, I3, I3, I3, I3, O3, O3, O3, Point<3>, Forces, double);
template void transport<2, false>(I2, I2, I2, I2, I2, I2, I2, O2, Point<2>, Transport, double);
template void transport<3, false>(I3, I3, I3, I3, I3, I3, I3, O3, Point<3>, Transport, double);
template void transport<3, true>(I3, I3, I3, I3, I3, I3, I3, O3, Point<3>, Transport, double);
template double diverge(I2, I2, I2, O2, O2, Point<2>);
template double diverge(I3, I3, I3, O3, O3, Point<3>);
template void correct(InOut<2>, InOut<2>, InOut<2>, InOut<2>, I2, I2, Point<2>, double);
template void correct(InOut<3>, InOut<3>, InOut<3>, InOut<3>, I3, I3, Point<3>, double);
template std::array<double, 2> pace(I2, I2, I2, I2, I2, I2, Point<2>, Limits);
template std::array<double, 2> pace(I3, I3, I3, I3, I3, I3, Point<3>, Limits);

}  // namespace les
