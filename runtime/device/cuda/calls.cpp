#include "device/cuda/calls.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "device/counters.hpp"
#include "device/cuda/kernels.hpp"
#include "device/cuda/stream.hpp"
#include "fail.hpp"

namespace amr::detail::cuda {
namespace {

/// After one of these, every call of the process fails: a fault of the hardware's memory or links, an illegal address,
/// a timeout, a failed assertion, a broken stack or instruction, a trap, and an error of unknown cause.
constexpr std::array sticky_errors{214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911, 999};

template <class Allocate>
std::byte* allocate_with(std::size_t bytes, Allocate allocator) {
  Stream::Locked()->after_launches();  // which may hold memory that was freed
  count(&CudaCounters::allocations);
  void* memory = nullptr;
  const cudaError_t status = allocator(&memory);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory(bytes);
  }
  check(status, "allocating memory");
  return static_cast<std::byte*>(memory);
}

void copy_and_wait(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  const Stream::Locked stream;
  check(cudaMemcpyAsync(to, from, bytes, kind, stream->after_all()),
        kind == cudaMemcpyHostToDevice ? "copying to the device" : "copying to the host");
  stream->wait();
}

}  // namespace

void check(int status, std::string_view doing) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) return;
  cudaGetLastError();
  fail(platform_of(platform).name, " failed while ", doing, ": ", cudaGetErrorString(error), " (",
       cudaGetErrorName(error), ")",
       std::ranges::count(sticky_errors, status) > 0
           ? ". The fault lies in an earlier launch, and the GPU's data are lost"
           : "");
}

Buffer allocate(std::size_t bytes) {
  if (bytes == 0) return {};
  return {
      allocate_with(bytes, [&](void** memory) { return cudaMallocAsync(memory, bytes, Stream::Locked()->handle()); }),
      [](std::byte* freed) { Stream::Locked()->free(freed); }};
}

Buffer allocate_outside_pool(std::size_t bytes) {
  return {allocate_with(bytes, [&](void** memory) { return cudaMalloc(memory, bytes); }), cudaFree};
}

Buffer allocate_pinned(std::size_t bytes) {
  return {allocate_with(bytes, [&](void** memory) { return cudaMallocHost(memory, bytes); }), cudaFreeHost};
}

Buffer upload(std::span<const std::byte> host) {
  Buffer buffer = allocate(host.size());
  const Stream::Locked stream;
  if (host.size() > Uploads::most_bytes) {
    copy_to_device(buffer.get(), host);
  } else if (!host.empty()) {
    if (stream->uploads().bytes() + host.size() > Uploads::most_bytes) stream->after_all();
    stream->uploads().add(buffer.get(), host);
  }
  return buffer;
}

void zero(void* memory, std::size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, Stream::Locked()->after_launches()), "clearing memory");
}

void copy_to_device(void* to, std::span<const std::byte> host) {
  if (host.empty()) return;
  count(&CudaCounters::copies_to_device);
  copy_and_wait(to, host.data(), host.size(), cudaMemcpyHostToDevice);
}

void send_to_device(void* to, std::span<const std::byte> host) {
  for (std::size_t first = 0; first < host.size(); first += Parcel::capacity) {
    const auto part = host.subspan(first, std::min(Parcel::capacity, host.size() - first));
    Parcel parcel{static_cast<std::byte*>(to) + first, part.size(), {}};
    std::ranges::copy(part, parcel.bytes.begin());
    launch(unpacking, {1, small_kernel_threads}, &parcel, "a small copy");
  }
}

void copy_to_host(const void* from, std::span<std::byte> host) {
  count(&CudaCounters::copies_to_host);
  count(&CudaCounters::bytes_to_host, std::ssize(host));
  copy_and_wait(host.data(), from, host.size(), cudaMemcpyDeviceToHost);
}

void synchronize() { Stream::Locked()->wait(); }

KernelCall call_of(const Code& code, const Grid& grid, const void* parameters, const char* name) {
  if (grid.thread_blocks > std::numeric_limits<int>::max()) fail(name, ": the mesh is too large for one launch");
  count(&CudaCounters::launches);
  const auto* bytes = static_cast<const std::byte*>(parameters);
  return {code.address(), grid, {bytes, bytes + code.parameter_bytes}, name};
}

void launch(const Code& code, const Grid& grid, const void* parameters, const char* name) {
  Stream::Locked()->launch(call_of(code, grid, parameters, name));
}

void prepare(const Entry* entry, const char* name) {
  const char* advice = ". Run on the CPU, with AMR_DEVICE=cpu";
  if (entry == nullptr) fail(name, ": it was built without ", platform_of(platform).name, advice);
  if (entry->obstacle != nullptr) fail(name, ": it cannot run on a GPU: ", entry->obstacle, advice);
  if (entry->copy_constants != nullptr) check(entry->copy_constants(Stream::Locked()->handle()), "copying constants");
}

}  // namespace amr::detail::cuda
