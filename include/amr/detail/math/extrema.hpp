// The smaller and the larger of two numbers.
#pragma once

#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

// In these, a NaN loses and -0 is below +0, so the order does not matter.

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

// These choose as their namesakes in <algorithm> do, but between values. A choice between addresses keeps both in
// memory, and GCC then cannot unroll a loop whose counter is one of them.

template <class T>
[[gnu::always_inline]] constexpr T min(const T& a, const T& b) {
  const T x = a;
  const T y = b;
  return y < x ? T{y} : T{x};
}

template <class T>
[[gnu::always_inline]] constexpr T max(const T& a, const T& b) {
  const T x = a;
  const T y = b;
  return x < y ? T{y} : T{x};
}

template <class T>
[[gnu::always_inline]] constexpr T clamp(const T& value, const T& lower, const T& upper) {
  return math::min(math::max(value, lower), upper);
}

}  // namespace amr::detail::math
