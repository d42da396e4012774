#include "analysis/interpreter/interval.hpp"

#include <array>

namespace amrcc {
namespace {

/// For an operation that is monotonic in each operand.
template <class Operation>
Interval over_corners(const Interval& a, const Interval& b, Operation operation) {
  const auto [least, greatest] = std::minmax({operation(a.lower, b.lower), operation(a.lower, b.upper),
                                              operation(a.upper, b.lower), operation(a.upper, b.upper)});
  return {least, greatest};
}

Wide magnitude(const Interval& a) { return std::max(-a.lower, a.upper); }

std::optional<Interval> multiply(const Interval& a, const Interval& b) {
  if (magnitude(b) > 0 && magnitude(a) > (Wide{1} << 125) / magnitude(b)) return std::nullopt;
  return over_corners(a, b, [](Wide x, Wide y) { return x * y; });
}

std::optional<Interval> remainder(const Interval& a, const Interval& b) {
  if (magnitude(b) == 0) return std::nullopt;
  if (a.is_exact() && b.is_exact()) return Interval::exactly(a.lower % b.lower);
  return intersection(hull(a, {0, 0}), {1 - magnitude(b), magnitude(b) - 1});
}

std::optional<Interval> bitwise(Arithmetic operation, const Interval& a, const Interval& b) {
  if (a.is_exact() && b.is_exact()) {
    if (operation == Arithmetic::bit_and) return Interval::exactly(a.lower & b.lower);
    return Interval::exactly(operation == Arithmetic::bit_or ? a.lower | b.lower : a.lower ^ b.lower);
  }
  if (operation == Arithmetic::bit_and && (a.lower >= 0 || b.lower >= 0))
    return Interval{0, std::min(a.lower >= 0 ? a.upper : b.upper, b.lower >= 0 ? b.upper : a.upper)};
  // No bit above those of the operands can differ from the sign.
  Wide power = 1;
  while (power <= a.upper || power <= b.upper || -power > a.lower || -power > b.lower) power *= 2;
  return Interval{a.lower >= 0 && b.lower >= 0 ? 0 : -power, power - 1};
}

struct RelationRow {
  Relation relation;
  Relation opposite;
  Relation mirrored;
};

RelationRow row_of(Relation relation) {
  using enum Relation;
  constexpr std::array<RelationRow, 6> rows{{{less, greater_equal, greater},
                                             {less_equal, greater, greater_equal},
                                             {greater, less_equal, less},
                                             {greater_equal, less, less_equal},
                                             {equal, not_equal, equal},
                                             {not_equal, equal, not_equal}}};
  return *std::ranges::find(rows, relation, &RelationRow::relation);
}

}  // namespace

std::optional<Interval> apply(Arithmetic operation, const Interval& a, const Interval& b) {
  switch (operation) {
    case Arithmetic::add:
      return Interval{a.lower + b.lower, a.upper + b.upper};
    case Arithmetic::subtract:
      return Interval{a.lower - b.upper, a.upper - b.lower};
    case Arithmetic::multiply:
      return multiply(a, b);
    case Arithmetic::divide:
      if (b.contains(0)) return Interval{-magnitude(a), magnitude(a)};
      return over_corners(a, b, [](Wide x, Wide y) { return x / y; });
    case Arithmetic::remainder:
      return remainder(a, b);
    case Arithmetic::shift_left:
      if (!Interval{0, 63}.contains(b)) return std::nullopt;
      return multiply(a, {Wide{1} << b.lower, Wide{1} << b.upper});
    case Arithmetic::shift_right:
      if (!Interval{0, 63}.contains(b)) return hull(a, {0, 0});
      return over_corners(a, b, [](Wide x, Wide y) { return x >> y; });
    default:
      return bitwise(operation, a, b);
  }
}

Interval wrap(const Interval& value, const Interval& type) {
  if (type.contains(value)) return value;
  const Wide lower = ((value.lower - type.lower) & (type.upper - type.lower)) + type.lower;
  const Interval moved{lower, lower + (value.upper - value.lower)};
  return type.contains(moved) ? moved : type;
}

Interval wrap_lazily(const Interval& value, const Interval& type) {
  const Interval wrapped = wrap(value, type);
  return wrapped == type && Interval::of_bits(7, true).contains(value) ? value : wrapped;
}

Relation opposite(Relation relation) { return row_of(relation).opposite; }

Relation mirrored(Relation relation) { return row_of(relation).mirrored; }

Interval satisfying(const Interval& a, Relation relation, const Interval& b) {
  switch (relation) {
    case Relation::less:
      return intersection(a, {a.lower, b.upper - 1});
    case Relation::less_equal:
      return intersection(a, {a.lower, b.upper});
    case Relation::greater:
      return intersection(a, {b.lower + 1, a.upper});
    case Relation::greater_equal:
      return intersection(a, {b.lower, a.upper});
    case Relation::equal:
      return intersection(a, b);
    default:
      if (!b.is_exact()) return a;
      return {a.lower + (a.lower == b.lower ? 1 : 0), a.upper - (a.upper == b.lower ? 1 : 0)};
  }
}

}  // namespace amrcc
