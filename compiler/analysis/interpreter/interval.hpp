// Arithmetic on ranges of integers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace amrcc {

__extension__ using Wide = __int128;

/// Both ends are included, and fit in 64 bits with or without a sign.
struct Interval {
  Wide lower = 0;
  Wide upper = 0;

  static constexpr Interval exactly(Wide value) { return {value, value}; }
  static constexpr Interval of_bits(unsigned bits, bool is_signed) {
    const Wide least = is_signed ? -(Wide{1} << (bits - 1)) : 0;
    return {least, least + (Wide{1} << bits) - 1};
  }

  [[nodiscard]] constexpr bool is_exact() const { return lower == upper; }
  [[nodiscard]] constexpr bool is_empty() const { return lower > upper; }
  [[nodiscard]] constexpr bool contains(Wide value) const { return lower <= value && value <= upper; }
  [[nodiscard]] constexpr bool contains(const Interval& other) const {
    return lower <= other.lower && other.upper <= upper;
  }

  friend constexpr bool operator==(const Interval&, const Interval&) = default;
};

constexpr Interval hull(const Interval& a, const Interval& b) {
  return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)};
}
constexpr Interval intersection(const Interval& a, const Interval& b) {
  return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
}

enum class Arithmetic : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
};

/// Bounds the exact result, before it wraps. Gives nothing if it cannot.
std::optional<Interval> apply(Arithmetic operation, const Interval& a, const Interval& b);

/// Converts to the type whose values are `type`, modulo their number.
Interval wrap(const Interval& value, const Interval& type);

/// The same modulo the number of values. A few on both sides of 0 stay as they are, where `wrap` would give the whole
/// of an unsigned type, so that `int(i - 1)` is bounded for an unsigned `i`.
Interval wrap_lazily(const Interval& value, const Interval& type);

enum class Relation : std::uint8_t { less, less_equal, greater, greater_equal, equal, not_equal };

Relation opposite(Relation relation);
Relation mirrored(Relation relation);
/// The values of `a` that can stand in `relation` to some value of `b`. It may be empty.
Interval satisfying(const Interval& a, Relation relation, const Interval& b);

}  // namespace amrcc
