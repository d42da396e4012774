// The stencils that race on a GPU. The product's kernels and the flat ones both call these.
#pragma once

#include "seven_point.hpp"
#include "wide_stencils.hpp"

namespace bench::gpu {

// `reach` is the largest offset, and `corner_reach` the largest along x or y at which another plane is read.

struct SevenPoint {
  static constexpr int reach = 1;
  static constexpr int corner_reach = 0;
  template <class Stencil>
  static constexpr auto apply(Stencil u) {
    return seven_point(u);
  }
};

struct Box {
  static constexpr int reach = 1;
  static constexpr int corner_reach = 1;
  template <class Stencil>
  static constexpr double apply(Stencil u) {
    return full_box(u);
  }
};

/// Diffusion of fourth order, which reads 13 points.
struct Star {
  static constexpr int reach = 2;
  static constexpr int corner_reach = 0;
  template <class Stencil>
  static constexpr double apply(Stencil u) {
    const double near = (u(-1, 0, 0) + u(1, 0, 0)) + (u(0, -1, 0) + u(0, 1, 0)) + (u(0, 0, -1) + u(0, 0, 1));
    const double far = (u(-2, 0, 0) + u(2, 0, 0)) + (u(0, -2, 0) + u(0, 2, 0)) + (u(0, 0, -2) + u(0, 0, 2));
    return u(0, 0, 0) + (0.1 / 12 * ((16 * near) - far - (90 * u(0, 0, 0))));
  }
};

}  // namespace bench::gpu
