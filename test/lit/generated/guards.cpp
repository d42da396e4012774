// What is proved has no guard. What is not still vectorises, and so does its neighbour in the file.
// RUN: %amrcc "%s" --edges=16 --output "%t" && cd "%t" && FileCheck "%s" < guards.amr.cpp
// RUN: %gcc_kernel -fdump-tree-vect-optimized=g++.txt -c guards.amr.cpp
// RUN: %vectorised_in g++.txt | count 6
#include <amr/kernel.hpp>

// CHECK-LABEL: {{^}}// proved
// CHECK-NOT: Guarded
[[amr::kernel, amr::reach(1)]] void proved(amr::In<float, 2> u, amr::Out<float, 2> v) { v() = u(1, 0) - u(0, -1); }

// CHECK-LABEL: {{^}}// columns
// CHECK: Guarded::by({{.*}}&noted
[[amr::kernel]] void columns(amr::InOut<float, 3> v, amr::Point<3> p, amr::Table<float> t) {
  v() *= t[p.index(0)] + t[p.index(2)];
}

// CHECK-LABEL: {{^}}// scaled
// CHECK: Guarded::by({{.*}}&noted
[[amr::kernel]] void scaled(amr::InOut<double, 2> v, amr::Point<2> p, int axis) { v() *= p.spacing(axis); }
