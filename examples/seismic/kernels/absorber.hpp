// Perfectly matched layers with a shifted frequency, by an auxiliary equation for each derivative across a layer.
#pragma once

#include <algorithm>
#include <cstddef>

#include "seismic/kernels/waves.hpp"

namespace seismic {

/// Over a step, the mean of an auxiliary variable is `keep` times its last value, less `take` times the slope. Both are
/// 0 outside the layers. This tells where each starts in one table, for each axis, on the cells' sides and at their
/// centres.
struct Profiles {
  std::array<std::array<int, 2>, 3> keep;
  std::array<std::array<int, 2>, 3> take;
  /// The same for the friction at the cells' centres: how it rises along x and y, and its weight at each depth.
  std::array<int, 3> friction;
  int level_stride;

  [[nodiscard]] int index(Point p, int axis) const { return p.level() * level_stride + p.index(axis); }
};

/// Advances `psi` by the trapezoidal rule, and returns what it adds to the slope.
template <class T>
T absorbed(T& psi, T keep, T taken) {
  const T mean = keep * psi - taken;
  psi = 2 * mean - psi;
  return mean;
}

/// `own` is 1 if `d[i][i]` lies at the cell's centre along axis `i`, and the others on its side, and 0 for the reverse.
/// A block with 9 variables absorbs along every axis. One with 3 lies in just one layer.
template <class T, std::size_t Count>
Slopes<T> stretched(Slopes<T> d, std::array<T, Count>& psi, Point p, int own, amr::Table<T> table, const Profiles& at) {
  for (int i = 0; i < 3; ++i) {
    const auto keep = [&](int j) { return table[at.keep[j][i == j ? own : 1 - own] + at.index(p, j)]; };
    const auto take = [&](int j) { return table[at.take[j][i == j ? own : 1 - own] + at.index(p, j)]; };
    if constexpr (Count == 9) {
      for (int j = 0; j < 3; ++j) d[i][j] += absorbed(psi[3 * i + j], keep(j), take(j) * d[i][j]);
    } else {
      const T taken = take(0) * d[i][0] + take(1) * d[i][1] + take(2) * d[i][2];
      const T added = absorbed(psi[i], keep(0) + keep(1) + keep(2), taken);
      for (int j = 0; j < 3; ++j) d[i][j] += keep(j) > 0 ? added : 0;
    }
  }
  return d;
}

/// `more` adds to the weight of the friction.
template <class T>
void brake(InOut<T> vx, InOut<T> vy, InOut<T> vz, Point p, amr::Table<T> table, const Profiles& profiles, T more = 0) {
  const auto friction = [&](int axis) { return table[profiles.friction[axis] + profiles.index(p, axis)]; };
  const T lasting = std::max(1 - (friction(2) + more) * (friction(0) + friction(1)), T(0));
  vx() *= lasting;
  vy() *= lasting;
  vz() *= lasting;
}

}  // namespace seismic
