// With amrcc's flags, a call of host code is an error. Without them, nvcc would only warn, and drop the store.
// REQUIRES: nvcc
// RUN: %generate --cuda && cd "%t"
// RUN: grep "__host__ __device__ .*double helper" unmarked.amr.cu
// RUN: sed -i "/double helper/s/__host__ __device__//" unmarked.amr.cu
// RUN: not %nvcc -ptx unmarked.amr.cu 2>&1 | FileCheck "%s"
// CHECK: unmarked.cpp([[#@LINE+7]]): error: calling a __host__ function
#include <amr/kernel.hpp>

double helper(double x) { return 2 * x; }

template <class T>
T generic(T x) {
  return helper(x);
}

[[amr::kernel]] void twice(amr::InOut<double, 2> u) { u() = generic(u()); }
