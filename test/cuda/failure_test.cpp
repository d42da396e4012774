// What goes wrong on a GPU becomes an amr::Error.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "device/cuda/calls.hpp"
#include "expect_error.hpp"
#include "kernels.amr.hpp"
#include "scene.hpp"

namespace on_gpu {
namespace {

using unit::expect_error;

TEST(Failure, AFieldThatDoesNotFitSaysWhatItNeeds) {
  Scene scene;
  const double before = total(scene.u);
  const amr::Mesh<3> huge({.blocks = {4, 4, 4}, .block_cells = 2048, .device = amr::detail::gpu_kind()});
  expect_error({"density", "4.00 TiB", "the GPU has"}, [&] { const amr::Field<double, 3> field(huge, "density"); });
  EXPECT_EQ(total(scene.u), before);
}

TEST(Failure, AKernelThatAGpuCannotRunSaysWhy) {
  expect_error({"extended", "kernels.cpp:", "long double", "AMR_DEVICE=cpu"}, [] { extended(Scene().u); });
  EXPECT_GT(extended(Scene(amr::Device::cpu).u), 0.3);
}

/// It spoils the device, so it needs a process of its own.
void trap_a_kernel() {
  Scene scene;
  checked(scene.u);
  scene.u.set_boundary(0, amr::Side::lower, amr::dirichlet(-100));
  smooth(scene.u, scene.next);
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      checked(scene.next);
    } catch (const amr::Error& error) {
      std::fprintf(stderr, "caught: %s\n", error.what());
    }
  }
  std::_Exit(0);
}

TEST(Failure, ATrapInAKernelIsReportedFromThenOn) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The other platforms end the process.
  if (amr::detail::gpu_kind() != amr::Device::cuda) {
    const Scene starts;
    EXPECT_DEATH(trap_a_kernel(), "");
    return;
  }
  EXPECT_EXIT(trap_a_kernel(), testing::ExitedWithCode(0), "caught: CUDA failed.*data are lost.*caught: CUDA failed");
}

TEST(Failure, EveryStickyErrorSaysThatTheDataAreLost) {
  for (const int sticky : {700, 702, 710, 714, 715, 716, 717, 718, 719})
    expect_error({"data are lost"}, [&] { amr::detail::cuda::check(sticky, "testing"); });
}

void start_without_a_gpu() {
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) setenv(name, "", 1);
  unsetenv("AMR_DEVICE");
  const Scene scene(amr::Device::automatic);
  try {
#if !defined(AMR_DETAIL_EMULATE_CUDA) && !defined(OFFLOADS_TO_CPU)
    const Scene impossible(amr::detail::gpu_kind());
#endif
    std::fputs("only emulated", stderr);
  } catch (const amr::Error& error) {
    std::fputs(error.what(), stderr);
  }
  std::_Exit(scene.mesh.device() == amr::Device::cpu && total(scene.u) > 0 ? 0 : 1);
}

TEST(NoGpu, AutomaticTakesTheCpuAndCudaSaysWhatIsMissing) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
#if defined(AMR_DETAIL_EMULATE_CUDA) || defined(OFFLOADS_TO_CPU)
  const char* said = "only emulated";
#else
  const char* said = "there is no (NVIDIA driver|GPU|device)";
#endif
  EXPECT_EXIT(start_without_a_gpu(), testing::ExitedWithCode(0), said);
}

}  // namespace
}  // namespace on_gpu
