// The smaller and the larger of two numbers.
#pragma once

#include <cstddef>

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

// NOLINTBEGIN(modernize-avoid-c-arrays): only an array tells the length of a list in braces
template <class T, std::size_t N, std::size_t Last = N - 1>
[[gnu::always_inline]] constexpr T min(const T (&list)[N]) {
  if constexpr (Last == 0)
    return list[0];
  else
    return math::min(math::min<T, N, Last - 1>(list), list[Last]);
}

template <class T, std::size_t N, std::size_t Last = N - 1>
[[gnu::always_inline]] constexpr T max(const T (&list)[N]) {
  if constexpr (Last == 0)
    return list[0];
  else
    return math::max(math::max<T, N, Last - 1>(list), list[Last]);
}
// NOLINTEND(modernize-avoid-c-arrays)

template <class T>
[[gnu::always_inline]] constexpr T clamp(const T& value, const T& lower, const T& upper) {
  return math::min(math::max(value, lower), upper);
}

}  // namespace amr::detail::math
