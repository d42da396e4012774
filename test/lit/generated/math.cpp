// Loops over each stand-in for <cmath> vectorise with both compilers, and give the bits of single calls. This also
// checks the accuracy with this machine's fused multiply-add, which the unit tests are built without.
// RUN: %gcc_kernel -fopt-info-vec-optimized "%s" -o "%t.gcc" 2> "%t.gcc.txt"
// RUN: grep "row_loop.hpp.*loop vectorized" "%t.gcc.txt" | count 32
// RUN: "%t.gcc"
// Clang makes two copies of some loops, so their count would prove nothing.
// RUN: %clang_kernel -Rpass=loop-vectorize -Rpass-missed=loop-vectorize "%s" -o "%t.clang" 2> "%t.clang.txt"
// RUN: grep -q "row_loop.hpp.*vectorized loop" "%t.clang.txt"
// RUN: not grep "row_loop.hpp.*not vectorized" "%t.clang.txt"
// RUN: "%t.clang"
#include <cmath>
#include <cstdio>
#include <limits>

#include <amr/detail/cpu/row_loop.hpp>
#include <amr/detail/float_mode.hpp>
#include <amr/detail/math.hpp>

namespace math = amr::detail::math;

constexpr int width = 16;
int failures = 0;

template <class T, auto Formula>
[[gnu::noinline, gnu::flatten]] void row(const T* __restrict x, const T* __restrict y, T p, T* __restrict results) {
  amr::detail::cpu::row_loop<width, sizeof(T)>([&](int i) { results[i] = Formula(x[i], y[i], p); });
}

template <class T>
[[gnu::noinline]] void compare(const char* text, void (*many)(const T*, const T*, T, T*), T (*one)(T, T, T),
                               T (*library)(T, T, T)) {
  using Limits = std::numeric_limits<T>;
  const amr::detail::KernelFloatMode mode;
  T x[width] = {0, -T{0}, 1, -2, Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  T y[width];
  T results[width];
  for (int round = 0; round < 2000; ++round) {
    // Every other round has magnitudes from the whole range.
    const int exponent = round % 2 == 0 ? round % 7 : (round / 2 % (2 * Limits::max_exponent)) - Limits::max_exponent;
#pragma GCC unroll 1
    for (int i = 0; i < width; ++i) {
      if (i >= width / 2) x[i] = std::ldexp(std::sin(T(round * width + i)), exponent);
      y[i] = T((round + i) % 23 - 8) / (round % 3 == 0 ? 2 : 3);
    }
    const T p = y[0];
    many(x, y, p, results);
    for (int i = 0; i < width; ++i) {
      const T alone = one(x[i], y[i], p);
      const T expected = library(x[i], y[i], p);
      const bool same = math::to_bits(alone) == math::to_bits(results[i]);
      const bool close = alone == expected || std::abs(alone / expected - 1) <= 3 * Limits::epsilon();
      if (std::isnan(expected) ? std::isnan(alone) && std::isnan(results[i]) : same && close) continue;
      std::printf("%s at %a, %a, %a: %a in a row, %a alone, not %a\n", text, x[i], y[i], p, results[i], alone, expected);
      ++failures;
      return;
    }
  }
}

#define FORMULA(from, ...)                                                                                       \
  [](T x, T y, T p) -> T {                                                                                       \
    using from::exp, from::exp2, from::expm1, from::log, from::log2, from::log10, from::log1p, from::pow, from::sin, \
        from::cos, from::tanh, from::hypot, from::fmin, from::fmax;                                              \
    return __VA_ARGS__;                                                                                          \
  }
#define COMPARE(...)                                                               \
  {                                                                                \
    constexpr auto ours = FORMULA(math, __VA_ARGS__);                              \
    compare<T>(#__VA_ARGS__, row<T, ours>, ours, FORMULA(std, __VA_ARGS__)); \
  }

template <class T>
void compare_all() {
  COMPARE(exp(x))
  COMPARE(exp2(x))
  COMPARE(expm1(x))
  COMPARE(log(x))
  COMPARE(log1p(x))
  COMPARE(pow(x, y))
  COMPARE(sin(x))
  COMPARE(cos(x))
  COMPARE(tanh(x))
  COMPARE(hypot(x, y))
  COMPARE(hypot(y, p, T{1}))
  COMPARE(fmin(x, y))
  COMPARE(fmax(x, p))
  // GCC gives up easily on arguments that all points share, and on branches within branches.
  COMPARE(pow(x, p))
  COMPARE(y > 1 ? log(x) : y > 0 ? log2(x) : log10(x))
  COMPARE(y > 1 ? pow(x, T{2}) : y > 0 ? pow(x, T{1.5}) : pow(x, T{-1}))
}

int main() {
  compare_all<float>();
  compare_all<double>();
  return failures;
}
