// Kernels and transfers have their own floating-point mode, and the host's threads keep theirs.
#include <gtest/gtest.h>
#include <omp.h>

#include <cfenv>
#include <limits>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

constexpr int threads = 3;

void set_rounding_everywhere(int direction) {
  std::fesetround(direction);  // Clang's OpenMP restores this thread's mode after a parallel region
#pragma omp parallel num_threads(threads)
  std::fesetround(direction);
}

/// These look at what arithmetic does, since a processor may keep its mode in several registers.
bool keeps_subnormals() {
  const volatile double smallest_normal = std::numeric_limits<double>::min();
  const volatile double half = smallest_normal / 2;
  return half * 2 == smallest_normal;
}

bool rounds_upward() {
  const volatile double tiny = 0x1p-80;
  const volatile double sum = 1 + tiny;
  return sum > 1;
}

int count_threads(bool (*predicate)()) {
  int count = 0;
#pragma omp parallel num_threads(threads) reduction(+ : count)
  count += predicate() ? 1 : 0;
  return count;
}

/// Uses every operation that computes, on a mesh large enough for all threads.
std::vector<double> compute() {
  amr::Mesh<2> mesh = three_levels(64);
  Field u(mesh, "u");
  Field v(mesh, "v", {.centring = amr::node});
  u.set_boundary(0, amr::Side::upper, amr::neumann(0.1));
  u.set_boundary(1, amr::Side::lower, amr::dirichlet(0.1));
  fill_with_noise(u, 1, 1);
  stir(u, v);
  mesh.refine({3, 3});
  mesh.regrid();
  average(v, u);
  std::vector<double> results = u.to_array(1);
  results.push_back(total(u));
  return results;
}

class FloatingPointMode : public testing::Test {
 protected:
  void SetUp() override { omp_set_num_threads(threads); }
  void TearDown() override {
    set_rounding_everywhere(FE_TONEAREST);
    omp_set_num_threads(usual_threads_);
  }

 private:
  int usual_threads_ = omp_get_max_threads();
};

TEST_F(FloatingPointMode, TheHostKeepsItsSubnormals) {
  compute();
  EXPECT_EQ(count_threads(keeps_subnormals), threads);
}

TEST_F(FloatingPointMode, TheHostKeepsItsRounding) {
  ASSERT_EQ(count_threads(rounds_upward), 0);
  set_rounding_everywhere(FE_UPWARD);
  compute();
  EXPECT_EQ(count_threads(rounds_upward), threads);
}

TEST_F(FloatingPointMode, TheHostKeepsItsModeWhenALaunchThrows) {
  amr::Mesh<2> mesh = three_levels(64);
  set_rounding_everywhere(FE_UPWARD);
  EXPECT_THROW(repeat_int32(mesh, 1 << 30), amr::Error);
  EXPECT_EQ(count_threads(rounds_upward), threads);
  EXPECT_EQ(count_threads(keeps_subnormals), threads);
}

TEST_F(FloatingPointMode, ResultsIgnoreTheHostsRounding) {
  const std::vector<double> usual = compute();
  set_rounding_everywhere(FE_UPWARD);
  EXPECT_TRUE(compute() == usual);
}

TEST_F(FloatingPointMode, KernelsFlushSubnormalsOnEveryThread) {
  if (!runs_on_cpu()) GTEST_SKIP() << "a GPU flushes only floats";
  const amr::Mesh<2> mesh = three_levels(64);
  Field tiny(mesh, "tiny");
  Field divisor(mesh, "divisor");
  Field quotient(mesh, "quotient");
  Field launches(mesh, "launches");
  add(tiny, std::numeric_limits<double>::min());
  add(divisor, 2);
  add(quotient, 1);
  divide(tiny, divisor, quotient, launches);
  for (const double value : quotient.to_array(0)) ASSERT_EQ(value, 0);
}

TEST(Arithmetic, IsNotFused) {
  Field u(three_levels(), "u");
  add(u, 1 + 0x1p-30);
  // Fused, this would be 0x1p-60.
  EXPECT_EQ(square_minus(u, 1 + 0x1p-29), 0);
}

}  // namespace
}  // namespace unit
