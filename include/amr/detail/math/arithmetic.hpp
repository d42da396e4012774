// Polynomials, and sums and products that keep their rounding errors. All assume rounding to nearest.
#pragma once

#include <cmath>

#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

/// Elsewhere `std::fma` is a slow call. Clang cannot evaluate it in a constant expression.
[[gnu::always_inline]] constexpr bool fuses() {
#if defined(__FMA__) || defined(__aarch64__)
  return !std::is_constant_evaluated();
#else
  return false;
#endif
}

/// a b + c, rounded once or twice.
template <Real T>
[[gnu::always_inline]] constexpr T multiply_add(T a, T b, T c) {
  return fuses() ? std::fma(a, b, c) : (a * b) + c;
}

/// c0 + c1 x + ..., two terms at a time, which halves the chain of dependent operations.
template <Real T>
[[gnu::always_inline]] constexpr T polynomial(T x, auto c0, auto c1, auto... higher) {
  const T first = multiply_add<T>(c1, x, c0);
  if constexpr (sizeof...(higher) == 0)
    return first;
  else if constexpr (sizeof...(higher) == 1)
    return multiply_add<T>(higher..., x * x, first);
  else
    return multiply_add(polynomial(x, higher...), x * x, first);
}

/// The value hi + lo, which is more precise than a `T`.
template <Real T>
struct Wide {
  T hi;
  T lo;
};

/// A constant from its two doubles.
template <Real T>
consteval Wide<T> wide(double hi, double lo) {
  const T rounded = static_cast<T>(hi);
  return {rounded, static_cast<T>((hi - rounded) + lo)};
}

/// Requires that |a| >= |b|, or that `a` is a multiple of the last place of `b`.
template <Real T>
[[gnu::always_inline]] constexpr Wide<T> exact_sum(T a, T b) {
  const T sum = a + b;
  return {sum, (a - sum) + b};
}

/// Two parts so short that the product of any two such parts is exact.
template <Real T>
[[gnu::always_inline]] constexpr Wide<T> halves(T x) {
  constexpr Bits<T> unit = Bits<T>{1} << ((fraction_bits<T> + 2) / 2);
  const T hi = from_bits<T>((to_bits(x) + (unit / 2)) & -unit);
  return {hi, x - hi};
}

/// Exact unless a part overflows or underflows.
template <Real T>
[[gnu::always_inline]] constexpr Wide<T> exact_product(T a, T b) {
  const T product = a * b;
  if (fuses()) return {product, std::fma(a, b, -product)};
  Wide<T> p = halves(a);
  Wide<T> q = halves(b);
  return {product, (p.hi * q.hi) - product + (p.hi * q.lo) + (p.lo * q.hi) + (p.lo * q.lo)};
}

/// c - a b, rounded once. Requires that a b is within a factor of two of c.
template <Real T>
[[gnu::always_inline]] constexpr T residual(T c, T a, T b) {
  if (fuses()) return std::fma(-a, b, c);
  Wide<T> product = exact_product(a, b);
  return (c - product.hi) - product.lo;
}

/// Leaves out the product of the two low parts.
template <Real T>
[[gnu::always_inline]] constexpr Wide<T> wide_product(Wide<T> a, Wide<T> b) {
  Wide<T> product = exact_product(a.hi, b.hi);
  return {product.hi, multiply_add(a.lo, b.hi, multiply_add(a.hi, b.lo, product.lo))};
}

/// ln 2, with a high part so short that its product with any exponent is exact.
template <Real T>
inline constexpr Wide<T> short_ln2{0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
template <>
inline constexpr Wide<float> short_ln2<float>{0x1.62e4p-1F, 0x1.7f7d1cp-20F};

template <Real T>
inline constexpr Wide<T> ln2 = wide<T>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
template <Real T>
inline constexpr Wide<T> log2_e = wide<T>(0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56);
template <Real T>
inline constexpr Wide<T> log10_e = wide<T>(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);

}  // namespace amr::detail::math
