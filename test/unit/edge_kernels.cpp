// These are built with loops for blocks of 32 alone.
#include <amr/kernel.hpp>

namespace edges {

[[amr::kernel]] void cross(amr::In<double, 2> u, amr::Out<double, 2> v) {
  v() = u(-2, 0) + (2 * u(1, 0)) + (4 * u(0, 1));
}

[[amr::kernel]] void slant(amr::In<double, 2> u, amr::Out<double, 2> v) { v() = u(-1, -2) + (2 * u(1, 1)); }

[[amr::kernel]] void skew(amr::In<float, 3> u, amr::Out<float, 3> v) { v() = u(-1, 1, -1) + (2 * u(1, -1, 1)); }

}  // namespace edges
