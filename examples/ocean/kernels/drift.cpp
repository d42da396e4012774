// Floats drift with the horizontal current, at a fixed depth.
#include "water.hpp"

namespace ocean {

struct Float {
  std::array<double, 3> position;
  std::array<double, 2> displacement;  ///< in metres to the east and to the north, since the start
};

/// The current is that of the middle of the step, so this is the midpoint rule. A step of 0 removes the floats on land.
[[amr::kernel, amr::reach(2)]] void drift(amr::Particle<Float> buoy, amr::Sample<double, 3> u, amr::Sample<double, 3> v,
                                          amr::Sample<double, 3> at_rest, amr::Sample<Chart, 2> chart, double metres,
                                          double dt) {
  std::array<double, 3>& position = buoy->position;
  if (dt == 0 && at_rest.nearest(position) <= 0) return buoy.remove();
  const auto metres_at = [&](const std::array<double, 3>& at) {
    return std::array{metres * chart({at[0], at[1]})[cosine], metres};
  };
  std::array<double, 3> middle = position;
  middle[0] += dt / 2 * u(position) / metres_at(position)[0];
  middle[1] += dt / 2 * v(position) / metres;
  const std::array moved{dt * u(middle), dt * v(middle)};
  const std::array scale = metres_at(middle);
  // It slides along a coast or a slope that it would run into.
  for (int axis = 0; axis < 2; ++axis) {
    std::array<double, 3> ahead = position;
    ahead[axis] += moved[axis] / scale[axis];
    if (at_rest.nearest(ahead) <= 0) continue;
    position = ahead;
    buoy->displacement[axis] += moved[axis];
  }
}

}  // namespace ocean
