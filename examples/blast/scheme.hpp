// The Euler equations' flux through one face. Sums are grouped so that a mirrored flow gives mirrored bits.
#pragma once

#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

#include "blast/gas.hpp"

namespace blast {

/// dot(q, q) = 2ρE − |m|² = 2ρp / (γ − 1), so the states of positive density and pressure form a convex cone.
template <int D>
double dot(const State<D>& a, const State<D>& b) {
  double sum = a[0] * b[D + 1] + a[D + 1] * b[0];
  for (int k = 1; k <= D; ++k) sum -= a[k] * b[k];
  return sum;
}

template <int D>
double pressure_of(const State<D>& q, double gamma) {
  return (gamma - 1) / 2 * dot<D>(q, q) * (1 / q[0]);
}

/// The change in q over `distance` cells: a monotonised central slope, cut so that q ± it keeps a tenth of ρp.
template <int D>
State<D> change(amr::In<State<D>, D> q, int axis, double distance) {
  const State<D> lower = q.along(axis, -1);
  const State<D> own = q();
  const State<D> upper = q.along(axis, 1);
  State<D> d{};
  for (int k = 0; k < D + 2; ++k) {
    const double below = own[k] - lower[k];
    const double above = upper[k] - own[k];
    const double size = std::min(2 * std::min(std::abs(below), std::abs(above)), std::abs(below + above) / 2);
    d[k] = below * above > 0 ? distance * std::copysign(size, above) : 0;
  }
  const double allowed = 0.9 * dot<D>(q(), q());
  const double loss = 2 * std::abs(dot<D>(q(), d)) - std::min(dot<D>(d, d), 0.0);
  const double share = loss > allowed ? allowed / loss : 1;
  for (int k = 0; k < D + 2; ++k) d[k] *= share;
  return d;
}

template <int D>
struct FaceSide {
  State<D> q, flux;
  double speed, sound;
};

/// The gas at the cell's lower face if `side` is -1, or at its upper face if it is +1.
template <int D>
FaceSide<D> at_face(amr::In<State<D>, D> q, int axis, int side, double gamma) {
  const State<D> d = change<D>(q, axis, 0.5);
  FaceSide<D> face{};
  for (int k = 0; k < D + 2; ++k) face.q[k] = q()[k] + side * d[k];
  const double pressure = pressure_of<D>(face.q, gamma);
  face.speed = face.q[1 + axis] * (1 / face.q[0]);
  face.sound = std::sqrt(gamma * pressure * (1 / face.q[0]));
  for (int k = 0; k < D + 2; ++k) face.flux[k] = face.speed * face.q[k];
  face.flux[1 + axis] += pressure;
  face.flux[D + 1] += face.speed * pressure;
  return face;
}

/// The HLL flux through the cell's lower face.
template <int D>
State<D> hll_flux(amr::In<State<D>, D> q, int axis, double gamma) {
  const FaceSide<D> l = at_face<D>(q.shifted_along(axis, -1), axis, 1, gamma);
  const FaceSide<D> r = at_face<D>(q, axis, -1, gamma);
  const double down = std::min(std::min(l.speed - l.sound, r.speed - r.sound), 0.0);
  const double up = std::max(std::max(l.speed + l.sound, r.speed + r.sound), 0.0);
  State<D> f{};
  for (int k = 0; k < D + 2; ++k)
    f[k] = ((up * l.flux[k] - down * r.flux[k]) + up * down * (r.q[k] - l.q[k])) * (1 / (up - down));
  return f;
}

}  // namespace blast
