// The platforms that run each thread of a launch by itself: CUDA, HIP and the emulator. See platform.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the names are CUDA's
#if defined(AMR_DETAIL_HIP)
#include <hip/hip_runtime.h>
// <cstring> has named only the host's.
namespace std {
using ::memcpy;
using ::memset;
}  // namespace std
// HIP's second bound counts other things, and its compiler finds the registers without one.
#undef __launch_bounds__
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
// A kernel may take only 4 KiB of parameters, so they lie in constant memory.
#define AMR_DETAIL_THREAD_WITH(...) const __attribute__((address_space(4))) __VA_ARGS__* __restrict__ given_work
#define AMR_DETAIL_OPEN_KERNEL const auto& work = ::amr::detail::cuda::generic(given_work)
#else
#define AMR_DETAIL_THREAD_WITH(...) const __grid_constant__ __VA_ARGS__ work
#define AMR_DETAIL_OPEN_KERNEL static_cast<void>(work)
#endif
#define AMR_DETAIL_TEAM_WITH AMR_DETAIL_THREAD_WITH

#ifdef AMR_DETAIL_EMULATE_CUDA
#include <amr/detail/cuda/emulated.hpp>
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#endif
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

#ifdef __CUDACC__
// nvcc defines this to register the file's kernels. A static mesh may run one and wait for its result, so no later
// start would do: the priority puts it before every constructor of the user's.
static void __sti____cudaRegisterAll() __attribute__((constructor(200)));
#endif

namespace amr::detail::cuda {

struct Thread {
#ifdef AMR_DETAIL_EMULATE_CUDA
  static unsigned block() { return emulated::seat.block; }
  static unsigned index() { return emulated::seat.index; }
  static unsigned count() { return emulated::seat.count; }
  static unsigned warp_lanes() { return emulated::lanes; }
  static std::byte* shared() { return emulated::shared_memory(); }
  static void barrier() { emulated::amr_emulated_barrier(); }
#else
  __device__ static unsigned block() { return blockIdx.x; }
  __device__ static unsigned index() { return threadIdx.x; }
  __device__ static unsigned count() { return blockDim.x; }
#ifdef AMR_DETAIL_HIP
  __device__ static unsigned warp_lanes() { return warpSize; }
#else
  __device__ static unsigned warp_lanes() { return 32; }
#endif
  /// As much as the launch asked for.
  __device__ static std::byte* shared() {
    extern __shared__ double amr_shared_memory[];  // NOLINT(modernize-avoid-c-arrays)
    return reinterpret_cast<std::byte*>(amr_shared_memory);
  }
  __device__ static void barrier() { __syncthreads(); }
#endif

  __device__ static constexpr bool is_in(Phase /*phase*/) { return true; }
  /// Its index if counting began so many warps on. Requires a power of two of threads.
  __device__ static unsigned rotated(unsigned warps) { return (index() - (warps * warp_lanes())) & (count() - 1); }

  /// The value of the thread so many further on, within its group of `piece_columns`. The whole warp must take part.
  template <class T>
  __device__ static T from_above(T value, unsigned apart) {
    static_assert(sizeof(T) <= sizeof(std::uint64_t));
#if defined(AMR_DETAIL_EMULATE_CUDA)
    const unsigned lane = index() % warp_lanes();
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    bits = emulated::exchange(bits, (lane % piece_columns) + apart < piece_columns ? lane + apart : lane);
    std::memcpy(&value, &bits, sizeof(T));
    return value;
#elif defined(AMR_DETAIL_HIP)
    return __shfl_down(value, apart, piece_columns);
#else
    return __shfl_down_sync(~0U, value, apart, piece_columns);
#endif
  }
};
using Team = Thread;

#ifdef AMR_DETAIL_HIP
template <class Parameters>
Parameters parameters_of(void (*kernel)(const __attribute__((address_space(4))) Parameters*));

template <class Parameters>
__device__ __forceinline__ const Parameters& generic(const __attribute__((address_space(4))) Parameters* work) {
  return *(const Parameters*)work;  // no other cast leaves an address space
}
#else
template <class Parameters>
Parameters parameters_of(void (*kernel)(Parameters));
#endif

template <auto Kernel>
const void* address_of() {
  using Parameters [[maybe_unused]] = decltype(parameters_of(Kernel));
#if defined(AMR_DETAIL_EMULATE_CUDA)
  static constexpr Call call{sizeof(Parameters),
                             [](const void* work) { Kernel(*static_cast<const Parameters*>(work)); }};
  return &call;
#elif defined(AMR_DETAIL_HIP)
  static const Call call{.parameter_bytes = sizeof(Parameters), .symbol = reinterpret_cast<const void*>(Kernel)};
  return &call;
#else
  return reinterpret_cast<const void*>(Kernel);
#endif
}

}  // namespace amr::detail::cuda

// What a kernel's body may use, besides `work`.
#define AMR_DETAIL_THREAD_BEGINS \
  AMR_DETAIL_OPEN_KERNEL;        \
  [[maybe_unused]] const ::amr::detail::cuda::Thread this_thread {}
