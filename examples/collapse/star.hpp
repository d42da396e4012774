#pragma once

#include <array>

namespace collapse {

using Vector = std::array<double, 3>;

struct Star {
  Vector position;
  Vector velocity;
  double mass;
  Vector acceleration{};
  double potential = 0;
};

}  // namespace collapse
