// The type of a number as a run-time value.
#pragma once

#include <cstdint>
#include <type_traits>

namespace amr::detail {

struct NumberType {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };

  Kind kind;
  int bytes;

  friend constexpr bool operator==(const NumberType&, const NumberType&) = default;
};

template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double);

/// The sign of a plain char differs between machines, so text counts as unsigned.
template <Number T>
inline constexpr NumberType number_type_of{std::is_floating_point_v<T> ? NumberType::Kind::real
                                           : std::is_signed_v<T> && !std::is_same_v<T, char>
                                               ? NumberType::Kind::signed_integer
                                               : NumberType::Kind::unsigned_integer,
                                           sizeof(T)};

}  // namespace amr::detail
