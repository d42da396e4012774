// The interior's blocks at the ground, in a basin, and wherever else the medium is not made of level layers.
#include "seismic/kernels/stored.hpp"

namespace seismic {

template <class T>
[[amr::kernel]] void push_stored(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> xx, In<T> yy, In<T> zz, In<T> yz,
                                 In<T> xz, In<T> xy, In<T> lowered, In<Face<T>> x, In<Face<T>> y, In<Face<T>> z) {
  push_and_filter(vx, vy, vz, stress_slopes(xx, yy, zz, yz, xz, xy, lowered), x, y, z);
}

template <class T>
[[amr::kernel]] void strain_stored(In<T> vx, In<T> vy, In<T> vz, InOut<T> xx, InOut<T> yy, InOut<T> zz, InOut<T> yz,
                                   InOut<T> xz, InOut<T> xy, InOut<std::array<T, 9>> past, InOut<Three<T>> past_yz,
                                   InOut<Three<T>> past_xz, InOut<Three<T>> past_xy, In<T> lowered,
                                   In<CellModuli<T>> moduli, In<Modulus<T>> shear_yz, In<Modulus<T>> shear_xz,
                                   In<Modulus<T>> shear_xy, Out<Face<T>> x, Out<Face<T>> y, Out<Face<T>> z, Point p,
                                   Zener<T> zener, T filter) {
  strain(xx, yy, zz, yz, xz, xy,
         relax(past, past_yz, past_xz, past_xy, velocity_slopes(vx, vy, vz, lowered()),
               stored_medium(moduli, shear_yz, shear_xz, shear_xy), zener));
  prepare_filter(vx, vy, vz, x, y, z, p, filter);
}

template decltype(push_stored<float>) push_stored<float>;
template decltype(push_stored<double>) push_stored<double>;
template decltype(strain_stored<float>) strain_stored<float>;
template decltype(strain_stored<double>) strain_stored<double>;

}  // namespace seismic
