// nvcc keeps every store, folds every accessor away, and finds no integer division.
// REQUIRES: nvcc
// RUN: %generate --cuda && %summarise_ptx stores > all.txt
// RUN: FileCheck "%s" --implicit-check-not="{{(divisions|indirect|stack)=[1-9]}}" < all.txt
//
// The file's kernels are registered before any constructor of the user's runs.
// RUN: llvm-readelf --sections stores.amr.o | grep -F .init_array.00200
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

// One way of a box goes through shared memory.
// CHECK: box<2> {{.*}} staged=27
[[amr::kernel]] void box(amr::In<float, 3> u, amr::Out<std::array<float, 3>, 3> v) {
  float sum = 0;
  for (int k = -1; k <= 1; ++k)
    for (int j = -1; j <= 1; ++j)
      for (int i = -1; i <= 1; ++i) sum += u(i, j, k);
  v()[0] = sum;
  v()[2] = u();
}

// A helper that reads a host's table loses its store unless both are on the device.
// CHECK: constants<1> stores=16
[[amr::kernel]] void constants(amr::InOut<std::array<double, 4>, 2> v, int k) {
  v() = {factor(k), Scheme::weight(k), std::min(v()[2], std::numbers::pi), chosen<Pair{7, 11}>(k)};
}

// A star folds even with its offsets in a table. One way loads each of 8 rows with one instruction.
// CHECK: star<0> {{.*}} staged=0 {{.*}} registers={{([1-3][0-9]|4[0-8])$}}
// CHECK: star<1> {{.*}} wide=8 staged=0 {{.*}} registers={{([1-3][0-9]|4[0-8])$}}
// CHECK: star<2> {{.*}} staged=7 {{.*}} registers={{([1-3][0-9]|4[0-8])$}}
[[amr::kernel]] void star(amr::In<double, 3> u, amr::Out<double, 3> v) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis)
    for (const int step : steps) sum += u.along(axis, step);
  v() = sum - 6 * u();
}

// Offsets that are chosen at run time need no call and no frame.
// CHECK: varying<0>
[[amr::kernel]] void varying(amr::In<double, 3> u, amr::Out<double, 3> v, int axis) {
  v() = u.along(axis, u() > 0 ? -1 : 1) + u.along(axis, 2);
}
