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

namespace amr::detail::emulated {

enum cudaError_t : int {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchFailure = 719,
};
enum cudaMemcpyKind : int { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };
/// There is one stream, and work that is given to the default one is refused.
using cudaStream_t = struct Queue*;
using cudaEvent_t = struct Moment*;
using cudaGraph_t = struct Graph*;
using cudaGraphExec_t = Graph*;
using cudaGraphNode_t = struct GraphNode*;
inline constexpr unsigned cudaStreamNonBlocking = 1;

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
  void (*invoke)(const void* parameters);
  std::size_t parameter_bytes;
};

template <auto Kernel>
void invoke(const void* parameters) {
  [&]<class Parameters>(void (*)(Parameters)) { Kernel(*static_cast<const Parameters*>(parameters)); }(Kernel);
}

struct cudaKernelNodeParams {
  void* func;  ///< a Call
  dim3 gridDim;
  dim3 blockDim;
  unsigned sharedMemBytes;
  void** kernelParams;
};

// These have plain names so that tests can take them out at link time.
extern "C" void amr_emulated_barrier();
extern "C" cudaError_t amr_emulated_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);

/// As much as the launch asked for. A gap follows it, and each thread block finds it full of NaNs.
std::byte* shared_memory();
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
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream);

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  return stream == nullptr ? cudaErrorInvalidValue : amr_emulated_copy(to, from, bytes, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(T& symbol, const void* from, std::size_t bytes, std::size_t /*offset*/,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(&symbol, from, bytes, kind, stream);
}

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

// Each node of a graph must depend on the one before it.
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   std::size_t count, const cudaKernelNodeParams* launch);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);

inline void __syncthreads() { amr_emulated_barrier(); }
[[noreturn]] inline void __trap() { __builtin_trap(); }

template <class T>
T __ldg(const T* address) {
  return *address;
}

inline float __fdividef(float a, float b) { return a / b; }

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
