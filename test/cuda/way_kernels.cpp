// A kernel of each kind that has ways of its own.
#include <array>

#include <amr/kernel.hpp>

namespace on_gpu {

using In3 = amr::In<double, 3>;
using Out3 = amr::Out<double, 3>;

[[amr::kernel]] void seven(amr::In<float, 3> u, amr::Out<float, 3> v) {
  v() = u(-1, 0, 0) + (2 * u(1, 0, 0)) + (3 * u(0, -1, 0)) + (4 * u(0, 1, 0)) + (5 * u(0, 0, -1)) + (6 * u(0, 0, 1));
}

[[amr::kernel]] void slanted(In3 u, Out3 v) {
  double sum = u();
  for (int k = 1; k <= 4; ++k) sum += (u(k, -k, k) * u(-k, 0, 1)) + u(0, k, -k);
  v() = sum;
}

using Pair = std::array<double, 2>;
[[amr::kernel]] void crossed(amr::In<Pair, 3> u, amr::Out<Pair, 3> v) {
  v() = {u(2, 0, -1)[0] + u(-1, 0, 0)[0], u(0, -3, 0)[1]};
}

[[amr::stage]] double bend(In3 u) { return (u(1, 0, 0) - u(0, -1, 0)) * u(0, 0, 1); }
[[amr::kernel]] void staged(In3 u, Out3 v) { v() = bend(u.shifted(-1, 1, 0)) - bend(u) + bend(u.shifted(0, 0, -1)); }

[[amr::flux]] double through(In3 u, int axis) { return u() * u.along(axis, -1); }
[[amr::kernel]] void conserved(In3 u, Out3 v) {
  double sum = u();
  for (int axis = 0; axis < 3; ++axis) sum += through(u.shifted_along(axis, 1), axis) - through(u, axis);
  v() = sum;
}

[[amr::sum]] double sum_of(In3 u) { return u(); }
[[amr::sum]] double sum_of_differences(In3 u) {
  return u(-1, 0, 0) - u(1, 0, 0) + u(0, -1, 0) - u(0, 1, 0) + u(0, 0, 1);
}

}  // namespace on_gpu
