// nvcc keeps every store, folds every accessor away, and finds no integer division.
// REQUIRES: nvcc
// RUN: %generate --cuda && %summarise_ptx stores | FileCheck "%s" --implicit-check-not="{{(divisions|calls|stack|spills)=[1-9]}}"
#include <algorithm>
#include <array>
#include <numbers>

#include <amr/kernel.hpp>

constexpr int steps[] = {-1, 1};
constexpr double factors[] = {2, 3, 5};
constexpr double factor(int k) { return factors[k]; }

class Scheme {
 public:
  static double weight(int k) { return weights[k]; }

 private:
  static constexpr std::array weights{0.25, 0.5};
};

struct Pair {
  double numbers[2];
};
template <Pair Given>
double chosen(int k) {
  return Given.numbers[k];
}

// A box goes through shared memory. The march is not unrolled, so each component is stored once.
// CHECK: box<16> stores=2 divisions=0 staged=27
// CHECK: box<32> stores=2 divisions=0 staged=27
// CHECK: box<4> stores=2
// CHECK: box<8> stores=2
// CHECK: box<rims> stores=2
[[amr::kernel]] void box(amr::In<float, 3> u, amr::Out<std::array<float, 3>, 3> v) {
  float sum = 0;
  for (int k = -1; k <= 1; ++k)
    for (int j = -1; j <= 1; ++j)
      for (int i = -1; i <= 1; ++i) sum += u(i, j, k);
  v()[0] = sum;
  v()[2] = u();
}

// A helper that reads a host's table loses its store unless both are on the device.
// CHECK: constants<16> stores=16
// CHECK: constants<32> stores=16
// CHECK: constants<4> stores=16
// CHECK: constants<8> stores=16
// CHECK: constants<rims> stores=4
[[amr::kernel]] void constants(amr::InOut<std::array<double, 4>, 2> v, int k) {
  v() = {factor(k), Scheme::weight(k), std::min(v()[2], std::numbers::pi), chosen<Pair{7, 11}>(k)};
}

// A star stays in registers, even with its offsets in a table, and its march is unrolled four times.
// CHECK: star<16> stores=4 divisions=0 staged=0
// CHECK: star<32> stores=4 divisions=0 staged=0
// CHECK: star<4> stores=4 divisions=0 staged=0
// CHECK: star<8> stores=4 divisions=0 staged=0
// CHECK: star<rims> stores=1
[[amr::kernel]] void star(amr::In<double, 3> u, amr::Out<double, 3> v) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis)
    for (const int step : steps) sum += u.along(axis, step);
  v() = sum - 6 * u();
}

// A wide star shares one plane, and keeps its column in registers.
// CHECK: wide<16> stores=1 divisions=0 staged=17
// CHECK: wide<32> stores=1 divisions=0 staged=17
[[amr::kernel]] void wide(amr::In<double, 3> u, amr::Out<double, 3> v) {
  double sum = u();
  for (int axis = 0; axis < 3; ++axis)
    for (int k = 1; k <= 4; ++k) sum += u.along(axis, k) + u.along(axis, -k);
  v() = sum;
}
