// Bounds on small real numbers, so that an offset may be made from a sign.
#pragma once

#include <optional>

#include "analysis/interpreter/interval.hpp"

namespace amrcc {

/// A float or a double. Finite bounds promise that it is no NaN, and infinite ones promise nothing.
///
/// Finite bounds are multiples of 1/256 that a float holds exactly. No rounding carries a result past such a number, so
/// they hold in either type, and whether or not operations are fused.
struct Real {
  double lower;
  double upper;
  bool is_constant;  ///< whether the C++ compiler can work it out

  static Real between(double lower, double upper, bool is_constant);
  static Real constant(double value) { return between(value, value, true); }
  static Real unbounded(bool is_constant);
  static Real from_integer(const Interval& value);

  [[nodiscard]] bool is_bounded() const;
  [[nodiscard]] std::optional<Interval> truncated() const;

  friend bool operator==(const Real&, const Real&) = default;
};

Real hull(const Real& a, const Real& b);
/// For the four operations that reals have.
Real apply(Arithmetic operation, const Real& a, const Real& b);
/// With either sign.
Real either_sign(const Real& a);

}  // namespace amrcc
