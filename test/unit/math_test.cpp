// The kernels' stand-ins for <cmath>, against the C library's long doubles.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <numbers>
#include <string_view>
#include <type_traits>

#include <amr/detail/float_mode.hpp>
#include <amr/detail/math.hpp>

namespace unit {
namespace {

namespace math = amr::detail::math;
using Exact = long double;

static_assert(std::is_same_v<decltype(math::exp(1.0F)), float>);
static_assert(std::is_same_v<decltype(math::exp(1)), double>);
static_assert(std::is_same_v<decltype(math::pow(1.0F, 2)), double>);
static_assert(std::is_same_v<decltype(math::hypot(1.0F, 1, 1.0L)), long double>);
static_assert(math::exp(0) == 1 && math::log(1) == 0 && math::cos(0) == 1 && math::pow(10, 5) == 100000);

enum class Symmetry { none, odd, even, swap };

template <class T>
struct Function {
  const char* name;
  int arguments;
  double tolerance;  ///< in last places
  Symmetry symmetry;
  T (*ours)(T, T);
  Exact (*exact)(Exact, Exact);
};

#define UNARY(name, tolerance, symmetry) \
  {#name,                                \
   1,                                    \
   tolerance,                            \
   Symmetry::symmetry,                   \
   [](T x, T) { return math::name(x); }, \
   [](Exact x, Exact) { return std::name(x); }}
#define BINARY(name, tolerance, symmetry) \
  {#name, 2, tolerance, Symmetry::symmetry, math::name<T, T>, [](Exact x, Exact y) { return std::name(x, y); }}

template <class T>
constexpr std::initializer_list<Function<T>> functions{
    UNARY(exp, 1, none),
    UNARY(exp2, 1.2, none),
    UNARY(expm1, 1.2, none),
    UNARY(log, 0.6, none),
    UNARY(log2, 0.6, none),
    UNARY(log10, 0.6, none),
    UNARY(log1p, 0.8, none),
    UNARY(sin, 0.8, odd),
    UNARY(cos, 0.8, even),
    UNARY(tanh, 1.1, odd),
    BINARY(pow, 2, none),
    BINARY(hypot, 1.25, swap),
    {"hypot of three", 2, 1.5, Symmetry::none, [](T x, T y) { return math::hypot(y, x, y); },
     [](Exact x, Exact y) { return std::hypot(x, std::hypot(y, y)); }},
    // C leaves the order of the zeros open.
    {"fmin", 2, 0, Symmetry::swap, math::fmin<T, T>,
     [](Exact x, Exact y) { return x == y ? (std::signbit(x) ? x : y) : std::fmin(x, y); }},
    {"fmax", 2, 0, Symmetry::swap, math::fmax<T, T>,
     [](Exact x, Exact y) { return x == y ? (std::signbit(x) ? y : x) : std::fmax(x, y); }}};

/// In last places. It is infinite for a wrong sign or a wrong NaN, and a subnormal may have been flushed.
template <class T>
Exact error(T got, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) && std::isnan(exact) ? 0 : Limits::infinity();
  if (std::signbit(got) != std::signbit(exact)) return Limits::infinity();
  if (got == static_cast<T>(exact) && (exact == 0 || std::isinf(got))) return 0;
  if (exact == 0 || std::isinf(exact)) return Limits::infinity();
  if (got == 0 && std::abs(exact) < Limits::min()) return 0;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return std::abs(got - exact) / std::ldexp(1.0L, exponent + 1 - Limits::digits);
}

template <class T>
T flushed(T x) {
  return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T{0}, x) : x;
}

template <class T>
T as_in_a_kernel(const Function<T>& f, T x, T y) {
  const amr::detail::KernelFloatMode mode;
  return f.ours(x, y);
}

template <class T>
void check(const Function<T>& f, T x, T y, double tolerance) {
  const Exact exact = f.exact(x, y);
  for (const bool flush : {false, true}) {
    const T got = flush ? as_in_a_kernel(f, x, y) : f.ours(x, y);
    Exact off = error(got, exact);
    if (off > tolerance) off = error(got, f.exact(flushed(x), flushed(y)));
    ASSERT_LE(off, tolerance) << f.name << std::hexfloat << " of " << x << " and " << y << " gave " << got << " in "
                              << sizeof(T) << " bytes, flushing " << flush;
  }
  if (f.symmetry == Symmetry::none) return;
  const T mirrored = f.symmetry == Symmetry::swap ? f.ours(y, x) : f.ours(-x, y);
  ASSERT_EQ(error(f.symmetry == Symmetry::odd ? -mirrored : mirrored, f.ours(x, y)), 0) << f.name << " of " << x;
}

/// Knuth's linear congruential generator, which is the same in every library.
class Random {
 public:
  double between(double low, double high) {
    state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
    return low + ((high - low) * static_cast<double>(state_ >> 11) * 0x1p-53);
  }

  /// Of either sign, and evenly spread over these exponents.
  double spread(int low, int high) { return std::copysign(std::exp2(between(low, high)), between(-1, 1)); }

 private:
  std::uint64_t state_ = 1;
};

template <class T>
void check_special_values() {
  using Limits = std::numeric_limits<T>;
  const T whole = 1 / Limits::epsilon();
  // clang-format off
  const std::initializer_list<T> values{
      0, Limits::min(), Limits::epsilon(), 0.25, 0.5, 0.75, 1 - Limits::epsilon(), 1, 1 + Limits::epsilon(),
      1.5, 2, 2.5, 3, 3.5, 4, 5, 6, (whole / 2) + T{0.5}, whole + 1, (2 * whole) - 1, 2 * whole,
      std::log(Limits::max()), std::log(Limits::min()), Limits::max_exponent,
      Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  // clang-format on
  for (const Function<T>& f : functions<T>) {
    for (const T x : values)
      for (const T y : values) {
        for (int signs = 0; signs < 2 * f.arguments; ++signs)
          check(f, signs % 2 == 0 ? x : -x, signs < 2 ? y : -y, f.tolerance);
        if (f.arguments == 1) break;
      }
    if (f.arguments == 1) check(f, Limits::min() / 4, T{0}, f.tolerance);
  }
}

TEST(Math, FollowsCOnSpecialValues) {
  check_special_values<float>();
  check_special_values<double>();
}

template <class T>
void check_random_values() {
  using Limits = std::numeric_limits<T>;
  Random random;
  for (const Function<T>& f : functions<T>) {
    for (int i = 0; i < 1000 && !testing::Test::HasFailure(); ++i) {
      const auto any = [&] { return random.spread(Limits::min_exponent, Limits::max_exponent); };
      for (const double x :
           {any(), random.spread(-60, 11), random.between(-4, 4), 1 + random.spread(-Limits::digits, 0)})
        for (const double y : {x * random.between(-2, 2), std::round(random.between(-12, 12)) / 2, any()}) {
          check<T>(f, x, flushed<T>(y), f.tolerance);
          if (f.arguments == 1) break;
        }
    }
  }
}

TEST(Math, IsAccurateAndSymmetric) {
  check_random_values<float>();
  check_random_values<double>();
}

template <class T>
const Function<T>& function(std::string_view name) {
  return *std::find_if(functions<T>.begin(), functions<T>.end(), [&](const Function<T>& f) { return f.name == name; });
}

template <class T>
void check_near_quarter_turns(T hardest) {
  Random random;
  for (const char* name : {"sin", "cos"}) {
    const Function<T>& f = function<T>(name);
    check<T>(f, hardest, 0, f.tolerance);
    for (int k = 1; k < 1000; ++k)
      for (const double quarters : {static_cast<double>(k), std::round(random.spread(10, 40))})
        check<T>(f, quarters * std::numbers::pi_v<Exact> / 2, 0, f.tolerance);
    for (int exponent = 0; exponent < std::numeric_limits<T>::max_exponent; ++exponent)
      check<T>(f, std::ldexp(random.between(1, 1.9), exponent), 0, f.tolerance);
  }
}

TEST(Math, ReducesEveryAngleExactly) {
  // These cancel to within 2^-29 and 2^-60 of a multiple of pi / 2.
  check_near_quarter_turns(0x1.f37c8ap95F);
  check_near_quarter_turns(0x1.6ac5b262ca1ffp849);
}

template <class T>
void check_powers() {
  using Limits = std::numeric_limits<T>;
  const Function<T>& pow = function<T>("pow");
  Random random;
  for (int i = 0; i < 2000; ++i) {
    // The logarithm is least precise near the root of two, and results near the limits magnify that most.
    const T x = random.between(0.65, 1.5);
    check<T>(pow, x, random.between(-1.01, 1.01) * Limits::max_exponent / std::log2(x), 1);
    const T any = random.spread(-60, 60);
    ASSERT_EQ(pow.ours(any, 0), 1);
    ASSERT_EQ(pow.ours(any, 1), any);
    ASSERT_EQ(pow.ours(any, 2), any * any);
  }
  for (int base = -40; base <= 40; ++base) {
    Exact power = base;
    for (int n = 1; n < 100 && static_cast<T>(power) == power; ++n, power *= base) ASSERT_EQ(pow.ours(base, n), power);
  }
  for (int n = Limits::min_exponent - 1; n < Limits::max_exponent; ++n) {
    const T power = std::ldexp(T{1}, n);
    check<T>(pow, 2, n, 0);
    check<T>(function<T>("exp2"), n, 0, 0);
    ASSERT_EQ(function<T>("log2").ours(power, 0), n);
    if (n + 3 < Limits::max_exponent) check<T>(function<T>("hypot"), 3 * power, 4 * power, 0);
  }
  for (int n = 0; n <= 10; ++n) ASSERT_EQ(function<T>("log10").ours(pow.ours(10, n), 0), n);
  ASSERT_EQ(function<T>("tanh").ours(Limits::infinity(), 0), 1);
}

TEST(Math, PowersAreAccurateAndExactWhereTheyCanBe) {
  check_powers<float>();
  check_powers<double>();
}

TEST(Math, PromotesAsTheLibraryDoes) {
  EXPECT_EQ(math::log(3), function<double>("log").ours(3, 0));
  EXPECT_EQ(math::hypot(2, 3.0F, 6.0), 7);
  EXPECT_EQ(math::exp(1.0L), std::exp(1.0L));
}

}  // namespace
}  // namespace unit
