#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail {

/// Joins two parts of a reduction. Only the sum of reals depends on their order.
inline Partial combine(Reduction reduction, const Partial& a, const Partial& b) {
  if (reduction == Reduction::sum) return {a.whole + b.whole, a.real + b.real};
  const bool least = reduction == Reduction::min;
  const bool a_is_less = a.real < b.real || (a.real == b.real && std::signbit(a.real));
  const double extreme = a_is_less == least ? a.real : b.real;
  return {least ? std::min(a.whole, b.whole) : std::max(a.whole, b.whole),
          std::isunordered(a.real, b.real) ? std::numeric_limits<double>::quiet_NaN() : extreme};
}

}  // namespace amr::detail
