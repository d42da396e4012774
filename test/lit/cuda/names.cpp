// CUDA's global names and overloads do not capture the user's.
// REQUIRES: nvcc
// RUN: %generate --cuda && cd "%t" && %nvcc -c names.amr.cu --keep
// RUN: FileCheck "%s" --implicit-check-not="{{(min|max)\.f64|WARP_SZ|rsqrt|sqrt\.rn\.ftz\.f32}}" < names.amr.ptx
// CHECK: sqrt.rn.f64
#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

constexpr int warpSize = 5;
constexpr int dim3 = 3;
struct Pair {
  static constexpr int dim3 = 2;
};
template <class T>
struct Holder {
  static constexpr int warpSize = 7;
};
namespace tools {
inline double rsqrt(double x) { return x + 1; }
}  // namespace tools
inline double rsqrt(double x) { return 1 / std::sqrt(x); }
inline double min(double a, double b) { return a * b <= 0 ? 0 : (a * a < b * b ? a : b); }

// CUDA's max would hide a NaN.
inline double floored(double x) {
  using namespace std;
  return max(x, 0.5);
}

[[amr::kernel]] void names(amr::InOut<double, 2> u, float single) {
  const Pair pair;
  const int counts = (int)::warpSize + dim3 + Pair::dim3 + decltype(pair)::dim3 + Holder<int>::warpSize;
  u() = ::min(u(), -3.0) + rsqrt(u()) + ::rsqrt(u() + 1) + ::tools::rsqrt(u()) + floored(u()) + sqrt(single) +
        (counts > ::warpSize ? ::std::abs(u()) : 0);
}
