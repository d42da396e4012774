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

/// The layers that cross one cell. Together they are stiffer along them than across them, as Backus found.
struct Laminate {
  Stiffness p;         ///< C11
  Stiffness s;         ///< C66
  Stiffness coupling;  ///< C13
  Stiffness vertical;  ///< C33
  /// Of the cell's upper half, and of its lower one. What lies on a horizontal face takes the halves beside it.
  std::array<double, 2> density;
  std::array<Stiffness, 2> across;  ///< C44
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
  Modulus<T> coupling;
  Modulus<T> vertical;
  std::array<Modulus<T>, 3> shear;  ///< on the edges
};

/// `rock(axis, other)` is the laminate of the cell one back along each of two axes, of which -1 is none.
template <class T, class RockAt>
Medium<T> medium_of(RockAt rock, double dt_over_h, const Zener<double>& zener) {
  // The trapezoidal rule lets the bodies relax this far within the step.
  const double at_once = (3 - zener.decay[0] - zener.decay[1] - zener.decay[2]) / 2;
  const auto modulus = [&](const Stiffness& m) {
    const double each = (m.unrelaxed - m.relaxed) / 3;
    return Modulus<T>{static_cast<T>(dt_over_h * (m.unrelaxed - at_once * each)), static_cast<T>(dt_over_h * each)};
  };
  const Laminate own = rock(-1, -1);
  Medium<T> medium{{}, modulus(own.p), modulus(own.s), modulus(own.coupling), modulus(own.vertical), {}};
  for (int axis = 0; axis < 3; ++axis) {
    const Laminate back = rock(axis, -1);
    const double density = axis == 2 ? (own.density[0] + back.density[1]) / 2
                                     : ((own.density[0] + own.density[1]) + (back.density[0] + back.density[1])) / 4;
    medium.buoyancy[axis] = static_cast<T>(dt_over_h / density);
    const int beside = axis == 0 ? 1 : 0;
    const std::array<Stiffness, 4> around = axis == 2 ? std::array{own.s, rock(0, -1).s, rock(1, -1).s, rock(0, 1).s}
                                                      : std::array{own.across[0], rock(beside, -1).across[0],
                                                                   rock(2, -1).across[1], rock(beside, 2).across[1]};
    Stiffness compliance{};
    for (const Stiffness& m : around)
      compliance = {compliance.relaxed + 1 / m.relaxed, compliance.unrelaxed + 1 / m.unrelaxed};
    medium.shear[axis] = modulus({4 / compliance.relaxed, 4 / compliance.unrelaxed});
  }
  return medium;
}

}  // namespace seismic
