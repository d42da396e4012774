// RUN: %generate && FileCheck "%s" < "%t/cpu.amr.cpp" --implicit-check-not=host_only
#include <cstdio>

#include <amr/kernel.hpp>

#define WEIGHT 0.25

// The user's files are never included, and their copies are internal.
// CHECK: #include <cstdio>
// CHECK-NOT: #include "
// CHECK: namespace {
// CHECK-NEXT: namespace heat {
namespace heat {

void host_only() { std::puts("not reached from a kernel"); }

// CHECK-NEXT: #line [[#@LINE+4]] "{{.*}}cpu.cpp"
// CHECK-NEXT: inline double around(amr::In<double, 2> u) {
// CHECK: _Pragma("GCC unroll 2") for (int axis = 0;
// CHECK: return 0.25 * sum;
double around(amr::In<double, 2> u) {
  double sum = 0;
  for (int axis = 0; axis < 2; ++axis) sum += u.along(axis, -1) + u.along(axis, 1);
  return WEIGHT * sum;
}

[[amr::kernel]] void step(amr::In<double, 2> u, amr::In<double, 2> source, amr::Out<double, 2> next, float dt) {
  next() = around(u) + dt * source();
}

}  // namespace heat

// CHECK: // heat::step
// CHECK-NEXT: //   u: reads x -1..1, y -1..1
// CHECK: static_assert(sizeof(dt_type) == 4 && alignof(dt_type) == 4

// The footprint and the edge are constants, and the block table is consulted outside the loop over points.
// CHECK: u_reads[] = {
// CHECK-NEXT: {0, 1, {{[{][{]}}-1, -1, 0}, {1, 1, 0}, 0000252000}},
// CHECK: template <int Edge>
// CHECK: using u_reader = cpu::Star<double, Shape, u_reads[0]>;
// CHECK: u_field.start(tile);
// CHECK-NEXT: cpu::Direct<double, Shape, false, 0> source_field
// CHECK: cpu::row_loop<Shape::piece, 8, true>([&](int lane) {
// CHECK: double next_value = next_row.at(at)();
// CHECK-NEXT: amr_call(u_row.at(at), source_row.at(at), amr::Out<double, 2>(&next_value), dt_value);
// CHECK-NEXT: next_results.set(lane, next_value);
// CHECK-NEXT: });
// CHECK: void upper_faces(

// A footprint with diagonals is staged.
// CHECK: using u_reader = cpu::Staged<float, Shape, u_reads[0]>;
[[amr::sum]] double corner(amr::In<float, 3> u) { return u(1, 1, 0); }
