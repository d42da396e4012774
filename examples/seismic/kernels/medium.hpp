// The ground, and what one step needs to know of it at each point.
#pragma once

#include <array>

namespace seismic {

/// A modulus at zero frequency, and at an infinite one.
struct Stiffness {
  double relaxed;
  double unrelaxed;
};

struct Rock {
  double density;
  Stiffness p;  ///< lambda + 2 mu
  Stiffness s;  ///< mu
};

/// Half of an ellipsoid, whose centre lies in the surface.
struct Bowl {
  std::array<double, 2> centre;
  std::array<double, 3> radii;

  [[nodiscard]] bool holds(const std::array<double, 3>& at) const {
    const double x = (at[0] - centre[0]) / radii[0];
    const double y = (at[1] - centre[1]) / radii[1];
    const double z = at[2] / radii[2];
    return x * x + y * y + z * z < 1;
  }
};

/// Each of the three Zener bodies has a memory variable, which holds the stress that it will give in the next step.
template <class T>
struct Zener {
  std::array<T, 3> decay;  ///< the share of the variable that outlasts a step
  std::array<T, 3> gain;
};

/// The stress that a difference of velocity gives in this step, and that which drives the memory variables.
template <class T>
using Modulus = std::array<T, 2>;

template <class T>
struct Medium {
  std::array<T, 3> buoyancy;  ///< on the faces
  Modulus<T> p;
  Modulus<T> s;
  std::array<Modulus<T>, 3> shear;  ///< on the edges
};

/// `rock(axis, other)` is that of the cell one back along each of two axes, of which -1 is none.
template <class T, class RockAt>
Medium<T> medium_of(RockAt rock, double dt_over_h, const Zener<double>& zener) {
  // The trapezoidal rule lets the bodies relax this far within the step.
  const double at_once = (3 - zener.decay[0] - zener.decay[1] - zener.decay[2]) / 2;
  const auto modulus = [&](const Stiffness& m) {
    const double each = (m.unrelaxed - m.relaxed) / 3;
    return Modulus<T>{static_cast<T>(dt_over_h * (m.unrelaxed - at_once * each)), static_cast<T>(dt_over_h * each)};
  };
  const Rock own = rock(-1, -1);
  Medium<T> medium{{}, modulus(own.p), modulus(own.s), {}};
  for (int axis = 0; axis < 3; ++axis) {
    medium.buoyancy[axis] = static_cast<T>(2 * dt_over_h / (own.density + rock(axis, -1).density));
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    Stiffness compliance{};
    for (const Stiffness& m : std::array{own.s, rock(a, -1).s, rock(b, -1).s, rock(a, b).s})
      compliance = {compliance.relaxed + 1 / m.relaxed, compliance.unrelaxed + 1 / m.unrelaxed};
    medium.shear[axis] = modulus({4 / compliance.relaxed, 4 / compliance.unrelaxed});
  }
  return medium;
}

}  // namespace seismic
