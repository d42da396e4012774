// How strongly the ground moves.
#include <algorithm>
#include <cmath>

#include "seismic/kernels/stored.hpp"

namespace seismic {

template <class T>
[[amr::kernel]] void track_peak(InOut<T> peak, In<T> vx, In<T> vy, In<T> vz) {
  const T x = vx() + vx(1, 0, 0);
  const T y = vy() + vy(0, 1, 0);
  const T z = vz() + vz(0, 0, 1);
  peak() = std::max(peak(), std::sqrt(x * x + y * y + z * z) / 2);
}

template <class T>
[[amr::sum]] double integral_of_square(In<T> v, Point p) {
  return p.volume() * v() * v();
}

/// What a face lacks in rock does not count. `lightest` is the buoyancy of the lightest rock, times the spacing.
template <class T>
[[amr::sum]] double integral_of_square_in_rock(In<T> v, In<Face<T>> face, Point p, double dt, int halvings,
                                               double least_density) {
  const double lightest = dt / (1 << (halvings * p.level())) / least_density;
  return p.volume() * v() * v() * lightest / std::max(static_cast<double>(face()[0]) * p.spacing(0), lightest);
}

template decltype(integral_of_square_in_rock<float>) integral_of_square_in_rock<float>;
template decltype(integral_of_square_in_rock<double>) integral_of_square_in_rock<double>;
template decltype(track_peak<float>) track_peak<float>;
template decltype(track_peak<double>) track_peak<double>;
template decltype(integral_of_square<float>) integral_of_square<float>;
template decltype(integral_of_square<double>) integral_of_square<double>;

}  // namespace seismic
