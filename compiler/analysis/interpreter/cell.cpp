#include "analysis/interpreter/cell.hpp"

#include <algorithm>
#include <utility>

namespace amrcc {
namespace {

constexpr std::size_t most_choices = 32;

template <class T>
std::pair<const T*, const T*> both(const Cell& a, const Cell& b) {
  if (!std::holds_alternative<T>(a) || !std::holds_alternative<T>(b)) return {};
  return {&std::get<T>(a), &std::get<T>(b)};
}

bool covers(const Accessor::Choice& wide, const Accessor::Choice& narrow) {
  return wide.field == narrow.field &&
         std::ranges::equal(wide.shift, narrow.shift, [](const auto& a, const auto& b) { return a.contains(b); });
}

}  // namespace

void Pointer::normalise() {
  std::ranges::sort(targets);
  // `anywhere` sorts first within an object, and stands for the rest.
  const auto repeats = [](const Address& a, const Address& b) {
    return a.object == b.object && (a.offset == b.offset || a.offset == Address::anywhere);
  };
  targets.erase(std::unique(targets.begin(), targets.end(), repeats), targets.end());
  if (targets.size() <= most_targets) return;
  for (Address& target : targets) target.offset = Address::anywhere;
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
}

void Accessor::add(const Choice& choice) {
  if (std::ranges::any_of(choices, [&](const Choice& known) { return covers(known, choice); })) return;
  std::erase_if(choices, [&](const Choice& known) { return covers(choice, known); });
  const auto same_field = std::ranges::find(choices, choice.field, &Choice::field);
  if (choices.size() < most_choices || same_field == choices.end()) return choices.push_back(choice);
  for (int axis = 0; axis < 3; ++axis) same_field->shift[axis] = hull(same_field->shift[axis], choice.shift[axis]);
}

std::optional<Flow> as_flow(const Cell& cell) {
  if (const auto* flow = std::get_if<Flow>(&cell)) return *flow;
  if (const auto* real = std::get_if<Real>(&cell); real != nullptr && real->lower == 0 && real->upper == 0)
    return Flow::zero();
  return std::holds_alternative<Real>(cell) || std::holds_alternative<Interval>(cell) ? std::optional(Flow{})
                                                                                      : std::nullopt;
}

std::int64_t weight(const Value& value) {
  std::int64_t total = std::ssize(value);
  for (const Cell& cell : value) {
    if (const auto* pointer = std::get_if<Pointer>(&cell)) total += std::ssize(pointer->targets);
    if (const auto* accessor = std::get_if<Accessor>(&cell))
      total += std::ssize(accessor->choices) * std::ssize(accessor->choices);
  }
  return total;
}

Cell join(const Cell& a, const Cell& b) {
  if (a == b) return a;
  if (const auto [x, y] = both<Interval>(a, b); x != nullptr) return hull(*x, *y);
  if (const auto [x, y] = both<Real>(a, b); x != nullptr) return real_cell(hull(*x, *y));
  if (std::holds_alternative<Flow>(a) || std::holds_alternative<Flow>(b)) {
    const auto x = as_flow(a);
    const auto y = as_flow(b);
    return x && y ? Cell(combined(*x, *y)) : Unknown{};
  }
  if (const auto [x, y] = both<Pointer>(a, b); x != nullptr) {
    Pointer joined = *x;
    joined.targets.insert(joined.targets.end(), y->targets.begin(), y->targets.end());
    joined.normalise();
    return joined;
  }
  if (const auto [x, y] = both<Accessor>(a, b); x != nullptr) {
    Accessor joined = *x;
    for (const auto& choice : y->choices) joined.add(choice);
    return joined;
  }
  return Unknown{};
}

Value join(Value a, const Value& b) {
  a.resize(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = i < b.size() ? join(a[i], b[i]) : Unknown{};
  return a;
}

Cell widen(const Cell& before, const Cell& after) {
  Cell joined = join(before, after);
  if (joined == before || std::holds_alternative<Flow>(joined)) return joined;
  if (const auto* accessor = std::get_if<Accessor>(&joined)) {
    constexpr Interval any = Interval::of_bits(32, true);
    Accessor unbounded;
    for (const auto& choice : accessor->choices) unbounded.add({choice.field, {any, any, any}});
    return unbounded;
  }
  // A pointer that keeps finding new objects must give up too.
  Cell blurry = blurred(std::move(joined));
  return std::holds_alternative<Pointer>(blurry) && blurred(before) == blurry ? blurry : Unknown{};
}

Cell forget_changed_real(const Cell& after, const Cell& before) {
  return std::holds_alternative<Real>(after) && after != before ? Unknown{} : after;
}

Cell moved(Cell pointer, std::int64_t cells) {
  auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return std::holds_alternative<Flow>(pointer) ? pointer : Unknown{};
  for (Address& target : known->targets)
    if (target.offset != Address::anywhere) target.offset += cells;
  return pointer;
}

Cell blurred(Cell pointer) {
  auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return Unknown{};
  for (Address& target : known->targets) target.offset = Address::anywhere;
  known->normalise();
  return pointer;
}

}  // namespace amrcc
