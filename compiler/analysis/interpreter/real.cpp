#include "analysis/interpreter/real.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace amrcc {

Real Real::between(double lower, double upper, bool is_constant) {
  constexpr double fineness = 256;
  constexpr double largest = 32768;
  if (lower >= -largest && upper <= largest)
    return {std::floor(lower * fineness) / fineness, std::ceil(upper * fineness) / fineness, is_constant};
  return unbounded(is_constant);
}

Real Real::unbounded(bool is_constant) {
  return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity(), is_constant};
}

Real Real::from_integer(const Interval& value) {
  return between(static_cast<double>(value.lower), static_cast<double>(value.upper), value.is_exact());
}

bool Real::is_bounded() const { return std::isfinite(lower); }

std::optional<Interval> Real::truncated() const {
  if (!is_bounded()) return std::nullopt;
  return Interval{static_cast<int>(lower), static_cast<int>(upper)};
}

Real hull(const Real& a, const Real& b) {
  return Real::between(std::min(a.lower, b.lower), std::max(a.upper, b.upper), false);
}

Real apply(Arithmetic operation, const Real& a, const Real& b) {
  const bool is_constant = a.is_constant && b.is_constant;
  if (!a.is_bounded() || !b.is_bounded()) return Real::unbounded(is_constant);
  const auto over_corners = [&](auto f) {
    const auto [least, greatest] =
        std::minmax({f(a.lower, b.lower), f(a.lower, b.upper), f(a.upper, b.lower), f(a.upper, b.upper)});
    return Real::between(least, greatest, is_constant);
  };
  if (operation == Arithmetic::add) return over_corners(std::plus());
  if (operation == Arithmetic::subtract) return over_corners(std::minus());
  if (operation == Arithmetic::multiply) return over_corners(std::multiplies());
  return b.lower > 0 || b.upper < 0 ? over_corners(std::divides()) : Real::unbounded(is_constant);
}

Real either_sign(const Real& a) { return hull(a, {-a.upper, -a.lower, false}); }

}  // namespace amrcc
