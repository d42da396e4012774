#include "model/transfer.hpp"

#include <cmath>

namespace model {
namespace {

Number minmod(Number a, Number b) {
  if (a * b <= 0) return 0;
  return std::abs(a) < std::abs(b) ? a : b;
}

}  // namespace

Number prolong_line(const Line& u, int side, bool nodal, Transfer transfer) {
  if (transfer == Transfer::constant) return u(0);
  if (nodal) {
    if (side < 0) return u(0);
    if (transfer == Transfer::high_order) return (-u(-1) + 9 * u(0) + 9 * u(1) - u(2)) / 16;
    return (u(0) + u(1)) / 2;
  }
  if (transfer == Transfer::high_order) return u(0) + (side * (22 * (u(1) - u(-1)) - 3 * (u(2) - u(-2))) / 128);
  if (transfer == Transfer::linear) return u(0) + (side * (u(1) - u(-1)) / 8);
  return u(0) + (side * minmod(u(0) - u(-1), u(1) - u(0)) / 4);
}

Number restrict_line(const Line& u, bool nodal, Scalar scalar) {
  return nodal || is_integer(scalar) ? u(0) : (u(0) + u(1)) / 2;
}

}  // namespace model
