// Velocity and stress on a staggered grid. Velocities lie on faces, normal stresses in cells, and shear stresses on
// edges.
#pragma once

#include <array>

#include <amr/kernel.hpp>

#include "seismic/kernels/medium.hpp"

namespace seismic {

template <class T>
using In = amr::In<T, 3>;
template <class T>
using Out = amr::Out<T, 3>;
template <class T>
using InOut = amr::InOut<T, 3>;
using Point = amr::Point<3>;

template <class T>
using Three = std::array<T, 3>;
/// `[i][j]` is the derivative along `j`, times the spacing, of velocity `i` or of stress `ij`.
template <class T>
using Slopes = Three<Three<T>>;

/// Of fourth order, half way between the offsets `upper - 1` and `upper`.
template <class T>
T slope(In<T> f, int axis, int upper) {
  return T(9.0 / 8) * (f.along(axis, upper) - f.along(axis, upper - 1)) -
         T(1.0 / 24) * (f.along(axis, upper + 1) - f.along(axis, upper - 2));
}

template <class T, class Slope>
Slopes<T> stress_slopes_by(In<T> xx, In<T> yy, In<T> zz, In<T> yz, In<T> xz, In<T> xy, Slope d) {
  return {{{d(xx, 0, 0), d(xy, 1, 1), d(xz, 2, 1)},
           {d(xy, 0, 1), d(yy, 1, 0), d(yz, 2, 1)},
           {d(xz, 0, 1), d(yz, 1, 1), d(zz, 2, 0)}}};
}

template <class T, class Slope>
Slopes<T> velocity_slopes_by(In<T> vx, In<T> vy, In<T> vz, Slope d) {
  return {{{d(vx, 0, 1), d(vx, 1, 0), d(vx, 2, 0)},
           {d(vy, 0, 0), d(vy, 1, 1), d(vy, 2, 0)},
           {d(vz, 0, 0), d(vz, 1, 0), d(vz, 2, 1)}}};
}

template <class T>
Slopes<T> stress_slopes(In<T> xx, In<T> yy, In<T> zz, In<T> yz, In<T> xz, In<T> xy) {
  return stress_slopes_by(xx, yy, zz, yz, xz, xy, [](In<T> f, int axis, int upper) { return slope(f, axis, upper); });
}

template <class T>
Slopes<T> velocity_slopes(In<T> vx, In<T> vy, In<T> vz) {
  return velocity_slopes_by(vx, vy, vz, [](In<T> f, int axis, int upper) { return slope(f, axis, upper); });
}

/// Newton's law.
template <class T>
void push(InOut<T> vx, InOut<T> vy, InOut<T> vz, const Slopes<T>& d, const Three<T>& buoyancy) {
  vx() += buoyancy[0] * (d[0][0] + d[0][1] + d[0][2]);
  vy() += buoyancy[1] * (d[1][0] + d[1][1] + d[1][2]);
  vz() += buoyancy[2] * (d[2][0] + d[2][1] + d[2][2]);
}

/// Hooke's law, with one part of each modulus: xx, yy, zz, yz, xz, xy.
template <class T>
std::array<T, 6> hooke(const Slopes<T>& d, const Medium<T>& m, int part) {
  const T spreading = d[0][0] + d[1][1];
  const T p = m.p[part] * spreading + m.coupling[part] * d[2][2];
  const T s = 2 * m.s[part];
  return {p - s * d[1][1],
          p - s * d[0][0],
          m.coupling[part] * spreading + m.vertical[part] * d[2][2],
          m.shear[0][part] * (d[1][2] + d[2][1]),
          m.shear[1][part] * (d[0][2] + d[2][0]),
          m.shear[2][part] * (d[0][1] + d[1][0])};
}

/// The same with attenuation. `normal` has the memory variables of three stresses, and each of the others of one.
template <class T>
std::array<T, 6> relax(InOut<std::array<T, 9>> normal, InOut<Three<T>> yz, InOut<Three<T>> xz, InOut<Three<T>> xy,
                       const Slopes<T>& d, const Medium<T>& m, const Zener<T>& zener) {
  std::array<T, 6> change = hooke(d, m, 0);
  const std::array<T, 6> drive = hooke(d, m, 1);
  for (int body = 0; body < 3; ++body) {
    const auto step = [&](T& memory, int stress) {
      change[stress] += memory;
      memory = zener.decay[body] * memory - zener.gain[body] * drive[stress];
    };
    for (int axis = 0; axis < 3; ++axis) step(normal()[3 * axis + body], axis);
    step(yz()[body], 3);
    step(xz()[body], 4);
    step(xy()[body], 5);
  }
  return change;
}

template <class T>
void strain(InOut<T> xx, InOut<T> yy, InOut<T> zz, InOut<T> yz, InOut<T> xz, InOut<T> xy,
            const std::array<T, 6>& change) {
  xx() += change[0];
  yy() += change[1];
  zz() += change[2];
  yz() += change[3];
  xz() += change[4];
  xy() += change[5];
}

}  // namespace seismic
