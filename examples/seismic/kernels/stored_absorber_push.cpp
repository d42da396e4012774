// The velocities in the absorber's blocks that store their medium.
#include "seismic/kernels/absorber.hpp"
#include "seismic/kernels/stored.hpp"

namespace seismic {

template <class T, std::size_t Count>
[[amr::kernel]] void push_stored_absorber(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> xx, In<T> yy, In<T> zz, In<T> yz,
                                          In<T> xz, In<T> xy, InOut<std::array<T, Count>> psi, In<T> lowered,
                                          In<Face<T>> x, In<Face<T>> y, In<Face<T>> z, Point p, amr::Table<T> table,
                                          Profiles profiles) {
  push_and_filter(vx, vy, vz, stretched(stress_slopes(xx, yy, zz, yz, xz, xy, lowered), psi(), p, 0, table, profiles),
                  x, y, z);
  // Ridges and valleys guide waves that a matched layer would amplify.
  brake(vx, vy, vz, p, table, profiles, 12 * lowered());
}

template decltype(push_stored_absorber<float, 3>) push_stored_absorber<float, 3>;
template decltype(push_stored_absorber<float, 9>) push_stored_absorber<float, 9>;
template decltype(push_stored_absorber<double, 3>) push_stored_absorber<double, 3>;
template decltype(push_stored_absorber<double, 9>) push_stored_absorber<double, 9>;

}  // namespace seismic
