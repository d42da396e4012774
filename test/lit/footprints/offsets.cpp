// RUN: %generate && FileCheck "%s" --match-full-lines < "%t/offsets.amr.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include <amr/kernel.hpp>

using In = amr::In<double, 3>;

// CHECK: // star
// CHECK-NEXT: //   u: reads x -4..4, y -4..4, z -4..4
[[amr::sum]] double star(In u) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis)
    for (int k = -4; k <= 4; ++k) sum += u.along(axis, k);
  return sum;
}

// CHECK: // skipping
// CHECK-NEXT: //   u: reads x -2..3, y 0..2
[[amr::sum]] double skipping(In u) {
  double sum = 0;
  for (int k = -3;; ++k) {
    if (k == -3) continue;
    if (k > 3) break;
    sum += u(k, 0, 0);
  }
  int k = 0;
  do sum += u(0, k, 0);
  while (++k < 3);
  return sum;
}

// CHECK: // upwind
// CHECK-NEXT: //   u: reads x -2..2
[[amr::sum]] double upwind(In u, double v) {
  const int s = v > 0 ? -1 : 1;
  return u(s, 0, 0) + u(s + s, 0, 0);
}

// CHECK: // any_axis
// CHECK-NEXT: //   u: reads x 0..1, y 0..1, z 0..1
[[amr::sum]] double any_axis(In u, int axis) { return u.along(axis, 1); }

struct Step {
  int dx, dy;
  double weight;
};
constexpr Step steps[] = {{1, 0, 0.5}, {-2, 0, 0.25}, {0, 3, 0.25}};

// CHECK: // table
// CHECK-NEXT: //   u: reads x -2..1, y 0..3
[[amr::sum]] double table(In u) {
  double sum = 0;
  for (const auto& [dx, dy, weight] : steps) sum += weight * u(dx, dy, 0);
  return sum;
}

// CHECK: // any_row
// CHECK-NEXT: //   u: reads x -2..1
[[amr::sum]] double any_row(In u, int row) { return u(steps[row].dx, 0, 0); }

// CHECK: // guarded
// CHECK-NEXT: //   u: reads x -1..2, y -2..3, z 0..3
[[amr::sum]] double guarded(In u, int k) {
  double sum = u(0, std::clamp(k, -2, 3), 0) + u(0, 0, k & 3);
  if (k >= -1 && k < 3) sum += u(k, 0, 0);
  return sum;
}

// CHECK: // cases
// CHECK-NEXT: //   u: reads x -1..3
[[amr::sum]] double cases(In u, int kind) {
  int k = 0;
  switch (kind) {
    case 0: k = 2; [[fallthrough]];
    case 1: ++k; break;
    default: k = -1;
  }
  return u(k, 0, 0);
}

void lengthen(int& k) { k *= 2; }

// CHECK: // changed_indirectly
// CHECK-NEXT: //   u: reads x 0..4, y -1..0, z 0..1
[[amr::sum]] double changed_indirectly(In u) {
  int k = 1;
  lengthen(k);
  int* p = &k;
  *p += 2;
  return u(k, 0, 0) + u(0, static_cast<int>(0U - 1U), 0) + u(0, 0, static_cast<unsigned char>(257));
}

// CHECK: // stated
// CHECK-NEXT: //   u: reads x -2..2
[[amr::sum, amr::reach(2)]] double stated(In u, int k) { return u(k, 0, 0); }

// What the analysis cannot follow, it must not take to be unchanged.
// CHECK: // overwritten
// CHECK-NEXT: //   u: reads x -3..3, y -3..3, z -3..3
[[amr::sum, amr::reach(3)]] double overwritten(In u, int given, int turns) {
  int copied = 0, punned = 0, counted = 0;
  std::memcpy(&copied, &given, sizeof given);
  *reinterpret_cast<char*>(&punned) = 1;
  for (int n = 0; n < turns; ++n) counted += n % 2 == 0 ? 1 : -2;
  return u(copied, 0, 0) + u(0, punned, 0) + u(0, 0, counted);
}

// CHECK: // long_loop
// CHECK-NEXT: //   u: reads x -1..1
[[amr::sum]] double long_loop(In u) {
  double sum = 0;
  for (long n = 0; n < 1000000000; ++n) sum += u(n < 500000 ? -1 : 1, 0, 0);
  return sum;
}

// The C++ compiler may evaluate arguments and operands in either order.
// CHECK: // any_order
// CHECK-NEXT: //   u: reads x -2..2, y -2..2, z -2..2, with diagonals
[[amr::sum, amr::reach(2)]] double any_order(In u) {
  int k = 0, m = 0;
  const auto next = [](int& n) { return n++; };
  return u(next(k), next(k), 0) + (next(m) * u(0, 0, m));
}

// CHECK: // one_order
// CHECK-NEXT: //   u: reads x 0..1
[[amr::sum]] double one_order(In u) {
  int k = 0;
  const double first = u(k++, 0, 0);
  return first + u(k++, 0, 0);
}

// CHECK: // signs
// CHECK-NEXT: //   u: reads x -1..1, y -2..2, z 0..1
[[amr::sum]] double signs(In u, double v) {
  const float sign = v > 0 ? 1.0F : -1.0F;
  return u(static_cast<int>(std::copysign(1.0, v)), 0, 0) + u(0, static_cast<int>(-2 * sign), 0) +
         u(0, 0, static_cast<int>(0.5 - std::copysign(0.5, v)));
}

// A real that may be a NaN has no bounds, and nor has one that a loop adds to.
// CHECK: // loose_reals
// CHECK-NEXT: //   u: reads x -3..3, y -3..3
[[amr::sum, amr::reach(3)]] double loose_reals(In u, double v) {
  double distance = 0;
  while (distance < v) distance += 0.25;
  return u(static_cast<int>(std::clamp(v, -1.0, 1.0)), 0, 0) + u(0, static_cast<int>(distance), 0);
}

// CHECK: // below_zero
// CHECK-NEXT: //   u: reads x -1..1, y -1..0
[[amr::sum]] double below_zero(In u, std::size_t i, unsigned k) { return u(i % 3 - 1, 0, 0) + u(0, 0U - (k & 1U), 0); }

// CHECK: // other_guards
// CHECK-NEXT: //   u: reads x -2..2, y 0..3, z -1..1
[[amr::sum]] double other_guards(In u, int k, Step step) {
  if (std::abs(k) > 2 || step.dy < 0 || step.dy > 3) return 0;
  switch (step.dx) {
    case -1:
    case 1: return u(0, 0, step.dx);
    default: return u(k, 0, 0) + u(0, step.dy, 0);
  }
}

// CHECK: // open_loops
// CHECK-NEXT: //   u: reads x -2..2, y 0..1, z 0..1
[[amr::sum, amr::reach(2)]] double open_loops(In u, int radius, int axes) {
  double sum = 0;
  for (int k = 0; k <= radius; ++k) sum += u(k, 0, 0);
  for (int axis = 0; axis < axes; ++axis) sum += u.along(axis, 1);
  return sum;
}

constexpr int factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; }

// CHECK: // worked_out
// CHECK-NEXT: //   u: reads x 0..2, y -1..0
[[amr::sum]] double worked_out(In u) {
  constexpr int far = factorial(2);
  const std::array given{3, -1};
  std::array<int, 2> copy{};
  std::copy(given.begin(), given.end(), copy.begin());
  return u(far, 0, 0) + u(0, copy[1], 0);
}

// std::min gives a reference to one of its arguments.
// CHECK: // least_then_changed
// CHECK-NEXT: //   u: reads x -3..3
[[amr::sum, amr::reach(3)]] double least_then_changed(In u) {
  int a = 0, b = 1;
  const int& least = std::min(a, b);
  a = 3;
  return u(least, 0, 0);
}

struct Term {
  double value;
  Term operator+(Term other) const { return {value + other.value}; }
};

// CHECK: // any_order_of_a_method
// CHECK-NEXT: //   u: reads x -2..2
[[amr::sum, amr::reach(2)]] double any_order_of_a_method(In u) {
  int k = 0;
  const auto next = [&] { return Term{1.0 * ++k}; };
  return (Term{u(k, 0, 0)} + next()).value;
}

// CHECK: // loose_row
// CHECK-NEXT: //   u: reads x -2..1
[[amr::sum]] double loose_row(In u, int k) { return u((&steps[k & 3])->dx, 0, 0); }
