// The absorber's blocks in level layers.
#include "seismic/kernels/absorber.hpp"

namespace seismic {

template <class T, std::size_t Count>
[[amr::kernel]] void push_absorber(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> xx, In<T> yy, In<T> zz, In<T> yz,
                                   In<T> xz, In<T> xy, InOut<std::array<T, Count>> psi, Point p,
                                   amr::Table<Medium<T>> planes, amr::Table<T> table, Profiles profiles) {
  push(vx, vy, vz, stretched(stress_slopes(xx, yy, zz, yz, xz, xy), psi(), p, 0, table, profiles),
       planes[p.index(2)].buoyancy);
  brake(vx, vy, vz, p, table, profiles);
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
