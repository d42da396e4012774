// The Himeno benchmark: Jacobi's iteration for a Poisson equation in curvilinear coordinates, on 19 points.
// All fields are on nodes. The benchmark's indices i, j and k run along z, y and x.
#include <array>

#include <amr/kernel.hpp>

namespace himeno {

using Three = std::array<float, 3>;
using Four = std::array<float, 4>;

inline bool on_wall(amr::Point<3> point) {
  bool result = false;
  for (int axis = 0; axis < 3; ++axis)
    result |=
        point.at_boundary(axis, amr::Side::lower, amr::node) || point.at_boundary(axis, amr::Side::upper, amr::node);
  return result;
}

// Returns gosa, the sum of the squared residuals.
[[amr::sum]] double jacobi(amr::In<float, 3> p, amr::Out<float, 3> next, amr::In<Four, 3> a, amr::In<Three, 3> b,
                           amr::In<Three, 3> c, amr::In<float, 3> bnd, amr::In<float, 3> wrk1, amr::Point<3> point,
                           float omega) {
  const float ij = p(0, 1, 1) - p(0, -1, 1) - p(0, 1, -1) + p(0, -1, -1);
  const float jk = p(1, 1, 0) - p(1, -1, 0) - p(-1, 1, 0) + p(-1, -1, 0);
  const float ik = p(1, 0, 1) - p(1, 0, -1) - p(-1, 0, 1) + p(-1, 0, -1);
  const float sum = a()[0] * p(0, 0, 1) + a()[1] * p(0, 1, 0) + a()[2] * p(1, 0, 0) + b()[0] * ij + b()[1] * jk +
                    b()[2] * ik + c()[0] * p(0, 0, -1) + c()[1] * p(0, -1, 0) + c()[2] * p(-1, 0, 0) + wrk1();
  const float residual = on_wall(point) ? 0 : (sum * a()[3] - p()) * bnd();
  next() = p() + omega * residual;
  return residual * residual;
}

}  // namespace himeno
