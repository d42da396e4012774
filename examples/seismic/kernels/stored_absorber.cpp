// The stresses in the absorber's blocks that store their medium.
#include "seismic/kernels/absorber.hpp"
#include "seismic/kernels/stored.hpp"

namespace seismic {

template <class T, std::size_t Count>
[[amr::kernel]] void strain_stored_absorber(In<T> vx, In<T> vy, In<T> vz, InOut<T> xx, InOut<T> yy, InOut<T> zz,
                                            InOut<T> yz, InOut<T> xz, InOut<T> xy, InOut<std::array<T, Count>> psi,
                                            InOut<std::array<T, 9>> past, InOut<Three<T>> past_yz,
                                            InOut<Three<T>> past_xz, InOut<Three<T>> past_xy, In<T> lowered,
                                            In<CellModuli<T>> moduli, In<Modulus<T>> shear_yz, In<Modulus<T>> shear_xz,
                                            In<Modulus<T>> shear_xy, Out<Face<T>> x, Out<Face<T>> y, Out<Face<T>> z,
                                            Point p, amr::Table<T> table, Profiles profiles, Zener<T> zener, T filter) {
  const Slopes<T> d = stretched(velocity_slopes(vx, vy, vz, lowered()), psi(), p, 1, table, profiles);
  strain(xx, yy, zz, yz, xz, xy,
         relax(past, past_yz, past_xz, past_xy, d, stored_medium(moduli, shear_yz, shear_xz, shear_xy), zener));
  // Elsewhere the filter's part stays 0. On a GPU, floats spill registers without the branch, and doubles with it.
  if (sizeof(T) == sizeof(double) || p.near_level_jump(4)) prepare_filter(vx, vy, vz, x, y, z, p, filter);
}

template decltype(strain_stored_absorber<float, 3>) strain_stored_absorber<float, 3>;
template decltype(strain_stored_absorber<float, 9>) strain_stored_absorber<float, 9>;
template decltype(strain_stored_absorber<double, 3>) strain_stored_absorber<double, 3>;
template decltype(strain_stored_absorber<double, 9>) strain_stored_absorber<double, 9>;

}  // namespace seismic
