// What the analysis knows of one scalar.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "analysis/interpreter/flow.hpp"
#include "analysis/interpreter/interval.hpp"
#include "analysis/interpreter/real.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// Any value of its type.
using Unknown = std::monostate;

/// An object is a row of cells, one for each scalar in it.
struct Address {
  static constexpr std::int64_t anywhere = INT64_MIN;
  static constexpr int null_object = -1;

  int object;
  std::int64_t offset;  ///< in cells, or `anywhere` within the object

  /// Whether `count` cells from here lie in an object of `size`.
  [[nodiscard]] constexpr bool lies_within(std::int64_t count, std::size_t size) const {
    return offset >= 0 && offset + count <= static_cast<std::int64_t>(size);
  }
  friend constexpr auto operator<=>(const Address&, const Address&) = default;
};

/// A pointer, a reference, or an Out or InOut: one of a sorted set of addresses.
struct Pointer {
  /// Beyond this many, only the objects are told apart.
  static constexpr std::size_t most_targets = 256;

  std::vector<Address> targets;

  void normalise();
  friend bool operator==(const Pointer&, const Pointer&) = default;
};

using Offsets = std::array<Interval, 3>;

/// An In, or a Point that is tracked: one of a set of fields, each shifted within a box.
struct Accessor {
  struct Choice {
    int field;
    Offsets shift;
    friend bool operator==(const Choice&, const Choice&) = default;
  };
  std::vector<Choice> choices;

  void add(const Choice& choice);
  friend bool operator==(const Accessor&, const Accessor&) = default;
};

/// Any value, but the one that the host passed in this cell of this argument.
struct Given {
  int parameter;
  std::int64_t cell;
  friend bool operator==(const Given&, const Given&) = default;
};

/// An Interval holds an integer only modulo the size of its type.
using Cell = std::variant<Unknown, Interval, Real, Pointer, Accessor, Given, Flow, const clang::FunctionDecl*>;

/// The cells of an object. That of a glvalue is one cell, which points to it.
using Value = std::vector<Cell>;

inline Cell pointer_to(int object, std::int64_t offset = 0) { return Pointer{{{object, offset}}}; }

inline Interval unwrapped(const Cell& cell, const Interval& otherwise) {
  return std::holds_alternative<Interval>(cell) ? std::get<Interval>(cell) : otherwise;
}
inline Real as_real(const Cell& cell) {
  return std::holds_alternative<Real>(cell) ? std::get<Real>(cell) : Real::unbounded(false);
}
/// A real that is no Flow depends on no argument. Of an Unknown, nothing can be said.
std::optional<Flow> as_flow(const Cell& cell);
/// Unknown if it tells nothing, so that equal knowledge compares equal.
inline Cell real_cell(const Real& real) { return real.is_bounded() || real.is_constant ? Cell(real) : Unknown{}; }

/// About how many plain cells could be copied in the time that it takes to join these.
std::int64_t weight(const Value& value);

/// Covers both.
Cell join(const Cell& a, const Cell& b);
Value join(Value a, const Value& b);
/// Covers both, and can grow only a few more times, so that the analysis of a loop ends.
Cell widen(const Cell& before, const Cell& after);
/// `after`, unless it is a real that has changed. No loop is worth more turns for the sake of a real.
Cell forget_changed_real(const Cell& after, const Cell& before);

/// The same pointer, `cells` further on.
Cell moved(Cell pointer, std::int64_t cells);
/// A pointer to anywhere in the same objects.
Cell blurred(Cell pointer);

}  // namespace amrcc
