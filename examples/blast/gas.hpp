// What the host and the kernels both know of the gas.
#pragma once

#include <array>

namespace blast {

/// Per unit volume: the mass, the momentum along each axis, and the total energy.
template <int D>
using State = std::array<double, D + 2>;

struct Gas {
  double density = 0;
  std::array<double, 3> velocity{};
  double pressure = 0;
};

/// One gas in a ball, and another around it.
struct Start {
  Gas inside;
  Gas outside;
  std::array<double, 3> centre{};
  double radius = 0;
  int axes = 3;  ///< that count in the distance from the centre, so 1 makes the ball a slab
};

}  // namespace blast
