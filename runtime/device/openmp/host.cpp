// CUDA's host interface, through OpenMP's. Every call has finished when it returns.
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>

#include <amr/detail/cuda/stand_in.hpp>

#include "device/cuda/driver.hpp"
#include "device/host_memory.hpp"
#include "device/launcher.hpp"
#include "device/openmp/target.hpp"

namespace amr::detail::cuda {

/// Generated code takes the stream for the number of the device.
struct Queue {
  int device = 0;
};

struct Moment {
  std::chrono::steady_clock::time_point time;
};

namespace {

/// Teams that need shared memory are at most so many, which is enough to fill a GPU.
constexpr unsigned most_sharing_teams = 2048;
constexpr std::size_t alignment = 256;

Queue queue;

/// OpenMP promises no alignment, so each array starts a little way into its allocation.
class Allocations {
 public:
  void* allocate(std::size_t bytes) {
    if (!offloads_to_gpu && !fits_in_host(static_cast<double>(bytes))) return nullptr;
    auto* given = static_cast<std::byte*>(omp_target_alloc(bytes + alignment, queue.device));
    if (given == nullptr) return nullptr;
    void* aligned = given + (-reinterpret_cast<std::uintptr_t>(given) % alignment);
    const std::lock_guard lock(guard_);
    given_[aligned] = given;
    return aligned;
  }

  bool release(void* memory) {
    const std::lock_guard lock(guard_);
    const auto entry = given_.extract(memory);
    if (entry) omp_target_free(entry.mapped(), queue.device);
    return !entry.empty();
  }

 private:
  std::mutex guard_;
  std::map<void*, void*> given_;
};

Allocations& allocations() {
  // Never destroyed, so that static fields may use it to the end.
  static auto* const all = new Allocations;
  return *all;
}

/// For the parameters and the shared memory of a launch. It only grows.
std::byte* launch_memory(std::size_t bytes) {
  static void* memory = nullptr;
  static std::size_t size = 0;
  if (bytes > size) {
    allocations().release(memory);
    memory = allocations().allocate(2 * bytes);
    size = memory != nullptr ? 2 * bytes : 0;
  }
  return static_cast<std::byte*>(memory);
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  const Call& call = *static_cast<const Call*>(kernel);
  const auto rounded = [](std::size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
  // A CPU's team is one core, which then needs no barriers.
  const unsigned most_teams = offloads_to_gpu ? (shared_bytes > 0 ? most_sharing_teams : blocks.x)
                                              : std::min(omp_get_max_threads(), omp_get_num_procs());
  const unsigned teams = std::min(blocks.x, most_teams);
  std::byte* memory = launch_memory(rounded(call.parameter_bytes) + (teams * rounded(shared_bytes)));
  if (memory == nullptr) return cudaErrorMemoryAllocation;
  if (const cudaError_t status =
          cudaMemcpyAsync(memory, arguments[0], call.parameter_bytes, cudaMemcpyHostToDevice, stream))
    return status;
  call.run_teams(memory, {blocks.x, threads.x, queue.device, static_cast<int>(teams),
                          offloads_to_gpu ? static_cast<int>(threads.x) : std::max(omp_get_teams_thread_limit(), 1),
                          memory + rounded(call.parameter_bytes), rounded(shared_bytes)});
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  const bool goes_up = kind == cudaMemcpyHostToDevice;
  const int host = omp_get_initial_device();
  return bytes == 0 || omp_target_memcpy(to, from, bytes, 0, 0, goes_up ? queue.device : host,
                                         goes_up ? host : queue.device) == 0
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  fill_on_device(memory, value, bytes, queue.device);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  *memory = allocations().allocate(bytes);
  return *memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}
cudaError_t cudaFree(void* memory) { return allocations().release(memory) ? cudaSuccess : cudaErrorInvalidValue; }
cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(memory, bytes);
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); }

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  *memory = std::malloc(bytes);
  return *memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}
cudaError_t cudaFreeHost(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = &queue;
  return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new Moment;
  return cudaSuccess;
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  event->time = std::chrono::steady_clock::now();
  return cudaSuccess;
}
cudaError_t cudaEventQuery(cudaEvent_t /*event*/) { return cudaSuccess; }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "omp_target_alloc" : "omp_target_memcpy";
}
const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "the device refused";
}

Lack open_device() {
  // It counts only those for which the program has code.
  const int devices = omp_get_num_devices();
  if (devices == 0) return {"there is no device for the target that AMR_OFFLOAD names", false};
  queue.device = rank_on_node() % devices;
  return {};
}

void use_own_device() {}

bool is_hardware() { return offloads_to_gpu; }

int warp_lanes() { return 32; }

WayFacts facts_of(const Code& /*code*/, std::size_t /*shared_bytes*/) { return {}; }

/// OpenMP cannot ask for that, so it is found by trial, to a sixteenth.
std::size_t available_bytes() {
  if (!offloads_to_gpu) return available_host_bytes();
  const auto fits = [](std::size_t bytes) { return allocations().release(allocations().allocate(bytes)); };
  std::size_t bytes = std::size_t{1} << 40;
  while (bytes > 0 && !fits(bytes)) bytes /= 2;
  for (std::size_t more = bytes / 2, least = bytes / 16; more >= least && more > 0; more /= 2)
    if (fits(bytes + more)) bytes += more;
  return bytes;
}

}  // namespace amr::detail::cuda
