// The part of CUDA that amrcc uses, for a host compiler. The emulator in the runtime implements it.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the names are CUDA's
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
// One thread block runs at a time, and finds what the one before it left.
#define __shared__ static

namespace amr::detail::emulated {

enum cudaError_t : int {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchFailure = 719,
};
enum cudaMemcpyKind : int { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };
using cudaStream_t = std::nullptr_t;

/// Grids and thread blocks have one axis.
struct dim3 {
  unsigned x = 1;
};

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
/// Whether this process is the device.
inline bool is_device = false;

/// A kernel without its type.
struct Call {
  void (*kernel)();
  void (*invoke)(void (*kernel)(), const void* parameters);
};

// These have plain names so that tests can take them out at link time.
extern "C" void amr_emulated_barrier();
extern "C" cudaError_t amr_emulated_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);

cudaError_t launch(const Call& call, dim3 blocks, dim3 threads, const void* parameters, std::size_t bytes);
/// Waits for the whole warp, and returns the bits that `lane` gave.
std::uint64_t exchange(std::uint64_t bits, unsigned lane);

const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return amr_emulated_copy(to, from, bytes, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(T& symbol, const void* from, std::size_t bytes) {
  return amr_emulated_copy(&symbol, from, bytes, cudaMemcpyHostToDevice);
}

template <class Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters), dim3 blocks, dim3 threads, void** arguments,
                             std::size_t /*shared_bytes*/, cudaStream_t /*stream*/) {
  const auto invoke = [](void (*untyped)(), const void* parameters) {
    reinterpret_cast<void (*)(Parameters)>(untyped)(*static_cast<const Parameters*>(parameters));
  };
  return launch({reinterpret_cast<void (*)()>(kernel), invoke}, blocks, threads, arguments[0], sizeof(Parameters));
}

inline void __syncthreads() { amr_emulated_barrier(); }
[[noreturn]] inline void __trap() { __builtin_trap(); }

template <class T>
T __ldg(const T* address) {
  return *address;
}

/// Every lane of the warp must take part.
template <class T>
T __shfl_down_sync(unsigned /*mask*/, T value, unsigned delta, int width) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  const unsigned lane = threadIdx.x % 32;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = exchange(bits, (lane % width) + delta < static_cast<unsigned>(width) ? lane + delta : lane);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

// Threads take turns only at barriers and shuffles. There are no atomics on reals, whose order would matter.
template <std::integral T>
void atomicAdd(T* address, T value) {
  *address += value;
}
template <std::integral T>
void atomicMax(T* address, T value) {
  *address = std::max(*address, value);
}

}  // namespace amr::detail::emulated

using namespace amr::detail::emulated;
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
