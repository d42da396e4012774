#include "device/cuda/driver.hpp"

#include <cstdint>
#include <limits>

#include <amr/detail/cuda/api.hpp>

#include "device/cuda/calls.hpp"
#include "device/cuda/kernels.hpp"
#include "device/launcher.hpp"
#include "fail.hpp"

namespace amr::detail::cuda {
namespace {

int own_device = 0;

std::string version_text(int version) { return text(version / 1000, '.', version % 1000 / 10); }

std::uint64_t pool_attribute(cudaMemPoolAttr attribute) {
  cudaMemPool_t pool = nullptr;
  std::uint64_t value = 0;
  check(cudaDeviceGetDefaultMemPool(&pool, own_device), "finding the memory pool");
  check(cudaMemPoolGetAttribute(pool, attribute, &value), "asking the memory pool");
  return value;
}

Lack missing_piece() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return {"there is no NVIDIA driver", false};
  int devices = 0;
  const cudaError_t counted = cudaGetDeviceCount(&devices);
  if (counted == cudaErrorInsufficientDriver)
    return {text("the driver supports CUDA ", version_text(driver), ", but the program needs ",
                 version_text(CUDART_VERSION))};
  if (counted == cudaErrorNoDevice || (counted == cudaSuccess && devices == 0)) return {"there is no GPU", false};
  if (counted != cudaSuccess) return {text("there is no GPU that answers: ", cudaGetErrorString(counted))};
  own_device = rank_on_node() % devices;
  use_own_device();

  // Memory that is freed stays in the pool.
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  cudaError_t pooled = cudaDeviceGetDefaultMemPool(&pool, own_device);
  if (pooled == cudaSuccess) pooled = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
  if (pooled != cudaSuccess) return {text("the GPU has no memory pool: ", cudaGetErrorString(pooled))};

  cudaFuncAttributes kernel{};
  if (const cudaError_t loaded = cudaFuncGetAttributes(&kernel, unpacking.address()))
    return {text("the GPU cannot run this build: ", cudaGetErrorString(loaded), ". Check CMAKE_CUDA_ARCHITECTURES")};
  return {};
}

}  // namespace

Lack open_device() {
  Lack missing = missing_piece();
  cudaGetLastError();
  return missing;
}

void use_own_device() {
  thread_local const cudaError_t chosen = cudaSetDevice(own_device);
  static_cast<void>(chosen);  // a failure shows in the next call
}

bool is_hardware() { return true; }

int warp_lanes() { return 32; }

std::size_t available_bytes() {
  use_own_device();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free + pool_attribute(cudaMemPoolAttrReservedMemCurrent) - pool_attribute(cudaMemPoolAttrUsedMemCurrent);
}

WayFacts facts_of(const Code& code, std::size_t shared_bytes) {
  const auto attribute = [](cudaDeviceAttr asked) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, asked, own_device), "asking about the GPU");
    return static_cast<double>(value);
  };
  // Memory moves a word on both edges of its clock, which is given in kHz.
  static const double bandwidth =
      2e3 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  cudaFuncAttributes kernel{};
  int residents = 0;
  check(cudaFuncGetAttributes(&kernel, code.address()), "asking about a kernel");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&residents, code.address(), kernel_threads, shared_bytes),
        "asking about a kernel");
  WayFacts facts;
  facts.registers = kernel.numRegs;
  facts.occupancy = residents * kernel_threads / attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  facts.peak_bandwidth = bandwidth;
  return facts;
}

}  // namespace amr::detail::cuda
