// Perfectly matched layers with a shifted frequency, by an auxiliary equation for each derivative across a layer.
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
    const auto keep = [&](int j) { return table[at.keep[j][i == j ? own : 1 - own] + p.index(j)]; };
    const auto take = [&](int j) { return table[at.take[j][i == j ? own : 1 - own] + p.index(j)]; };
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

template <class T, std::size_t Count>
[[amr::kernel]] void push_absorber(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> xx, In<T> yy, In<T> zz, In<T> yz,
                                   In<T> xz, In<T> xy, InOut<std::array<T, Count>> psi, Point p,
                                   amr::Table<Medium<T>> planes, amr::Table<T> table, Profiles profiles) {
  const auto friction = [&](int axis) { return table[profiles.friction[axis] + p.index(axis)]; };
  const T lasting = 1 - friction(2) * (friction(0) + friction(1));
  vx() *= lasting;
  vy() *= lasting;
  vz() *= lasting;
  push(vx, vy, vz, stretched(stress_slopes(xx, yy, zz, yz, xz, xy), psi(), p, 0, table, profiles),
       planes[p.index(2)].buoyancy);
}

template <class T, std::size_t Count>
[[amr::kernel]] void strain_absorber(In<T> vx, In<T> vy, In<T> vz, InOut<T> xx, InOut<T> yy, InOut<T> zz, InOut<T> yz,
                                     InOut<T> xz, InOut<T> xy, InOut<std::array<T, Count>> psi, Point p,
                                     amr::Table<Medium<T>> planes, amr::Table<T> table, Profiles profiles) {
  strain(xx, yy, zz, yz, xz, xy,
         hooke(stretched(velocity_slopes(vx, vy, vz), psi(), p, 1, table, profiles), planes[p.index(2)], 0));
}

template <class T, std::size_t Count>
[[amr::kernel]] void strain_lossy_absorber(In<T> vx, In<T> vy, In<T> vz, InOut<T> xx, InOut<T> yy, InOut<T> zz,
                                           InOut<T> yz, InOut<T> xz, InOut<T> xy, InOut<std::array<T, Count>> psi,
                                           InOut<std::array<T, 9>> past, InOut<Three<T>> past_yz,
                                           InOut<Three<T>> past_xz, InOut<Three<T>> past_xy, Point p,
                                           amr::Table<Medium<T>> planes, amr::Table<T> table, Profiles profiles,
                                           Zener<T> zener) {
  const Slopes<T> d = stretched(velocity_slopes(vx, vy, vz), psi(), p, 1, table, profiles);
  strain(xx, yy, zz, yz, xz, xy, relax(past, past_yz, past_xz, past_xy, d, planes[p.index(2)], zener));
}

template decltype(push_absorber<float, 3>) push_absorber<float, 3>;
template decltype(push_absorber<float, 9>) push_absorber<float, 9>;
template decltype(push_absorber<double, 3>) push_absorber<double, 3>;
template decltype(push_absorber<double, 9>) push_absorber<double, 9>;
template decltype(strain_absorber<float, 3>) strain_absorber<float, 3>;
template decltype(strain_absorber<float, 9>) strain_absorber<float, 9>;
template decltype(strain_absorber<double, 3>) strain_absorber<double, 3>;
template decltype(strain_absorber<double, 9>) strain_absorber<double, 9>;
template decltype(strain_lossy_absorber<float, 3>) strain_lossy_absorber<float, 3>;
template decltype(strain_lossy_absorber<float, 9>) strain_lossy_absorber<float, 9>;
template decltype(strain_lossy_absorber<double, 3>) strain_lossy_absorber<double, 3>;
template decltype(strain_lossy_absorber<double, 9>) strain_lossy_absorber<double, 9>;

}  // namespace seismic
