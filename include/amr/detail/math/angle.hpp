// Takes whole quarter turns out of a double, however large it is.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <amr/detail/math/arithmetic.hpp>
#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

/// The angle quarters pi / 2 + rest, where |rest| is at most a little over pi / 4.
template <std::same_as<double> T>
struct Angle {
  Bits<T> quarters;  ///< Only the lowest two bits count.
  Wide<T> rest;
};

/// Requires that 0 <= x < 2^20. The first three parts of pi / 2 have 33 bits, so their multiples are exact.
template <class T>
[[gnu::always_inline]] constexpr Angle<T> reduce_small(T x) {
  const T k_plus_rounder = multiply_add(x, 0x1.45f306dc9c883p-1, rounder<T>);
  const T k = k_plus_rounder - rounder<T>;
  Wide<T> second = exact_sum(multiply_add(k, -0x1.921fb544p0, x), k * -0x1.0b4611a6p-34);
  Wide<T> third = exact_sum(second.hi, k * -0x1.3198a2ep-69);
  return {to_bits(k_plus_rounder), {third.hi, multiply_add(k, -0x1.b839a252049c1p-104, second.lo + third.lo)}};
}

/// The binary digits of 2 / pi, from the place of 2^53 down.
inline constexpr std::array<std::uint64_t, 19> two_over_pi{
    0x000000000000028b, 0xe60db9391054a7f0, 0x9d5f47d4d377036d, 0x8a5664f10e4107f9, 0x458eaf7aef1586dc,
    0x91b8e909374b8019, 0x24bba827464873f8, 0x77ac72c4a69cfba2, 0x08d7d4baed1213a6, 0x71c09ad17df904e6,
    0x4758e60d4ce7d272, 0x117e2ef7e4a0ec7f, 0xe25fff7816603fbc, 0xbc462d6829b47db4, 0xd9fb3c9f2c26dd3d,
    0x18fd9a797fa8b5d4, 0x9eeb1faf97c5ecf4, 0x1ce7de294a4ba9af, 0xed7ec47e35742158};

/// The words from the start, or those up to the end if `position` has the bit that is worth the words between.
template <std::size_t N, std::size_t... I>
[[gnu::always_inline]] constexpr auto skip_words(const std::array<std::uint64_t, N>& words, std::uint64_t position,
                                                 std::index_sequence<I...> /*kept*/) {
  constexpr std::size_t step = N - sizeof...(I);
  const bool skip = (position & (64 * step)) != 0;
  return std::array{select(skip, words[I + step], words[I])...};
}

/// 2 / pi times the last place of x, modulo 4, in four parts of 48 digits. The words are selected and not indexed,
/// since a look-up under a kernel's condition would need a masked gather, which not every target has.
template <class T>
[[gnu::always_inline]] constexpr std::array<T, 4> digits_of_two_over_pi(T x) {
  const Bits<T> exponent = to_bits(x) - to_bits(T{1});
  const Bits<T> position = exponent >> fraction_bits<T>;
  auto eleven = skip_words(two_over_pi, position, std::make_index_sequence<11>{});
  auto seven = skip_words(eleven, position, std::make_index_sequence<7>{});
  auto five = skip_words(seven, position, std::make_index_sequence<5>{});
  auto four = skip_words(five, position, std::make_index_sequence<4>{});
  // GCC would apply a mask to ints, and then need two vectors of points at a time.
  const Bits<T> left = exponent << 6 >> 58;
  const Bits<T> right = ~exponent << 6 >> 58;
  const Bits<T> a = (four[0] << left) | (four[1] >> 1 >> right);
  const Bits<T> b = (four[1] << left) | (four[2] >> 1 >> right);
  const Bits<T> c = (four[2] << left) | (four[3] >> 1 >> right);
  constexpr Bits<T> part = (Bits<T>{1} << 48) - 1;
  // The last place of each power of two is that of its part.
  return {from_bits<T>((a >> 16) | to_bits(0x1p6)) - 0x1p6,
          from_bits<T>((((a << 32) | (b >> 32)) & part) | to_bits(0x1p-42)) - 0x1p-42,
          from_bits<T>((((b << 16) | (c >> 48)) & part) | to_bits(0x1p-90)) - 0x1p-90,
          from_bits<T>((c & part) | to_bits(0x1p-138)) - 0x1p-138};
}

/// Payne and Hanek's method, which skips the digits of 2 / pi that only add whole turns. It is good to 2^-137 of a
/// quarter turn, and no double is within 2^-62 of a multiple of one. Requires that x >= 1.
template <class T>
[[gnu::always_inline]] constexpr Angle<T> reduce_large(T x) {
  std::array<T, 4> digits = digits_of_two_over_pi(x);
  // The product with zero turns infinity into NaN.
  const T m = multiply_add(x, T{0}, from_bits<T>((to_bits(x) & fraction_mask<T>) | to_bits(integers_only<T>)));
  Wide<T> p0 = exact_product(m, digits[0]);  // multiples of 2^-46, below 2^55
  Wide<T> p1 = exact_product(m, digits[1]);  // multiples of 2^-94, below 2^7
  Wide<T> p2 = exact_product(m, digits[2]);  // below 2^-41
  const T whole_turns = (p0.hi + 0x1p55) - 0x1p55;
  Wide<T> coarse = exact_sum((p0.hi - whole_turns) + p0.lo, p1.hi);
  Wide<T> fine = exact_sum(coarse.lo + p1.lo, p2.hi);
  const T k_plus_rounder = coarse.hi + rounder<T>;
  Wide<T> rest = exact_sum(coarse.hi - (k_plus_rounder - rounder<T>), fine.hi);
  rest.lo += multiply_add(m, digits[3], fine.lo + p2.lo);
  return {to_bits(k_plus_rounder), wide_product(rest, {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54})};
}

/// Requires that x is not negative. Infinity gives a NaN.
template <class T>
[[gnu::always_inline]] constexpr Angle<T> reduce(T x) {
  const bool is_large = x >= 0x1p20;
  // GCC would not move this branch out of a loop over points that share their angle, so it takes both ways.
  if constexpr (!selects_by_mask<T>) return is_large ? reduce_large(x) : reduce_small(x);
  Angle<T> large = reduce_large(x);
  Angle<T> small = reduce_small(x);
  return {select(is_large, large.quarters, small.quarters),
          {select(is_large, large.rest.hi, small.rest.hi), select(is_large, large.rest.lo, small.rest.lo)}};
}

}  // namespace amr::detail::math
