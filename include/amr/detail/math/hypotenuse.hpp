// Lengths of vectors, whose squares may lie outside the range of their type.
#pragma once

#include <cmath>

#include <amr/detail/math/arithmetic.hpp>
#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

/// Sorted sides give the same bits in whatever order they came. A NaN stays where it is.
template <Real T>
[[gnu::always_inline]] constexpr void sort_sides(T& longer, T& shorter) {
  const bool swap = longer < shorter;
  const T first = longer;
  longer = select(swap, shorter, first);
  shorter = select(swap, first, shorter);
}

/// A power of two within a factor of 8 of x, if that is normal. Both it and its inverse are normal for every x.
template <Real T>
struct Unit {
  [[gnu::always_inline]] constexpr explicit Unit(T x) {
    constexpr Bits<T> one = Bits<T>{1} << fraction_bits<T>;
    const Bits<T> exponent = (to_bits(x) & (to_bits(infinity<T>) - (3 * one))) | one;
    size = from_bits<T>(exponent);
    inverse = from_bits<T>((2 * to_bits(T{1})) - exponent);
  }

  T size;
  T inverse;
};

/// An infinite side outweighs a NaN.
template <Real T>
[[gnu::always_inline]] constexpr T hypot_of(T x, T y) {
  T a = magnitude(x);
  T b = magnitude(y);
  const bool infinite = (a == infinity<T>) | (b == infinity<T>);
  sort_sides(a, b);
  Unit<T> unit(a);
  a *= unit.inverse;
  b *= unit.inverse;
  return select(infinite, infinity<T>, std::sqrt(multiply_add(a, a, b * b)) * unit.size);
}

template <Real T>
[[gnu::always_inline]] constexpr T hypot_of(T x, T y, T z) {
  T a = magnitude(x);
  T b = magnitude(y);
  T c = magnitude(z);
  const bool infinite = (a == infinity<T>) | (b == infinity<T>) | (c == infinity<T>);
  sort_sides(b, c);
  sort_sides(a, b);
  sort_sides(b, c);
  Unit<T> unit(a);
  a *= unit.inverse;
  b *= unit.inverse;
  c *= unit.inverse;
  return select(infinite, infinity<T>, std::sqrt(multiply_add(a, a, multiply_add(b, b, c * c))) * unit.size);
}

}  // namespace amr::detail::math
