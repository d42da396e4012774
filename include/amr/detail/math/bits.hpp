// Floats and doubles as bits. Nothing here converts to or from an integer value, which AVX2 cannot do with 64 bits.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace amr::detail::math {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <Real T>
using Bits = std::conditional_t<std::same_as<T, float>, std::uint32_t, std::uint64_t>;

template <Real T>
inline constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
template <Real T>
inline constexpr Bits<T> exponent_bias = std::numeric_limits<T>::max_exponent - 1;
template <Real T>
inline constexpr Bits<T> fraction_mask = ~(~Bits<T>{0} << fraction_bits<T>);
template <Real T>
inline constexpr int sign_position = (8 * sizeof(T)) - 1;
template <Real T>
inline constexpr Bits<T> sign_mask = Bits<T>{1} << sign_position<T>;

template <Real T>
inline constexpr T smallest_normal = std::numeric_limits<T>::min();
template <Real T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <Real T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// From here to twice this, the representable numbers are the integers.
template <Real T>
inline constexpr T integers_only = Bits<T>{1} << fraction_bits<T>;
/// Adding this to a number below a third of it rounds that to an integer, which the low bits of the sum then hold.
template <Real T>
inline constexpr T rounder = T{1.5} * integers_only<T>;

template <Real T>
[[gnu::always_inline]] constexpr Bits<T> to_bits(T x) {
  return std::bit_cast<Bits<T>>(x);
}

template <Real T>
[[gnu::always_inline]] constexpr T from_bits(Bits<T> bits) {
  return std::bit_cast<T>(bits);
}

template <Real T>
[[gnu::always_inline]] constexpr T magnitude(T x) {
  if constexpr (std::same_as<T, float>)
    return __builtin_fabsf(x);
  else
    return __builtin_fabs(x);
}

template <Real T>
[[gnu::always_inline]] constexpr T with_sign_of(T sign, T x) {
  if constexpr (std::same_as<T, float>)
    return __builtin_copysignf(x, sign);
  else
    return __builtin_copysign(x, sign);
}

/// GCC turns a chain of `?:` into branches, and does not vectorise a loop in which more than four of those meet. So it
/// gets masks, except those of 64 bits before SSE4.2, which it cannot vectorise at all.
template <class T>
inline constexpr bool selects_by_mask =
#if defined(__clang__)
    false;
#elif defined(__x86_64__) && !defined(__SSE4_2__)
    sizeof(T) == sizeof(float);
#else
    true;
#endif

template <class T>
[[gnu::always_inline]] constexpr T select(bool condition, T yes, T no) {
  if constexpr (!selects_by_mask<T>)
    return condition ? yes : no;
  else if constexpr (Real<T>)
    return from_bits<T>(select(condition, to_bits(yes), to_bits(no)));
  else
    return no ^ ((yes ^ no) & -static_cast<T>(condition));
}

/// Returns x. Where the two ways of an `if` meet, it keeps GCC from counting them with those of the caller's branches.
template <Real T>
[[gnu::always_inline]] constexpr T rejoin(T x) {
#if __has_builtin(__builtin_assoc_barrier)
  return __builtin_assoc_barrier(x);
#else
  return x;
#endif
}

/// False for zeros, subnormals, infinities, NaNs and all that is negative.
template <Real T>
[[gnu::always_inline]] constexpr bool is_positive_normal(T x) {
  constexpr Bits<T> lowest = to_bits(smallest_normal<T>);
  return to_bits(x) - lowest < to_bits(infinity<T>) - lowest;
}

}  // namespace amr::detail::math
