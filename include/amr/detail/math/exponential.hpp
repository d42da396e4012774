// Exponentials and tanh, from e^x = 2^k e^r with |r| <= ln(2) / 2.
#pragma once

#include <amr/detail/math/arithmetic.hpp>
#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

/// (e^r - 1 - r) / r^2 for |r| <= 0.347, minimax for the relative error of e^r - 1. That is 2^-59 if `Precision` is
/// double, and 2^-25 if it is float.
template <Real Precision, Real T>
[[gnu::always_inline]] constexpr T exp_series(T r) {
  if constexpr (std::same_as<Precision, float>)
    return polynomial(r, 0x1.fffffep-2F, 0x1.5554bp-3F, 0x1.555674p-5F, 0x1.122818p-7F, 0x1.6bec0ep-10F);
  else
    return polynomial(r, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555553ep-5, 0x1.111111110f69dp-7, 0x1.6c16c16c1f1bp-10,
                      0x1.a01a01afef416p-13, 0x1.a01a017b862b3p-16, 0x1.71ddf8325a767p-19, 0x1.27e53671fa19p-22,
                      0x1.af5f060569f07p-26, 0x1.1ee882dd88c7ep-29);
}

/// Beyond this, e^x and 2^x overflow or vanish. Within it, k is less than twice the largest exponent.
template <Real T>
inline constexpr T exp_limit = std::same_as<T, float> ? 160 : 1100;

/// Keeps a NaN.
template <Real T>
[[gnu::always_inline]] constexpr T clamp_magnitude(T x, T limit) {
  return select(magnitude(x) > limit, with_sign_of(x, limit), x);
}

/// 2^k. Requires that it is normal.
template <Real T>
[[gnu::always_inline]] constexpr T power_of_two(T k_plus_rounder) {
  return from_bits<T>((to_bits(k_plus_rounder) + exponent_bias<T>) << fraction_bits<T>);
}

/// The value 2^k (1 + r + tail).
template <Real T>
struct Exponential {
  T k_plus_rounder;
  T r;
  T tail;

  /// 2^k x. Two factors reach further than one, and the last product overflows or underflows as it should.
  [[nodiscard, gnu::always_inline]] constexpr T scale(T x) const {
    const Bits<T> both = to_bits(k_plus_rounder) + (2 * exponent_bias<T>);
    const Bits<T> first = both >> 1;
    return x * from_bits<T>(first << fraction_bits<T>) * from_bits<T>((both - first) << fraction_bits<T>);
  }

  [[nodiscard, gnu::always_inline]] constexpr T value() const { return scale(1 + (r + tail)); }

  /// The value less one. Requires that 2^k is normal. If 2^k - 1 is rounded, that costs up to half a last place.
  [[nodiscard, gnu::always_inline]] constexpr Wide<T> less_one() const {
    const T power = power_of_two(k_plus_rounder);
    Wide<T> sum = exact_sum(power - 1, power * r);
    return exact_sum(sum.hi, multiply_add(power, tail, sum.lo));
  }
};

/// e^(x + small). Requires that |x| <= exp_limit, and that |small| is far below 1.
template <Real T>
[[gnu::always_inline]] constexpr Exponential<T> split_exponential(T x, T small = -T{0}) {
  const T k_plus_rounder = multiply_add(x, log2_e<T>.hi, rounder<T>);
  const T k = k_plus_rounder - rounder<T>;
  const T exact = multiply_add(k, -short_ln2<T>.hi, x);
  const T rest = multiply_add(k, -short_ln2<T>.lo, small);
  const T r = exact + rest;
  return {k_plus_rounder, exact, multiply_add(r * r, exp_series<T>(r), rest)};
}

template <Real T>
[[gnu::always_inline]] constexpr T exp_of(T x) {
  return split_exponential(clamp_magnitude(x, exp_limit<T>)).value();
}

template <Real T>
[[gnu::always_inline]] constexpr T exp2_of(T x) {
  const T bounded = clamp_magnitude(x, exp_limit<T>);
  const T k_plus_rounder = bounded + rounder<T>;
  const T r = (bounded - (k_plus_rounder - rounder<T>)) * ln2<T>.hi;
  return Exponential<T>{k_plus_rounder, r, r * r * exp_series<T>(r)}.value();
}

/// Beyond this, the smaller of 1 and e^x is lost in their sum.
template <Real T>
inline constexpr T one_is_lost = std::same_as<T, float> ? 20 : 40;

template <Real T>
[[gnu::always_inline]] constexpr T expm1_of(T x) {
  Exponential<T> e = split_exponential(clamp_magnitude(x, exp_limit<T>));
  const T result = select(magnitude(x) < one_is_lost<T>, e.less_one().hi, e.value() - 1);
  return with_sign_of(x, result);
}

/// tanh x = n / (n + 2), where n = e^(2 x) - 1.
template <Real T>
[[gnu::always_inline]] constexpr T tanh_of(T x) {
  const T a = magnitude(x);
  Wide<T> n = split_exponential(select(a + a > one_is_lost<T>, one_is_lost<T>, a + a)).less_one();
  // The 2 is lost only where the result is within a last place of 1.
  Wide<T> d = exact_sum(T{2}, n.hi);
  const T inverse = 1 / d.hi;
  const T q = n.hi * inverse;
  const T error = multiply_add(-q, d.lo + n.lo, residual(n.hi, q, d.hi) + n.lo);
  const T result = with_sign_of(x, multiply_add(error, inverse, q));
  // The halves of a tiny quotient may be flushed.
  return fuses() ? result : select(a < std::numeric_limits<T>::epsilon(), x, result);
}

}  // namespace amr::detail::math
