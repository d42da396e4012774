// Sines and cosines. Both work on the magnitude, so their symmetries hold to the bit.
#pragma once

#include <amr/detail/math/angle.hpp>
#include <amr/detail/math/arithmetic.hpp>
#include <amr/detail/math/bits.hpp>

namespace amr::detail::math {

/// -x if the lowest bit of `count` is set.
template <Real T>
[[gnu::always_inline]] constexpr T negate_if_odd(Bits<T> count, T x) {
  return from_bits<T>(to_bits(x) ^ (count << sign_position<T>));
}

/// sin(x + Quarters pi / 2). Requires that x is not negative.
template <int Quarters, std::same_as<double> T>
[[gnu::always_inline]] constexpr T shifted_sine(T x) {
  Angle<T> angle = reduce(x);
  const T r = angle.rest.hi;
  const T z = r * r;
  // (sin r - r) / r^3 and (cos r - 1 + z / 2) / z^2 for z <= 0.617, minimax for the relative errors of sin and cos,
  // which are 2^-57 and 2^-63.
  const T odd = polynomial(z, -0x1.5555555555548p-3, 0x1.111111110f73p-7, -0x1.a01a019be9223p-13, 0x1.71de35552c8d3p-19,
                           -0x1.ae5e4b853e25ap-26, 0x1.5d8b5610c06e1p-33);
  const T even = polynomial(z, 0x1.555555555554bp-5, -0x1.6c16c16c15013p-10, 0x1.a01a019c8ed04p-16,
                            -0x1.27e4f7f140cf1p-22, 0x1.1ee9db8df342ep-29, -0x1.8fa65e6ae3ad1p-37);
  Wide<T> parabola = exact_sum(T{1}, z / -2);
  const T sine = r + multiply_add(r * z, odd, angle.rest.lo * parabola.hi);
  const T cosine = parabola.hi + multiply_add(z * z, even, multiply_add(-r, angle.rest.lo, parabola.lo));
  const Bits<T> quarters = angle.quarters + Quarters;
  return negate_if_odd(quarters >> 1, select((quarters & 1) != 0, cosine, sine));
}

/// Digits of 2 / pi. The first two parts have 29, so their products with a float are exact doubles.
struct FloatDigits {
  double first;
  double second;
  double third;

  [[gnu::always_inline]] constexpr void replace_if(bool condition, FloatDigits other) {
    first = select(condition, other.first, first);
    second = select(condition, other.second, second);
    third = select(condition, other.third, third);
  }
};

/// Plain doubles have bits enough for a float, and one polynomial then serves a half turn.
template <int Quarters, std::same_as<float> T>
[[gnu::always_inline]] constexpr T shifted_sine(T angle) {
  const double x = angle;
  FloatDigits digits{0x1.45f306dp-1, 0x1.9391054p-30, 0x1.4fe13abe8fa9ap-59};
  // As in `reduce`, GCC gets no branch.
  if (selects_by_mask<double> || x >= 0x1p51) {
    // Each row skips 26 more digits, which would only add whole turns.
    digits.replace_if(x >= 0x1p51, {0x1.727220ap-27, 0x1.29fc275p-56, 0x1.f47d4d377036ep-86});
    digits.replace_if(x >= 0x1p77, {0x1.4a7f09cp-54, 0x1.5f47d4dp-82, 0x1.bb81b6c52b328p-113});
    digits.replace_if(x >= 0x1p103, {0x1.abe8fa9p-79, 0x1.4ddc0dbp-108, 0x1.8a5664f10e41p-138});
  }
  // These count quarter turns. Twice the rounder rounds to half turns, and four times to whole ones.
  const double product = x * digits.first;
  const double first = product - ((product + (4 * rounder<double>)) - (4 * rounder<double>));
  const double second = x * digits.second;
  const double third = x * digits.third;
  const double half_turns = (first + second + (third + Quarters)) + (2 * rounder<double>);
  const double nearest = half_turns - (2 * rounder<double>);
  const double f = first - (nearest - Quarters) + second + third;
  // sin(f pi / 2) / f for f^2 <= 1.001, minimax for the relative error, which is 2^-27.
  const double series = polynomial(f * f, 0x1.921fb52039408p0, -0x1.4abbc1593166dp-1, 0x1.4668ace44eafbp-4,
                                   -0x1.324c859d8d761p-8, 0x1.3dab2d668315ep-13);
  return static_cast<T>(negate_if_odd(to_bits(half_turns), f * series));
}

template <Real T>
[[gnu::always_inline]] constexpr T sin_of(T x) {
  return from_bits<T>(to_bits(shifted_sine<0>(magnitude(x))) ^ (to_bits(x) & sign_mask<T>));
}

template <Real T>
[[gnu::always_inline]] constexpr T cos_of(T x) {
  return shifted_sine<1>(magnitude(x));
}

}  // namespace amr::detail::math
