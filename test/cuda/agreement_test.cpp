// CUDA against the CPU, on ordinary C++.
#include <gtest/gtest.h>

#include <cstddef>
#include <numeric>
#include <vector>

#include "kernels.amr.hpp"
#include "scene.hpp"

namespace on_gpu {
namespace {

using amr::Device;

template <class T>
std::vector<T> computed_on(Device device, amr::Centring centring, void (*kernel)(const Field&, amr::Field<T, 2>&)) {
  const Scene scene(device, centring);
  EXPECT_EQ(scene.mesh.device(), device);
  amr::Field<T, 2> results(scene.mesh, "results", {.centring = centring});
  kernel(scene.u, results);
  return results.to_array(2);
}

TEST(Agreement, HelpersAndConstantsGiveTheSameBits) {
  for (const amr::Centring centring : {amr::cell, amr::node}) {
    const auto cpu = computed_on<Results>(Device::cpu, centring, ordinary);
    const auto cuda = computed_on<Results>(amr::detail::gpu_kind(), centring, ordinary);
    for (std::size_t point = 0; point < cpu.size(); ++point) ASSERT_EQ(cuda[point], cpu[point]) << "at " << point;
  }
}

TEST(Agreement, MathematicsDiffersByRoundingAlone) {
  using Three = std::array<double, 3>;
  const auto cpu = computed_on<Three>(Device::cpu, amr::cell, mathematics);
  const auto cuda = computed_on<Three>(amr::detail::gpu_kind(), amr::cell, mathematics);
  for (std::size_t point = 0; point < cpu.size(); ++point)
    for (int c = 0; c < 3; ++c) ASSERT_NEAR(cuda[point][c], cpu[point][c], 1e-14) << "at " << point;
}

TEST(Agreement, LargeAndAlignedArgumentsArrive) {
  const amr::Mesh<2> mesh({.blocks = {8, 8}, .device = amr::detail::gpu_kind()});
  Long table;
  for (const double first : {0.0, 1000.0}) {
    std::iota(table.begin(), table.end(), first);
    double expected = 0;
    for (int j = 0; j < 64; ++j)
      for (int i = 0; i < 64; ++i) expected += 3 + 5 + table[(97 * i + j) % table.size()];
    EXPECT_EQ(looked_up(mesh, 3, {5}, table), expected);
  }
}

TEST(Agreement, ASumHasTheSameBitsEachTime) {
  const Scene scene;
  const double first = total(scene.u);
  EXPECT_NEAR(first, total(Scene(Device::cpu).u), 1e-15);
  for (int round = 0; round < 20; ++round) ASSERT_EQ(total(scene.u), first);
}

}  // namespace
}  // namespace on_gpu
