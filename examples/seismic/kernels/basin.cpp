// The blocks in and around the bowl. They store their medium, and filter the velocity beside coarse-fine interfaces.
#include "seismic/kernels/waves.hpp"

namespace seismic {

/// The fourth differences along all axes. It is `v` itself for the shortest wave that the grid can hold.
template <class T>
T roughness(In<T> v) {
  T sum = 18 * v();
  for (int axis = 0; axis < 3; ++axis)
    sum += v.along(axis, -2) + v.along(axis, 2) - 4 * (v.along(axis, -1) + v.along(axis, 1));
  return sum * T(1.0 / 48);
}

/// A face holds its buoyancy, and what the filter is about to take from its velocity.
template <class T>
using Face = std::array<T, 2>;

template <class T>
[[amr::kernel]] void push_basin(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> xx, In<T> yy, In<T> zz, In<T> yz, In<T> xz,
                                In<T> xy, In<Face<T>> x, In<Face<T>> y, In<Face<T>> z) {
  push(vx, vy, vz, stress_slopes(xx, yy, zz, yz, xz, xy), {x()[0], y()[0], z()[0]});
  vx() -= x()[1];
  vy() -= y()[1];
  vz() -= z()[1];
}

/// It prepares the filter too, since only this half of a step reads the velocity around the point.
template <class T>
[[amr::kernel]] void strain_basin(In<T> vx, In<T> vy, In<T> vz, InOut<T> xx, InOut<T> yy, InOut<T> zz, InOut<T> yz,
                                  InOut<T> xz, InOut<T> xy, InOut<std::array<T, 9>> past, InOut<Three<T>> past_yz,
                                  InOut<Three<T>> past_xz, InOut<Three<T>> past_xy, In<Modulus<T>> p_modulus,
                                  In<Modulus<T>> s_modulus, In<Modulus<T>> coupling, In<Modulus<T>> vertical,
                                  In<Modulus<T>> shear_yz, In<Modulus<T>> shear_xz, In<Modulus<T>> shear_xy,
                                  Out<Face<T>> x, Out<Face<T>> y, Out<Face<T>> z, Point p, Zener<T> zener, T filter) {
  const Medium<T> medium{{}, p_modulus(), s_modulus(), coupling(), vertical(), {shear_yz(), shear_xz(), shear_xy()}};
  strain(xx, yy, zz, yz, xz, xy, relax(past, past_yz, past_xz, past_xy, velocity_slopes(vx, vy, vz), medium, zener));
  const T strength = p.near_level_jump(4) ? filter : 0;
  x()[1] = strength * roughness(vx);
  y()[1] = strength * roughness(vy);
  z()[1] = strength * roughness(vz);
}

template decltype(push_basin<float>) push_basin<float>;
template decltype(push_basin<double>) push_basin<double>;
template decltype(strain_basin<float>) strain_basin<float>;
template decltype(strain_basin<double>) strain_basin<double>;

}  // namespace seismic
