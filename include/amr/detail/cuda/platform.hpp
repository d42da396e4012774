// All that differs in device code between CUDA, HIP, OpenMP and the emulator. A kernel is written as
//
//     __global__ void __launch_bounds__(128) name(AMR_DETAIL_THREAD_WITH(Parameters)) {
//       AMR_DETAIL_THREAD_BEGINS;
//       ... work ... this_thread ...
//     }
//
// where `work` is its one parameter. One that takes AMR_DETAIL_TEAM_WITH instead must do with any number of threads,
// and may use barriers on every platform.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/anywhere.hpp>
#include <amr/detail/cuda/api.hpp>

namespace amr::detail::cuda {

/// Without barriers, a tile's threads run once for each of these that the launch needs.
enum class Phase : std::uint8_t { boundaries, cells, totals };

}  // namespace amr::detail::cuda

// These enclose variables that lie in the device's memory.
#ifdef AMR_DETAIL_OPENMP
#define AMR_DETAIL_BEGIN_DEVICE_DATA _Pragma("omp begin declare target")
#define AMR_DETAIL_END_DEVICE_DATA _Pragma("omp end declare target")
#else
#define AMR_DETAIL_BEGIN_DEVICE_DATA
#define AMR_DETAIL_END_DEVICE_DATA
#endif

#if defined(AMR_DETAIL_OPENMP)
#include <amr/detail/cuda/teams.hpp>
#else
#include <amr/detail/cuda/warps.hpp>
#endif

namespace amr::detail::cuda {

template <auto Kernel>
constexpr Code code_of() {
  return {address_of<Kernel>, sizeof(decltype(parameters_of(Kernel)))};
}

/// These take integers.
template <class T>
__device__ __forceinline__ void add_atomically(T& word, T amount) {
#ifdef __CUDACC__
  atomicAdd(&word, amount);
#else
  __atomic_fetch_add(&word, amount, __ATOMIC_RELAXED);
#endif
}

template <class T>
__device__ __forceinline__ void raise_atomically(T& word, T least) {
#if defined(__CUDACC__)
  atomicMax(&word, least);
#elif defined(AMR_DETAIL_EMULATE_CUDA)
  word = word < least ? least : word;  // threads take turns only at barriers and shuffles
#else
  __atomic_fetch_max(&word, least, __ATOMIC_RELAXED);
#endif
}

/// It may be wrong in the last two bits.
__device__ __forceinline__ float quick_quotient(float a, float b) {
#if defined(AMR_DETAIL_NVCC_ON_DEVICE)
  return __fdividef(a, b);
#elif defined(__AMDGCN__)
  return a * __builtin_amdgcn_rcpf(b);
#else
  return a / b;
#endif
}

/// The same number. What follows from it is computed anew, where a compiler would hold earlier results in registers.
template <class Number>
__device__ __forceinline__ Number disguised(Number number) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(Number) == sizeof(int))
    asm volatile("" : "+r"(number));
  else
    asm volatile("" : "+l"(number));
#elif defined(__AMDGCN__)
  asm volatile("" : "+v"(number));
#endif
  return number;
}

}  // namespace amr::detail::cuda
