// Logarithms, from ln(2^k m) = k ln 2 + 2 atanh s, where s = (m - 1) / (m + 1).
#pragma once

#include <numbers>

#include <amr/detail/math/arithmetic.hpp>
#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

/// The value 2^k m, with m between sqrt(1/2) and sqrt(2), so that s^2 <= 0.02945.
template <Real T>
struct Factors {
  T k;
  T m;
};

/// Requires that x is positive and normal. Any other x gives finite factors.
template <Real T>
[[gnu::always_inline]] constexpr Factors<T> factorise(T x) {
  constexpr Bits<T> lowest = to_bits(std::numbers::sqrt2_v<T> / 2);
  const Bits<T> shifted = to_bits(x) + (to_bits(T{1}) - lowest);
  return {from_bits<T>((shifted >> fraction_bits<T>) | to_bits(rounder<T>)) - (rounder<T> + exponent_bias<T>),
          from_bits<T>(lowest + (shifted & fraction_mask<T>))};
}

/// 2 s = (m - 1) / ((m + 1) / 2).
template <Real T>
[[gnu::always_inline]] constexpr Wide<T> twice_s(T m) {
  const T f = m - 1;
  const T inverse = 2 / (m + 1);
  const T t = f * inverse;
  // The remainder is f - t (1 + f / 2), which avoids the rounded m + 1.
  return {t, residual(f - t, t, f / 2) * inverse};
}

/// ln x. The low part is up to a hundredth of the high one.
template <Real T>
[[gnu::always_inline]] constexpr Wide<T> wide_log(T x) {
  Factors<T> factors = factorise(x);
  Wide<T> t = twice_s(factors.m);
  const T s = t.hi / 2;
  const T z = s * s;
  // (2 atanh s - 2 s) / s^3 for z <= 0.02945, minimax for the relative error of atanh: 2^-30 and 2^-59.
  T series = 0;
  if constexpr (std::same_as<T, float>)
    series = polynomial(z, 0x1.55557ap-1F, 0x1.995ed2p-2F, 0x1.31e136p-2F);
  else
    series = polynomial(z, 0x1.5555555555593p-1, 0x1.999999997f9f7p-2, 0x1.249249422a641p-2, 0x1.c71c51d7a9652p-3,
                        0x1.746649b9d9d22p-3, 0x1.39a09442b2dfcp-3, 0x1.2f118eb16d636p-3);
  Wide<T> sum = exact_sum(factors.k * short_ln2<T>.hi, t.hi);
  return {sum.hi, multiply_add(s * z, series, multiply_add(factors.k, short_ln2<T>.lo, t.lo) + sum.lo)};
}

/// A logarithm of x in any base, given what it is if x is positive and normal. Subnormals count as zero.
template <Real T>
[[gnu::always_inline]] constexpr T with_log_limits(T x, T usual) {
  T result = usual;
  if (!is_positive_normal(x)) [[unlikely]]
    result = select(magnitude(x) < smallest_normal<T>, -infinity<T>, select(x < 0, not_a_number<T>, x));
  return rejoin(result);
}

template <Real T>
[[gnu::always_inline]] constexpr T log_of(T x) {
  Wide<T> ln = wide_log(x);
  return with_log_limits(x, ln.hi + ln.lo);
}

/// The logarithm in the base in which that of e is `of_e`.
template <Real T>
[[gnu::always_inline]] constexpr T log_of(T x, Wide<T> of_e) {
  Wide<T> scaled = wide_product(wide_log(x), of_e);
  return with_log_limits(x, scaled.hi + scaled.lo);
}

template <Real T>
[[gnu::always_inline]] constexpr T log1p_of(T x) {
  // The 1 is lost only where it is too small to matter.
  Wide<T> sum = exact_sum(T{1}, x);
  Wide<T> ln = wide_log(sum.hi);
  return with_log_limits(sum.hi, with_sign_of(x, ln.hi + (ln.lo + (sum.lo / sum.hi))));
}

}  // namespace amr::detail::math
