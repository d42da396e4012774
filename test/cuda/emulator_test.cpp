// The emulator catches what would go wrong on a GPU. Most of these spoil the device, and run in a process of their own.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>

#include <amr/detail/cuda/platform.hpp>

#include "expect_error.hpp"
#include "kernels.amr.hpp"
#include "scene.hpp"

namespace on_gpu {
namespace {

using namespace amr::detail::cuda;

constexpr int threads = 64;
using Numbers = std::array<int, threads>;

class Emulator : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

cudaStream_t stream() {
  cudaStream_t only = nullptr;
  EXPECT_EQ(cudaStreamCreateWithFlags(&only, cudaStreamNonBlocking), cudaSuccess);
  return only;
}

int* device_numbers() {
  void* memory = nullptr;
  EXPECT_EQ(cudaMallocAsync(&memory, sizeof(Numbers), nullptr), cudaSuccess);
  return static_cast<int*>(memory);
}

template <auto Kernel>
cudaError_t run(int* numbers) {
  void* parameters = static_cast<void*>(&numbers);
  cudaLaunchKernel(address_of<Kernel>(), {1}, {threads}, &parameters, sizeof(Numbers), stream());
  return cudaStreamSynchronize(stream());
}

template <auto Kernel>
Numbers result_of() {
  int* numbers = device_numbers();
  EXPECT_EQ(run<Kernel>(numbers), cudaSuccess);
  Numbers copy{};
  EXPECT_EQ(cudaMemcpyAsync(copy.data(), numbers, sizeof copy, cudaMemcpyDeviceToHost, stream()), cudaSuccess);
  return copy;
}

/// Each thread takes the number of the one before it, which would be there already if threads ran in order.
template <bool Waits>
__global__ void pass_on(int* numbers) {
  auto* given = reinterpret_cast<int*>(Thread::shared());
  given[Thread::index()] = static_cast<int>(Thread::index()) + 1;
  if (Waits) Thread::barrier();
  numbers[Thread::index()] = Thread::index() > 0 ? given[Thread::index() - 1] : 0;
}

__global__ void half_wait(int* /*numbers*/) {
  if (Thread::index() % 2 == 0) Thread::barrier();
}

__global__ void write_beyond(int* numbers) { numbers[Thread::index() + 1] = 0; }

TEST_F(Emulator, AMissingBarrierShows) {
  Numbers expected;
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(result_of<pass_on<true>>(), expected);
  EXPECT_NE(result_of<pass_on<false>>(), expected);
}

TEST_F(Emulator, TheHostCannotReadTheDevicesMemory) {
  EXPECT_DEATH(std::_Exit(*static_cast<volatile int*>(device_numbers()) * 0), "");
}

TEST_F(Emulator, TheDeviceCannotWriteTheHostsMemory) {
  static Numbers on_host{};
  EXPECT_EQ(run<pass_on<true>>(on_host.data()), cudaSuccess);
  EXPECT_EQ(on_host, Numbers{});
}

TEST_F(Emulator, AnOverrunIsAnError) {
  EXPECT_EXIT(std::_Exit(run<write_beyond>(device_numbers()) != cudaSuccess ? 7 : 0), testing::ExitedWithCode(7), "");
}

__global__ void share_too_much(int* /*numbers*/) {
  reinterpret_cast<volatile int*>(Thread::shared())[Thread::index() + 1] = 0;
}

TEST_F(Emulator, AnOverrunOfSharedMemoryIsAnError) {
  EXPECT_EXIT(std::_Exit(run<share_too_much>(nullptr) != cudaSuccess ? 7 : 0), testing::ExitedWithCode(7), "");
}

TEST_F(Emulator, ABarrierThatSomeThreadsMissIsAnError) {
  EXPECT_EXIT(std::_Exit(run<half_wait>(nullptr) != cudaSuccess ? 7 : 0), testing::ExitedWithCode(7), "never reach");
}

void regrid_in_little_memory() {
  setenv("AMR_EMULATED_MIB", "8", 1);
  amr::Mesh<2> mesh({.blocks = {1, 1}, .block_cells = 512, .levels = 2, .device = amr::Device::cuda});
  Field u(mesh, "u");
  unit::fill_with_noise(u, 0, 1);
  const double before = total(u);
  mesh.refine({0, 0});
  unit::expect_error({"out of memory", "8.00 MiB"}, [&] { mesh.regrid(); });
  std::_Exit(total(u) == before && !testing::Test::HasFailure() ? 0 : 1);
}

TEST_F(Emulator, ARegridThatDoesNotFitChangesNothing) {
  EXPECT_EXIT(regrid_in_little_memory(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace on_gpu
