// CUDA's host interface, through HIP's. The two agree on the numbers of their errors and of their kinds of copy.
#include <hip/hip_runtime_api.h>

#include <cstring>

#include <amr/detail/cuda/stand_in.hpp>

#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/kernels.hpp"
#include "device/launcher.hpp"
#include "fail.hpp"

namespace amr::detail::cuda {
namespace {

static_assert(int{hipErrorOutOfMemory} == cudaErrorMemoryAllocation && int{hipErrorNotReady} == cudaErrorNotReady &&
              int{hipErrorIllegalAddress} == cudaErrorIllegalAddress &&
              int{hipMemcpyHostToDevice} == cudaMemcpyHostToDevice &&
              int{hipMemcpyDeviceToHost} == cudaMemcpyDeviceToHost);

int own_device = 0;
hipDeviceProp_t properties;

cudaError_t from_hip(hipError_t status) { return static_cast<cudaError_t>(status); }
hipStream_t to_hip(cudaStream_t stream) { return reinterpret_cast<hipStream_t>(stream); }
hipEvent_t to_hip(cudaEvent_t event) { return reinterpret_cast<hipEvent_t>(event); }

/// Parameters go through pinned memory to a place of their own on the device. The host waits only when it has gone
/// round.
class ParameterRing {
 public:
  hipError_t send(const void* parameters, std::size_t bytes, hipStream_t stream, void** arrived) {
    hipError_t status = hipSuccess;
    if (on_host_ == nullptr) status = hipHostMalloc(&on_host_, size);
    if (status == hipSuccess && on_device_ == nullptr) status = hipMalloc(&on_device_, size);
    if (status == hipSuccess && used_ + bytes > size) {
      status = hipStreamSynchronize(stream);
      used_ = 0;
    }
    if (status != hipSuccess) return status;
    const std::size_t at = std::exchange(used_, used_ + ((bytes + 255) / 256 * 256));
    std::memcpy(on_host_ + at, parameters, bytes);
    *arrived = on_device_ + at;
    return hipMemcpyAsync(*arrived, on_host_ + at, bytes, hipMemcpyHostToDevice, stream);
  }

 private:
  static constexpr std::size_t size = std::size_t{16} << 20;

  std::byte* on_host_ = nullptr;
  std::byte* on_device_ = nullptr;
  std::size_t used_ = 0;
};

const void* symbol_of(const Code& code) { return static_cast<const Call*>(code.address())->symbol; }

Lack missing_piece() {
  int devices = 0;
  const hipError_t counted = hipGetDeviceCount(&devices);
  if (counted == hipErrorNoDevice || (counted == hipSuccess && devices == 0)) return {"there is no GPU", false};
  if (counted != hipSuccess) return {text("there is no GPU that answers: ", hipGetErrorString(counted)), false};
  own_device = rank_on_node() % devices;
  use_own_device();
  if (const hipError_t asked = hipGetDeviceProperties(&properties, own_device))
    return {text("the GPU does not answer: ", hipGetErrorString(asked))};
  hipFuncAttributes kernel{};
  if (const hipError_t loaded = hipFuncGetAttributes(&kernel, symbol_of(unpacking)))
    return {text("the GPU, a ", properties.gcnArchName, ", cannot run this build: ", hipGetErrorString(loaded),
                 ". Check CMAKE_HIP_ARCHITECTURES")};
  return {};
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  static ParameterRing ring;
  const Call& call = *static_cast<const Call*>(kernel);
  void* parameters = nullptr;
  if (const hipError_t status = ring.send(arguments[0], call.parameter_bytes, to_hip(stream), &parameters))
    return from_hip(status);
  void* argument = static_cast<void*>(&parameters);
  return from_hip(hipLaunchKernel(call.symbol, blocks.x, threads.x, &argument, shared_bytes, to_hip(stream)));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return from_hip(hipMemcpyAsync(to, from, bytes, static_cast<hipMemcpyKind>(kind), to_hip(stream)));
}
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  return from_hip(hipMemsetAsync(memory, value, bytes, to_hip(stream)));
}

// HIP's pools are a beta, and a step allocates nothing. Freeing waits for the device, and so keeps the order.
cudaError_t cudaMalloc(void** memory, std::size_t bytes) { return from_hip(hipMalloc(memory, bytes)); }
cudaError_t cudaFree(void* memory) { return from_hip(hipFree(memory)); }
cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(memory, bytes);
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); }
cudaError_t cudaMallocHost(void** memory, std::size_t bytes) { return from_hip(hipHostMalloc(memory, bytes)); }
cudaError_t cudaFreeHost(void* memory) { return from_hip(hipHostFree(memory)); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return from_hip(hipStreamCreateWithFlags(reinterpret_cast<hipStream_t*>(stream), hipStreamNonBlocking));
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return from_hip(hipStreamSynchronize(to_hip(stream))); }

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return from_hip(hipEventCreate(reinterpret_cast<hipEvent_t*>(event)));
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return from_hip(hipEventDestroy(to_hip(event))); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return from_hip(hipEventRecord(to_hip(event), to_hip(stream)));
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return from_hip(hipEventQuery(to_hip(event))); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return from_hip(hipEventElapsedTime(milliseconds, to_hip(start), to_hip(end)));
}

cudaError_t cudaGetLastError() { return from_hip(hipGetLastError()); }
const char* cudaGetErrorName(cudaError_t error) { return hipGetErrorName(static_cast<hipError_t>(error)); }
const char* cudaGetErrorString(cudaError_t error) { return hipGetErrorString(static_cast<hipError_t>(error)); }

Lack open_device() {
  Lack missing = missing_piece();
  cudaGetLastError();
  return missing;
}

void use_own_device() {
  thread_local const hipError_t chosen = hipSetDevice(own_device);
  static_cast<void>(chosen);  // a failure shows in the next call
}

bool is_hardware() { return true; }

int warp_lanes() { return properties.warpSize; }

std::size_t available_bytes() {
  use_own_device();
  std::size_t free = 0;
  std::size_t total = 0;
  check(hipMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

WayFacts facts_of(const Code& code, std::size_t shared_bytes) {
  hipFuncAttributes kernel{};
  int residents = 0;
  check(hipFuncGetAttributes(&kernel, symbol_of(code)), "asking about a kernel");
  check(hipOccupancyMaxActiveBlocksPerMultiprocessor(&residents, symbol_of(code), kernel_threads, shared_bytes),
        "asking about a kernel");
  return {"", kernel.numRegs, 1.0 * residents * kernel_threads / properties.maxThreadsPerMultiProcessor,
          2e3 * properties.memoryClockRate * properties.memoryBusWidth / 8};
}

}  // namespace amr::detail::cuda
