// A flux in a loop over the axes, a minimum of counters and a call of exp leave no loop over points scalar.
// RUN: %generate && cd "%t"
// GCC is most easily stopped when it tunes for AMD.
// RUN: %gcc_kernel $(test $(uname -m) = x86_64 && echo -mtune=znver2) -fopt-info-vec-all=g++.txt -c one_pass.amr.cpp
// RUN: FileCheck "%s" --implicit-check-not="row_loop.hpp{{.*}}couldn't vectorize" < g++.txt && rm g++.txt
// RUN: %clang_kernel -Rpass=loop-vectorize -Rpass-missed=loop-vectorize -c one_pass.amr.cpp 2>&1 \
// RUN:   | FileCheck "%s" --implicit-check-not="row_loop.hpp{{.*}}not vectorized"
// CHECK-COUNT-15: row_loop.hpp{{.*(loop vectorized|vectorized loop)}}
#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

[[amr::flux]] double flux(amr::In<double, 2> u, int axis) { return (u.along(axis, -1) - u()) / (1 + u()); }

[[amr::kernel]] void step(amr::In<double, 2> u, amr::Out<double, 2> next) {
  double outflow = 0;
  for (int axis = 0; axis < 2; ++axis)
    for (int other = 0; other < 2; ++other) outflow += u.along(std::min(axis, other), std::max(axis, other));
  for (int axis = 0; axis < 2; ++axis) outflow += flux(u.shifted_along(axis, 1), axis) - flux(u, axis);
  next() = std::exp(-u()) - outflow;
}
