// RUN: %generate && FileCheck "%s" --match-full-lines < "%t/offsets.amr.hpp"
#include <algorithm>
#include <array>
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
