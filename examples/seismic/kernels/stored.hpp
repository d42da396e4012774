// Blocks that store their medium. They lower the order of their differences at the ground, and filter the velocity
// beside coarse-fine interfaces.
#pragma once

#include "seismic/kernels/waves.hpp"

namespace seismic {

/// A face holds its buoyancy, and what the filter is about to take from its velocity.
template <class T>
using Face = std::array<T, 2>;
/// Both parts of C11, C66, C13 and C33.
template <class T>
using CellModuli = std::array<T, 8>;

/// The same as `slope` where `lowered` is 0, and of second order where it is 1.
template <class T>
T slope(In<T> f, int axis, int upper, T lowered) {
  const T inner = f.along(axis, upper) - f.along(axis, upper - 1);
  return inner - (1 - lowered) * T(1.0 / 24) * (f.along(axis, upper + 1) - f.along(axis, upper - 2) - 3 * inner);
}

/// Minus the transpose of that, so that the two halves of a step conserve the energy.
template <class T>
T transposed_slope(In<T> f, int axis, int upper, In<T> lowered) {
  const auto kept = [&](int at) { return f.along(axis, at) - lowered.along(axis, at) * f.along(axis, at); };
  return f.along(axis, upper) - f.along(axis, upper - 1) -
         T(1.0 / 24) * (kept(upper + 1) - kept(upper - 2) - 3 * (kept(upper) - kept(upper - 1)));
}

template <class T>
Slopes<T> stress_slopes(In<T> xx, In<T> yy, In<T> zz, In<T> yz, In<T> xz, In<T> xy, In<T> lowered) {
  return stress_slopes_by(xx, yy, zz, yz, xz, xy,
                          [&](In<T> f, int axis, int upper) { return transposed_slope(f, axis, upper, lowered); });
}

template <class T>
Slopes<T> velocity_slopes(In<T> vx, In<T> vy, In<T> vz, T lowered) {
  return velocity_slopes_by(vx, vy, vz, [&](In<T> f, int axis, int upper) { return slope(f, axis, upper, lowered); });
}

template <class T>
Medium<T> stored_medium(In<CellModuli<T>> cell, In<Modulus<T>> yz, In<Modulus<T>> xz, In<Modulus<T>> xy) {
  const auto at = [&](int first) { return Modulus<T>{cell()[first], cell()[first + 1]}; };
  return {{}, at(0), at(2), at(4), at(6), {yz(), xz(), xy()}};
}

/// The fourth differences along all axes. It is `v` itself for the shortest wave that the grid can hold.
template <class T>
T roughness(In<T> v) {
  T sum = 18 * v();
  for (int axis = 0; axis < 3; ++axis)
    sum += v.along(axis, -2) + v.along(axis, 2) - 4 * (v.along(axis, -1) + v.along(axis, 1));
  return sum * T(1.0 / 48);
}

/// It runs with the stress, since only that half of a step reads the velocity around the point.
template <class T>
void prepare_filter(In<T> vx, In<T> vy, In<T> vz, Out<Face<T>> x, Out<Face<T>> y, Out<Face<T>> z, Point p, T filter) {
  const T strength = p.near_level_jump(4) ? filter : 0;
  x()[1] = strength * roughness(vx);
  y()[1] = strength * roughness(vy);
  z()[1] = strength * roughness(vz);
}

template <class T>
void push_and_filter(InOut<T> vx, InOut<T> vy, InOut<T> vz, const Slopes<T>& d, In<Face<T>> x, In<Face<T>> y,
                     In<Face<T>> z) {
  push(vx, vy, vz, d, {x()[0], y()[0], z()[0]});
  vx() -= x()[1];
  vy() -= y()[1];
  vz() -= z()[1];
}

}  // namespace seismic
