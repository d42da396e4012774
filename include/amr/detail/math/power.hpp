// Powers, from x^y = e^(y ln x). The exponential magnifies the logarithm's error up to 745 times.
#pragma once

#include <cmath>

#include <amr/detail/math/arithmetic.hpp>
#include <amr/detail/math/bits.hpp>
#include <amr/detail/math/exponential.hpp>
#include <amr/detail/math/logarithm.hpp>

namespace amr::detail::math {

/// ln x to about 64 bits. Requires that x is positive and normal.
template <std::same_as<double> T>
[[gnu::always_inline]] constexpr Wide<T> precise_log(T x) {
  Factors<T> factors = factorise(x);
  Wide<T> t = twice_s(factors.m);
  const T s = t.hi / 2;
  Wide<T> z = exact_product(s, s);
  Wide<T> cube = exact_product(s, z.hi);
  cube.lo = multiply_add(s, z.lo, cube.lo);
  // (2 atanh s - 2 s - 2 s^3 / 3) / s^5 for z <= 0.02945, minimax for the relative error of atanh, which is 2^-66.
  const T series = polynomial(z.hi, 0x1.9999999999b31p-2, 0x1.2492492457b65p-2, 0x1.c71c722d95076p-3,
                              0x1.745ce9d28b15fp-3, 0x1.3b1eef365a921p-3, 0x1.0f7f9cb5f26bep-3, 0x1.0e45909a846b3p-3);
  constexpr Wide<T> two_thirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
  Wide<T> higher = wide_product(cube, exact_sum(two_thirds.hi, multiply_add(z.hi, series, two_thirds.lo)));
  Wide<T> first = exact_sum(factors.k * short_ln2<T>.hi, t.hi);
  Wide<T> sum = exact_sum(first.hi, higher.hi);
  // The low part of 2 s enters through the slope of atanh, 1 + z + z^2 + ...
  const T small = multiply_add(t.lo, multiply_add(z.hi, z.hi, z.hi) + 1, higher.lo);
  return {sum.hi, multiply_add(factors.k, short_ln2<T>.lo, small + first.lo + sum.lo)};
}

/// Requires that x is positive and normal, and that y is finite.
template <std::same_as<double> T>
[[gnu::always_inline]] constexpr T positive_power(T x, T y) {
  Wide<T> ln = precise_log(x);
  Wide<T> product = exact_product(y, ln.hi);
  const T small = select(magnitude(product.hi) < exp_limit<T>, multiply_add(y, ln.lo, product.lo), T{0});
  Exponential<T> e = split_exponential(clamp_magnitude(product.hi, exp_limit<T>), small);
  // Rounding only once gives every power that is representable exactly.
  Wide<T> sum = exact_sum(T{1}, e.r);
  return e.scale(sum.hi + (sum.lo + e.tail));
}

/// Plain doubles have bits enough for a float.
template <std::same_as<float> T>
[[gnu::always_inline]] constexpr T positive_power(T x, T y) {
  Factors<T> factors = factorise(x);
  const double m = factors.m;
  const double s = (m - 1) / (m + 1);
  // 2 atanh(s) / s for s^2 <= 0.02945, minimax for the relative error, which is 2^-37.
  const double series =
      polynomial(s * s, 2.0, 0x1.555554fd7554fp-1, 0x1.999a7ad72518ep-2, 0x1.2438c33c60695p-2, 0x1.e2f99988aafc3p-3);
  const double log2 = multiply_add<double>(s * log2_e<double>.hi, series, factors.k);
  const double exponent = clamp_magnitude<double>(y * log2, exp_limit<T>);
  const double k_plus_rounder = exponent + rounder<double>;
  const double r = (exponent - (k_plus_rounder - rounder<double>)) * ln2<double>.hi;
  return static_cast<T>(multiply_add(r * r, exp_series<T>(r), 1 + r) * power_of_two(k_plus_rounder));
}

/// Requires that x is not negative. Infinity counts as whole.
template <Real T>
[[gnu::always_inline]] constexpr bool is_whole(T x) {
  return (x >= integers_only<T>) | (x + integers_only<T> - integers_only<T> == x);
}

/// C's rules for negative, zero, infinite and NaN operands, given |x|^y where that is ordinary. Requires that y is not
/// zero. A subnormal x counts as zero.
template <Real T>
[[gnu::always_inline]] constexpr T with_power_limits(T x, T y, T usual) {
  const T a = magnitude(x);
  const bool whole = is_whole(magnitude(y));
  const bool even = is_whole(magnitude(y) / 2);
  const T limit = select((a > 1) == (y > 0), infinity<T>, T{0});
  T result = select(is_positive_normal(a), usual, limit);
  result = select(a == 1, T{1}, result);
  result = select(whole & !even, with_sign_of(x, result), result);
  const bool undefined = (is_positive_normal(-x) & !whole) | (x != x) | ((y != y) & (x != 1));
  return select(undefined, not_a_number<T>, result);
}

/// Whether y is -1, -1/2, 0, 1/2, 1, 3/2, 2, 3 or 4: a multiple of a half in that range, with two significant bits.
template <Real T>
[[gnu::always_inline]] constexpr bool is_simple_exponent(T y) {
  const T bounded = select(magnitude(y - T{1.5}) <= T{2.5}, y, T{0});
  const T rounded = (bounded + (rounder<T> / 2)) - (rounder<T> / 2);
  return from_bits<T>(to_bits(rounded) & ~(fraction_mask<T> >> 1)) == y;
}

/// A constant y leaves only its own formula. A variable one must give the same bits, because the C++ compiler may know
/// it in one loop of a kernel and not in another.
template <Real T>
[[gnu::always_inline]] constexpr T simple_power(T x, T y) {
  // Unlike sqrt, pow takes -0 and -infinity as positive.
  const T root = magnitude(std::sqrt(select(x == -infinity<T>, infinity<T>, x)));
  const T base = select(magnitude(y) == T{0.5}, root, x);
  const T square = x * x;
  T result = select(y < 0, 1 / base, base);
  result = select(y == 0, T{1}, result);
  result = select(y == T{1.5}, magnitude(x) * root, result);
  result = select(y == 2, square, result);
  result = select(y == 3, square * x, result);
  return select(y == 4, square * square, result);
}

template <Real T>
[[gnu::always_inline]] constexpr T pow_of(T x, T y) {
  const bool simple = is_simple_exponent(y);
  T result = positive_power(magnitude(x), y);
  // This is x, or zero if y is simple, or NaN if y is not finite or so large that `halves` might overflow.
  const T witness = multiply_add(y + y, T{0}, select(simple, T{0}, x));
  if (!is_positive_normal(witness)) [[unlikely]]
    result = select(simple, simple_power(x, y), with_power_limits(x, y, result));
  return rejoin(result);
}

}  // namespace amr::detail::math
