// RUN: rm -rf "%t" && mkdir "%t" && cd "%t"
// RUN: %amrcc --report "%s" | FileCheck "%s" --match-full-lines --strict-whitespace
// RUN: ls -A | count 0
// RUN: %amrcc --report "%s" --output . | grep -q flops && test -s report.amr.hpp
#include <cmath>

#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

// The constant quotient and the sign cost nothing.
//      CHECK:lopsided (2D)
// CHECK-NEXT:  u: reads 3 points
// CHECK-NEXT:    . . . #
// CHECK-NEXT:    # . o .
// CHECK-NEXT:    . . # .
// CHECK-NEXT:  v: writes the point
// CHECK-NEXT:  per point: 8 bytes read, 8 written, 4 flops
// CHECK-NEXT:  nothing blocks vectorisation
[[amr::kernel]] void lopsided(In u, Out v) { v() = (1.0 / 3) * (u(1, 1) + u(-2, 0)) + std::exp(-u(0, -1)); }

//      CHECK:planes (3D)
// CHECK-NEXT:  q[0]: reads 4 points
// CHECK-NEXT:    z = 0    z = 1
// CHECK-NEXT:    # .      . .
// CHECK-NEXT:    @ #      # .
// CHECK-NEXT:  q[1..2]: unused
// CHECK-NEXT:  w: updates the point
// CHECK-NEXT:  per point: 8 bytes read, 4 written, 6 flops
// CHECK-NEXT:  nothing blocks vectorisation
[[amr::kernel]] void planes(amr::In<std::array<float, 3>, 3> q, amr::InOut<float, 3> w) {
  for (int axis = 0; axis < 3; ++axis) w() += q.along(axis, 1)[0] - q()[0];
}

//      CHECK:blocked (2D)
//      CHECK:  per point: 8 bytes read, 0 written, at least 3 flops
// CHECK-NEXT:  vectorisation is blocked by:
// CHECK-NEXT:    {{.*}}report.cpp:[[#@LINE+5]]: an offset of 'u' that is chosen at run time
// CHECK-NEXT:    {{.*}}report.cpp:[[#@LINE+5]]: a loop whose length is not constant
// CHECK-NEXT:    {{.*}}report.cpp:[[#@LINE+5]]: a call of 'atan', which has no vector form
//  CHECK-NOT:{{.}}
[[amr::sum]] double blocked(In u, int n) {
  double x = u(u() > 0 ? -1 : 1, 0);
  for (int turn = 0; turn < n; ++turn) x *= x;
  return std::atan(x) * std::atan(1.0);
}
