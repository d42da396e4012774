// Which stages are shared, and how far that makes a kernel read.
// RUN: %amrcc --report "%s" -- -w | FileCheck "%s"
#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

[[amr::stage]] double inner(In u) { return u() * u(); }
[[amr::stage]] double outer(In u, double factor) { return factor * inner(u.shifted(0, 2)); }

// It is computed on the whole box around its calls.
// CHECK-LABEL: cross (2D)
// CHECK: u: reads 4 points
// CHECK: inner: computed once for each point
[[amr::kernel]] void cross(In u, Out v) { v() = inner(u.shifted(1, 0)) + inner(u.shifted(0, 1)); }

// Inside a plain call, `inner` is called where no result is kept for it.
// CHECK-LABEL: nested (2D)
// CHECK-NOT: computed once
[[amr::kernel]] void nested(In u, Out v) { v() = inner(u) + inner(u.shifted(1, 0)) + outer(u, u()); }

// CHECK-LABEL: once (2D)
// CHECK-NOT: computed once
[[amr::kernel]] void once(In u, Out v) { v() = inner(u); }
