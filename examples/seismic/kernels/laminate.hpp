// Rocks, and the mean of those that cross one cell.
#pragma once

#include <array>

#include "seismic/kernels/medium.hpp"

namespace seismic {

/// A modulus at zero frequency, and at an infinite one.
struct Stiffness {
  double relaxed;
  double unrelaxed;
};

inline Stiffness operator+(Stiffness a, Stiffness b) { return {a.relaxed + b.relaxed, a.unrelaxed + b.unrelaxed}; }
inline Stiffness operator*(Stiffness a, Stiffness b) { return {a.relaxed * b.relaxed, a.unrelaxed * b.unrelaxed}; }
inline Stiffness operator*(double a, Stiffness b) { return {a * b.relaxed, a * b.unrelaxed}; }
inline Stiffness inverse(Stiffness m) { return {1 / m.relaxed, 1 / m.unrelaxed}; }

/// Requires the time step over the spacing.
template <class T>
Modulus<T> for_step(Stiffness m, double dt_over_h, const Zener<double>& zener) {
  // The trapezoidal rule lets the bodies relax this far within the step.
  const double at_once = (3 - zener.decay[0] - zener.decay[1] - zener.decay[2]) / 2;
  const double each = (m.unrelaxed - m.relaxed) / 3;
  return {static_cast<T>(dt_over_h * (m.unrelaxed - at_once * each)), static_cast<T>(dt_over_h * each)};
}

struct Rock {
  double density;
  Stiffness p;  ///< lambda + 2 mu
  Stiffness s;  ///< mu
};

/// Level layers together are stiffer along them than across them, as Backus found. The members are means over their
/// thickness.
struct Laminate {
  double density = 0;
  Stiffness s{};  ///< C66
  Stiffness shear_compliance{};
  Stiffness compliance{};
  Stiffness ratio{};  ///< of lambda to lambda + 2 mu
  Stiffness plate{};  ///< the modulus of a sheet that is free to thicken

  void add(const Rock& rock, double share) {
    const Stiffness lambda = rock.p + -2 * rock.s;
    const Stiffness yielding = share * inverse(rock.p);
    density += share * rock.density;
    s = s + share * rock.s;
    shear_compliance = shear_compliance + share * inverse(rock.s);
    compliance = compliance + yielding;
    ratio = ratio + lambda * yielding;
    plate = plate + share * rock.p + -1 * (lambda * lambda * yielding);
  }

  [[nodiscard]] Stiffness vertical() const { return inverse(compliance); }  ///< C33
  [[nodiscard]] Stiffness coupling() const { return ratio * vertical(); }   ///< C13
  [[nodiscard]] Stiffness p() const { return plate + ratio * coupling(); }  ///< C11
};

}  // namespace seismic
