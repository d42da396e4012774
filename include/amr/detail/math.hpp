// Stand-ins for functions of <cmath>, which generated CPU code calls. They are inline arithmetic, so a loop over them
// vectorises, and a point gets the same bits in a vector as alone. They assume rounding to nearest, and they neither
// set errno nor raise the right exception flags.
//
// Each takes what its namesake takes, and returns the same type. Only floats and doubles are computed here.
//
// The few branches let a lone point skip what is rare, while a vector takes both ways. For GCC 12 to vectorise them:
// - a branch tests a single comparison, since a compound one fails if it is the same for all points;
// - its result passes through `rejoin`;
// - no local struct is const, since that keeps it in memory.
#pragma once

#include <cmath>
#include <utility>

#include <amr/detail/math/bits.hpp>
#include <amr/detail/math/exponential.hpp>
#include <amr/detail/math/extrema.hpp>
#include <amr/detail/math/hypotenuse.hpp>
#include <amr/detail/math/logarithm.hpp>
#include <amr/detail/math/power.hpp>
#include <amr/detail/math/sine.hpp>

namespace amr::detail::math {

template <class X, class T = decltype(std::exp(std::declval<X>()))>
[[gnu::always_inline]] constexpr T exp(X x) {
  if constexpr (Real<T>)
    return exp_of<T>(x);
  else
    return std::exp(x);
}

template <class X, class T = decltype(std::exp2(std::declval<X>()))>
[[gnu::always_inline]] constexpr T exp2(X x) {
  if constexpr (Real<T>)
    return exp2_of<T>(x);
  else
    return std::exp2(x);
}

template <class X, class T = decltype(std::expm1(std::declval<X>()))>
[[gnu::always_inline]] constexpr T expm1(X x) {
  if constexpr (Real<T>)
    return expm1_of<T>(x);
  else
    return std::expm1(x);
}

template <class X, class T = decltype(std::log(std::declval<X>()))>
[[gnu::always_inline]] constexpr T log(X x) {
  if constexpr (Real<T>)
    return log_of<T>(x);
  else
    return std::log(x);
}

template <class X, class T = decltype(std::log2(std::declval<X>()))>
[[gnu::always_inline]] constexpr T log2(X x) {
  if constexpr (Real<T>)
    return log_of<T>(x, log2_e<T>);
  else
    return std::log2(x);
}

template <class X, class T = decltype(std::log10(std::declval<X>()))>
[[gnu::always_inline]] constexpr T log10(X x) {
  if constexpr (Real<T>)
    return log_of<T>(x, log10_e<T>);
  else
    return std::log10(x);
}

template <class X, class T = decltype(std::log1p(std::declval<X>()))>
[[gnu::always_inline]] constexpr T log1p(X x) {
  if constexpr (Real<T>)
    return log1p_of<T>(x);
  else
    return std::log1p(x);
}

template <class X, class Y, class T = decltype(std::pow(std::declval<X>(), std::declval<Y>()))>
[[gnu::always_inline]] constexpr T pow(X x, Y y) {
  if constexpr (Real<T>)
    return pow_of<T>(x, y);
  else
    return std::pow(x, y);
}

template <class X, class T = decltype(std::sin(std::declval<X>()))>
[[gnu::always_inline]] constexpr T sin(X x) {
  if constexpr (Real<T>)
    return sin_of<T>(x);
  else
    return std::sin(x);
}

template <class X, class T = decltype(std::cos(std::declval<X>()))>
[[gnu::always_inline]] constexpr T cos(X x) {
  if constexpr (Real<T>)
    return cos_of<T>(x);
  else
    return std::cos(x);
}

template <class X, class T = decltype(std::tanh(std::declval<X>()))>
[[gnu::always_inline]] constexpr T tanh(X x) {
  if constexpr (Real<T>)
    return tanh_of<T>(x);
  else
    return std::tanh(x);
}

template <class X, class Y, class T = decltype(std::hypot(std::declval<X>(), std::declval<Y>()))>
[[gnu::always_inline]] constexpr T hypot(X x, Y y) {
  if constexpr (Real<T>)
    return hypot_of<T>(x, y);
  else
    return std::hypot(x, y);
}

template <class X, class Y, class Z,
          class T = decltype(std::hypot(std::declval<X>(), std::declval<Y>(), std::declval<Z>()))>
[[gnu::always_inline]] constexpr T hypot(X x, Y y, Z z) {
  if constexpr (Real<T>)
    return hypot_of<T>(x, y, z);
  else
    return std::hypot(x, y, z);
}

template <class X, class Y, class T = decltype(std::fmin(std::declval<X>(), std::declval<Y>()))>
[[gnu::always_inline]] constexpr T fmin(X x, Y y) {
  if constexpr (Real<T>)
    return fmin_of<T>(x, y);
  else
    return std::fmin(x, y);
}

template <class X, class Y, class T = decltype(std::fmax(std::declval<X>(), std::declval<Y>()))>
[[gnu::always_inline]] constexpr T fmax(X x, Y y) {
  if constexpr (Real<T>)
    return fmax_of<T>(x, y);
  else
    return std::fmax(x, y);
}

}  // namespace amr::detail::math
