// The first launches of a kernel take each of its ways in turn, and every one gives the same bits.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "api/self_test.hpp"
#include "device/device.hpp"
#include "way_kernels.amr.hpp"

namespace on_gpu {
namespace {

using amr::Device;

/// More than any kernel has trials.
constexpr int launches = 8;

/// Blocks of 8, 16 and 32 cells, or of half those, whose finest lies in a corner with a boundary of each kind.
amr::Mesh<3> mesh_on(Device device, int block_cells) {
  amr::Mesh<3> mesh({.blocks = {3, 2, 1},
                     .block_cells = block_cells,
                     .levels = 3,
                     .periodic = {false, false, true},
                     .device = device});
  for (int level = 1; level < 3; ++level) {
    mesh.refine({0, 0, 0});
    mesh.regrid({.buffer = 0});
  }
  return mesh;
}

/// Its values span many powers of two, so that a sum in another order would round otherwise.
template <class T>
amr::Field<T, 3> noise_on(const amr::Mesh<3>& mesh) {
  using Parts = amr::detail::Components<T>;
  amr::Field<T, 3> u(mesh, "u");
  u.set_boundary(0, amr::Side::lower, amr::dirichlet(0.3));
  u.set_boundary(1, amr::Side::lower, amr::neumann(0.7));
  u.set_boundary(1, amr::Side::upper, amr::dirichlet(-2));
  std::vector<T> values = u.to_array(2);
  std::mt19937 random(1);
  for (T& value : values)
    for (int c = 0; c < Parts::count; ++c)
      Parts::data(value)[c] = std::ldexp(static_cast<float>(random() % 999) / 7 - 70, static_cast<int>(random() % 30));
  u.from_array(values, 2);
  return u;
}

template <class T>
void expect_the_cpus_bits(void (*kernel)(const amr::Field<T, 3>&, amr::Field<T, 3>&)) {
  for (const int block_cells : {4, 8}) {
    const auto on_cpu = noise_on<T>(mesh_on(Device::cpu, block_cells));
    amr::Field<T, 3> result(on_cpu, "result");
    kernel(on_cpu, result);
    const std::vector<T> expected = result.to_array(1);

    const auto on_gpu = noise_on<T>(mesh_on(amr::detail::gpu_kind(), block_cells));
    for (int launch = 0; launch < launches; ++launch) {
      result = amr::Field<T, 3>(on_gpu, "result");
      kernel(on_gpu, result);
      ASSERT_TRUE(result.to_array(1) == expected) << "in launch " << launch << " on blocks of " << block_cells;
    }
  }
}

TEST(Ways, OfAStar) { expect_the_cpus_bits<float>(seven); }
TEST(Ways, OfAWideStencil) { expect_the_cpus_bits<double>(slanted); }
TEST(Ways, OfComponentsWithOtherHalos) { expect_the_cpus_bits<Pair>(crossed); }
TEST(Ways, OfAStage) { expect_the_cpus_bits<double>(staged); }
TEST(Ways, OfAFlux) { expect_the_cpus_bits<double>(conserved); }

TEST(Ways, OfASum) {
  using Sum = double (*)(const amr::Field<double, 3>&);
  for (const int block_cells : {4, 8})
    for (const Sum sum : {Sum{sum_of}, Sum{sum_of_differences}}) {
      const auto u = noise_on<double>(mesh_on(amr::detail::gpu_kind(), block_cells));
      const double first = sum(u);
      EXPECT_NEAR(first / sum(noise_on<double>(mesh_on(Device::cpu, block_cells))), 1, 1e-11);
      for (int launch = 1; launch < launches; ++launch) ASSERT_EQ(sum(u), first) << "in launch " << launch;
    }
}

void profile_launches(int count) {
  setenv("AMR_PROFILE", "1", 1);
  const auto u = noise_on<float>(mesh_on(amr::detail::gpu_kind(), 4));
  amr::Field<float, 3> v(u, "v");
  for (int launch = 0; launch < count; ++launch) seven(u, v);
  std::exit(0);
}

TEST(Ways, AreTriedInTurnAndShownInTheProfile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(profile_launches(1), testing::ExitedWithCode(0),
              "share +registers +occupancy +way.*seven.*march of 4, registers");
  if (amr::detail::gpu_kind() == amr::Device::openmp) return;  // which has no way with shared memory
  EXPECT_EXIT(profile_launches(2), testing::ExitedWithCode(0), "seven.*march of 4, shared memory");
  EXPECT_EXIT(profile_launches(3), testing::ExitedWithCode(0), "seven.*march of 2, 16-byte loads");
}

TEST(SelfTest, Passes) { EXPECT_EQ(amr::detail::self_test(amr::detail::select_backend(amr::detail::gpu_kind())), ""); }

}  // namespace
}  // namespace on_gpu
