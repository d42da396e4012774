// The smaller and the larger of two numbers. A NaN loses, and -0 is below +0, so their order does not matter.
#pragma once

#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

template <Real T>
[[gnu::always_inline]] constexpr T fmin_of(T x, T y) {
  const T smaller = select((y < x) | (x != x), y, x);
  return from_bits<T>(to_bits(smaller) | select(x == y, to_bits(y), Bits<T>{0}));
}

template <Real T>
[[gnu::always_inline]] constexpr T fmax_of(T x, T y) {
  const T larger = select((y > x) | (x != x), y, x);
  return from_bits<T>(to_bits(larger) & select(x == y, to_bits(y), ~Bits<T>{0}));
}

}  // namespace amr::detail::math
