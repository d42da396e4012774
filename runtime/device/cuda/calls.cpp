#include "device/cuda/calls.hpp"

#include <algorithm>
#include <limits>

#include <amr/detail/cuda/api.hpp>

#include "device/counters.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/kernels.hpp"
#include "fail.hpp"

namespace amr::detail::cuda {
namespace {

void note(std::int64_t CudaCounters::* counter) {
  use_own_device();
  count(counter);
}

template <class Allocate>
std::byte* allocate_with(std::size_t bytes, Allocate allocator) {
  note(&CudaCounters::allocations);
  void* memory = nullptr;
  const cudaError_t status = allocator(&memory);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory(bytes);
  }
  check(status, "allocating memory");
  return static_cast<std::byte*>(memory);
}

}  // namespace

void check(int status, std::string_view doing) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) return;
  cudaGetLastError();
  // These two come from a kernel that was launched before, and every later call repeats them.
  const bool is_late = error == cudaErrorIllegalAddress || error == cudaErrorLaunchFailure;
  fail("CUDA failed while ", doing, ": ", cudaGetErrorString(error), " (", cudaGetErrorName(error), ")",
       is_late ? ". The fault lies in an earlier launch, and the GPU's data are lost" : "");
}

// A failure to free is one that the next call reports, or comes after CUDA has shut down.
Buffer allocate(std::size_t bytes) {
  if (bytes == 0) return {};
  return {allocate_with(bytes, [&](void** memory) { return cudaMallocAsync(memory, bytes, nullptr); }),
          [](std::byte* freed) {
            use_own_device();
            cudaFreeAsync(freed, nullptr);
          }};
}

Buffer allocate_outside_pool(std::size_t bytes) {
  return {allocate_with(bytes, [&](void** memory) { return cudaMalloc(memory, bytes); }), cudaFree};
}

Buffer allocate_pinned(std::size_t bytes) {
  return {allocate_with(bytes, [&](void** memory) { return cudaMallocHost(memory, bytes); }), cudaFreeHost};
}

void zero(void* memory, std::size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, nullptr), "clearing memory");
}

void copy_to_device(void* to, std::span<const std::byte> host) {
  if (host.empty()) return;
  note(&CudaCounters::copies_to_device);
  note(&CudaCounters::synchronizations);
  check(cudaMemcpy(to, host.data(), host.size(), cudaMemcpyHostToDevice), "copying to the device");
}

void send_to_device(void* to, std::span<const std::byte> host) {
  for (std::size_t first = 0; first < host.size(); first += Parcel::capacity) {
    const auto part = host.subspan(first, std::min(Parcel::capacity, host.size() - first));
    Parcel parcel{static_cast<std::byte*>(to) + first, static_cast<unsigned>(part.size()), {}};
    std::ranges::copy(part, parcel.bytes.begin());
    launch(start_unpacking, 1, small_kernel_threads, &parcel, "a small copy");
  }
}

void copy_to_host(const void* from, std::span<std::byte> host) {
  note(&CudaCounters::copies_to_host);
  count(&CudaCounters::bytes_to_host, std::ssize(host));
  note(&CudaCounters::synchronizations);
  check(cudaMemcpy(host.data(), from, host.size(), cudaMemcpyDeviceToHost), "copying to the host");
}

void synchronize() {
  note(&CudaCounters::synchronizations);
  check(cudaStreamSynchronize(nullptr), "waiting for the device");
}

void launch(Start start, std::int64_t thread_blocks, int threads, void* parameters, const char* name) {
  if (thread_blocks > std::numeric_limits<int>::max()) fail(name, ": the mesh is too large for one launch");
  note(&CudaCounters::launches);
  if (const int status = start(static_cast<unsigned>(thread_blocks), threads, parameters))
    check(status, text("launching ", name));
}

void prepare(const Entry* entry, const char* name) {
  const char* advice = ". Run on the CPU, with AMR_DEVICE=cpu";
  if (entry == nullptr) fail(name, ": it was built without CUDA", advice);
  if (entry->obstacle != nullptr) fail(name, ": it cannot run on a GPU: ", entry->obstacle, advice);
  use_own_device();
  if (entry->copy_constants != nullptr) check(entry->copy_constants(), "copying constants");
}

}  // namespace amr::detail::cuda
