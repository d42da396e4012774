// The host's interface to a GPU: CUDA's own, or one that stands in for it.
#pragma once

#include <amr/detail/cuda/work.hpp>

#if defined(AMR_DETAIL_EMULATE_CUDA) || defined(AMR_DETAIL_HIP) || defined(AMR_DETAIL_OPENMP)
#include <amr/detail/cuda/stand_in.hpp>
#else
#include <cuda_runtime.h>
#endif

namespace amr::detail::cuda {

#if defined(AMR_DETAIL_HIP)
inline constexpr Device platform = Device::hip;
#elif defined(AMR_DETAIL_OPENMP)
inline constexpr Device platform = Device::openmp;
#else
inline constexpr Device platform = Device::cuda;
#endif

/// OpenMP promises no number of threads, so a team goes through those of a thread block in loops, which cannot wait
/// for each other half way.
inline constexpr bool has_barriers = platform != Device::openmp;

/// The nearest way that this platform has.
constexpr Way available(Way way) {
  way.shares &= has_barriers;
  return way;
}

}  // namespace amr::detail::cuda
