// How a checkpoint sees a value of the user's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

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

struct StoredValue {
  NumberType type{};
  std::optional<std::size_t> count{};  ///< of numbers, unless it may change
  /// It may be collective.
  std::function<std::vector<std::byte>()> get{};
  /// Throws if `set` could not take these bytes. It may be empty.
  std::function<void(std::span<const std::byte>)> check{};
  /// Empty for a constant.
  std::function<void(std::span<const std::byte>)> set{};
};

}  // namespace amr::detail
