// Sound in the sea, with a pressure and a flow of its own, so that water slips along a floor of any slope. The flow is
// the velocity times the share of water. The floor acts wherever that share changes.
#include "seismic/kernels/absorber.hpp"
#include "seismic/kernels/stored.hpp"

namespace seismic {

template <class T>
using Two = std::array<T, 2>;

/// The sea never reaches the absorber at the bottom.
template <class T>
T stretched(T d, T& psi, Point p, int axis, int centred, amr::Table<T> table, const Profiles& at) {
  const int index = at.index(p, axis);
  return d + absorbed(psi, table[at.keep[axis][centred] + index], table[at.take[axis][centred] + index] * d);
}

template <class T>
[[amr::kernel]] void push_water(InOut<T> ux, InOut<T> uy, InOut<T> uz, In<T> pressure, InOut<Two<T>> psi, In<T> lowered,
                                In<T> x, In<T> y, In<T> z, Point p, amr::Table<T> table, Profiles profiles) {
  ux() -= x() * stretched(slope(pressure, 0, 0, lowered()), psi()[0], p, 0, 0, table, profiles);
  uy() -= y() * stretched(slope(pressure, 1, 0, lowered()), psi()[1], p, 1, 0, table, profiles);
  uz() -= z() * slope(pressure, 2, 0, lowered());
  brake(ux, uy, uz, p, table, profiles);
}

template <class T>
[[amr::kernel]] void squeeze_water(InOut<T> pressure, In<T> ux, In<T> uy, In<T> uz, InOut<Two<T>> psi, In<T> lowered,
                                   In<T> stiffness, Point p, amr::Table<T> table, Profiles profiles) {
  pressure() -= stiffness() * (stretched(transposed_slope(ux, 0, 1, lowered), psi()[0], p, 0, 1, table, profiles) +
                               stretched(transposed_slope(uy, 1, 1, lowered), psi()[1], p, 1, 1, table, profiles) +
                               transposed_slope(uz, 2, 1, lowered));
}

/// The pressure's force on the rock.
template <class T>
[[amr::kernel]] void press_floor(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> pressure, In<Face<T>> x, In<Face<T>> y,
                                 In<Face<T>> z, In<Two<T>> rise_x, In<Two<T>> rise_y, In<Two<T>> rise_z) {
  vx() -= x()[0] * (rise_x()[0] * pressure(-1, 0, 0) + rise_x()[1] * pressure());
  vy() -= y()[0] * (rise_y()[0] * pressure(0, -1, 0) + rise_y()[1] * pressure());
  vz() -= z()[0] * (rise_z()[0] * pressure(0, 0, -1) + rise_z()[1] * pressure());
}

/// The water that the rock displaces. It is the transpose of that force.
template <class T>
[[amr::kernel]] void heave_water(InOut<T> pressure, In<T> vx, In<T> vy, In<T> vz, In<T> stiffness, In<Two<T>> rise_x,
                                 In<Two<T>> rise_y, In<Two<T>> rise_z) {
  const auto along = [](In<T> v, In<Two<T>> rise, int axis) {
    return rise()[1] * v() + rise.along(axis, 1)[0] * v.along(axis, 1);
  };
  pressure() += stiffness() * (along(vx, rise_x, 0) + along(vy, rise_y, 1) + along(vz, rise_z, 2));
}

template decltype(push_water<float>) push_water<float>;
template decltype(push_water<double>) push_water<double>;
template decltype(squeeze_water<float>) squeeze_water<float>;
template decltype(squeeze_water<double>) squeeze_water<double>;
template decltype(press_floor<float>) press_floor<float>;
template decltype(press_floor<double>) press_floor<double>;
template decltype(heave_water<float>) heave_water<float>;
template decltype(heave_water<double>) heave_water<double>;

}  // namespace seismic
