// What a GPU lacks is found before nvcc can drop it in silence. Such a function still builds, for the CPU.
// RUN: %generate --cuda 2>&1 | FileCheck "%s" --implicit-check-not=warning
// RUN: FileCheck "%s" --check-prefix=SOURCE --implicit-check-not=__host__ < "%t/obstacles.amr.cu"
// RUN: %generate 2>&1 | count 0
#include <cmath>
#include <numeric>

#include <amr/kernel.hpp>

using Values = amr::InOut<double, 2>;

// CHECK: obstacles.cpp:[[#@LINE+1]]:{{[0-9]+}}: warning: 'normal' runs only on the CPU: a GPU does not have '__builtin_isnormal', which 'std::isnormal' needs
[[amr::kernel]] void normal(Values u) { u() = std::isnormal(u()) ? 1 : 0; }

// CHECK: obstacles.cpp:[[#@LINE+1]]:{{[0-9]+}}: warning: 'extended' runs only on the CPU: a GPU does not have the type 'long double'
double third(double x) { return static_cast<double>(x / 3.0L); }
[[amr::kernel]] void extended(Values u) { u() = third(u()); }

template <class T>
const T root = std::sqrt(T{2});
// CHECK: obstacles.cpp:[[#@LINE+1]]:{{[0-9]+}}: warning: 'scaled' runs only on the CPU: a GPU needs 'root' to be constexpr
[[amr::kernel]] void scaled(Values u) { u() *= root<double>; }

struct Sum {
  explicit Sum(double first) : value(first) {}
  Sum operator+(double more) const { return Sum(value + more); }
  double value;
};
// CHECK: obstacles.cpp:[[#@LINE+1]]:{{[0-9]+}}: warning: 'summed' runs only on the CPU: a GPU does not have 'std::accumulate' for 'Sum', which has no constexpr constructor
[[amr::kernel]] void summed(Values u) { u() = std::accumulate(&u(), &u() + 1, Sum(0)).value; }

// SOURCE: __host__ __device__ {{.*}} void folded(
// SOURCE: cuda::Kernel normal_{{.*}}"{{.*}}obstacles.cpp:{{.*}}a GPU does not have
[[amr::kernel]] void folded(Values u) { u() *= static_cast<double>(0.5L); }
