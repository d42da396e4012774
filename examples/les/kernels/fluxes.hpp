// What crosses the side of a control volume, on an Arakawa-C grid.
//
// The field `stencil` chooses the scheme, cell by cell. Its size is how many points to either side a flux may use, and
// it is negative where the scheme is upwind. In a building it is 0. With `Plain` it is 1 everywhere, and is not read.
#pragma once

#include <algorithm>
#include <cmath>

#include "les/kernels/model.hpp"

namespace les {

/// In 2D, `w` is any field and is not read. With `?:`, GCC would take twice as long over the kernels.
template <int D>
In<D> component(In<D> u, In<D> v, In<D> w, int axis) {
  if (axis == 0) return u;
  if (axis == 1) return v;
  return w;
}

/// 1 in the air, and 0 in a building.
inline double air(double stencil) { return std::min(std::abs(stencil), 1.0); }

/// The stencil that suits two cells.
inline double common(double a, double b) { return std::copysign(std::min(std::abs(a), std::abs(b)), std::min(a, b)); }

/// Of `q - offset`, half way to the point below, by Wicker and Skamarock's formulae.
template <int D, bool Plain>
double advected(In<D> q, int axis, double speed, double stencil, double offset = 0) {
  const auto sum = [&](int k) { return q.along(axis, k - 1) + q.along(axis, -k); };
  const auto step = [&](int k) { return q.along(axis, k - 1) - q.along(axis, -k); };
  const double second = 0.5 * sum(1) - offset;
  if constexpr (Plain) {
    return speed * second;
  } else {
    const double fourth = second - (1.0 / 12) * (sum(2) - sum(1));
    const double sixth = fourth + (1.0 / 60) * ((sum(3) - sum(1)) - 3 * (sum(2) - sum(1)));
    const double third = (1.0 / 12) * (step(2) - 3 * step(1));
    const double fifth = (-1.0 / 60) * (step(3) - 5 * step(2) + 10 * step(1));
    const double reach = std::abs(stencil);
    const double central = reach > 2.5 ? sixth : (reach > 1.5 ? fourth : second);
    const double upwind = stencil < -2.5 ? fifth : (stencil < -1.5 ? third : 0);
    return speed * central + std::abs(speed) * upwind;
  }
}

template <int D>
double slope(In<D> q, Point<D> p, int axis) {
  return (q() - q.along(axis, -1)) * (1 / p.spacing(axis));
}

/// Half way to the point below.
template <int D>
double between(In<D> q, int axis) {
  return 0.5 * (q.along(axis, -1) + q());
}

/// The velocity that carries momentum, half way to the point below. A mean of two would blur the small eddies that the
/// sixth-order scheme resolves.
template <int D, bool Plain>
double carrier(In<D> q, int axis, double stencil) {
  if constexpr (Plain) {
    return between(q, axis);
  } else {
    const double bend = (q.along(axis, -2) + q.along(axis, 1)) - (q.along(axis, -1) + q());
    return between(q, axis) - (stencil > 2.5 ? 1.0 / 16 : 0) * bend;
  }
}

/// Twice the rate of strain: at the cell's centre if `a == b`, and else on the edge at its lower `a` and `b`.
template <int D>
double shear(In<D> u, In<D> v, In<D> w, Point<D> p, int a, int b) {
  if (a == b) return 2 * slope(component(u, v, w, a).shifted_along(a, 1), p, a);
  return slope(component(u, v, w, a), p, b) + slope(component(u, v, w, b), p, a);
}

/// Through the cell's lower face, where the velocity is `speed`.
template <int D, bool Plain>
double scalar_flux(In<D> q, In<D> speed, In<D> eddy, In<D> stencil, Point<D> p, int axis, const Transport& rules) {
  const double diffused = (rules.diffusivity + rules.eddy_share * between(eddy, axis)) * slope(q, p, axis);
  if constexpr (Plain) {
    return advected<D, true>(q, axis, speed(), 1, rules.background.base) - diffused;
  } else {
    const double both = common(stencil.along(axis, -1), stencil());
    const double room = axis == D - 1 && rules.is_over_rough_ground ? p.index(D - 1) : 3;
    return air(both) * (advected<D, false>(q, axis, speed(), common(both, room), rules.background.base) - diffused) +
           rules.building_flux * (air(stencil()) - air(stencil.along(axis, -1)));
  }
}

/// 1 if the velocity along `a` is in the air, and 0 if it is in a building or on one.
template <int D>
double is_free(In<D> stencil, int a) {
  return air(common(stencil.along(a, -1), stencil()));
}

/// 1 if the velocity along `a` lies inside a building, and 0 if it is in the air or on a wall.
template <int D>
double buried(In<D> stencil, int a) {
  return 1 - air(std::max(std::abs(stencil.along(a, -1)), std::abs(stencil())));
}

/// Of the momentum along `a`, through the lower side along `b` of its volume. A building's face has a law of its own.
template <int D, bool Plain>
double momentum_flux(In<D> u, In<D> v, In<D> w, In<D> eddy, In<D> stencil, Point<D> p, int a, int b, double viscosity) {
  const In<D> carried = component(u, v, w, a);
  const In<D> across = component(u, v, w, b);
  if (a == b) {
    const double own = Plain ? 1 : stencil.along(a, -1);
    return advected<D, Plain>(carried, b, carrier<D, Plain>(across, a, own), own) -
           (viscosity + eddy.along(a, -1)) * (2 * slope(carried, p, a));
  }
  const double stress =
      (viscosity + 0.5 * (between(eddy.shifted_along(b, -1), a) + between(eddy, a))) * shear(u, v, w, p, a, b);
  if constexpr (Plain) {
    return advected<D, true>(carried, b, between(across, a), 1) - stress;
  } else {
    const In<D> below = stencil.shifted_along(b, -1);
    const double all = common(common(below.along(a, -1), below()), common(stencil.along(a, -1), stencil()));
    return advected<D, false>(carried, b, carrier<D, false>(across, a, all), all) -
           (1 - std::max(buried(below, a), buried(stencil, a))) * stress;
  }
}

/// The velocity along `b`, where that along `a` lies.
template <int D>
double velocity_at(In<D> u, In<D> v, In<D> w, int a, int b) {
  const In<D> q = component(u, v, w, b);
  return a == b ? q() : 0.5 * (between(q, a) + between(q.shifted_along(b, 1), a));
}

/// The rate at which buildings beside it slow the velocity along `a`.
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

/// The square of the cell's deformation, 2 S:S.
template <int D>
double deformation(In<D> u, In<D> v, In<D> w, Point<D> p) {
  double sum = 0;
  for (int a = 0; a < D; ++a)
    for (int b = a; b < D; ++b) {
      const auto square = [&](int along_a, int along_b) {
        const auto moved = [&](In<D> q) { return q.shifted_along(a, along_a).shifted_along(b, along_b); };
        const double rate = shear(moved(u), moved(v), moved(w), p, a, b);
        return rate * rate;
      };
      sum += a == b ? 0.5 * square(0, 0) : 0.25 * ((square(0, 0) + square(1, 1)) + (square(1, 0) + square(0, 1)));
    }
  return sum;
}

}  // namespace les
