// All that generated CUDA code needs. It must come before any other header of the library.
#pragma once

#define AMR_DETAIL_CUDA_SOURCE

#ifdef __HIP__
// Clang takes their deduction guides for the host's otherwise.
#pragma clang force_cuda_host_device begin
#include <array>
#include <span>
#include <tuple>
#include <utility>
#pragma clang force_cuda_host_device end
#elif defined(AMR_DETAIL_OPENMP)
// A defaulted comparison refers to its constants.
#pragma omp begin declare target
#include <compare>
#pragma omp end declare target
#endif

// First, since it gives the others the device's library.
#include <amr/detail/cuda/platform.hpp>
//
#include <amr/detail/carrier.hpp>
#include <amr/detail/cuda/fields.hpp>
#include <amr/detail/cuda/parameters.hpp>
#include <amr/detail/cuda/particles.hpp>
#include <amr/detail/cuda/reduction.hpp>
#include <amr/detail/cuda/stage.hpp>
#include <amr/detail/cuda/transfers.hpp>
#include <amr/detail/cuda/upper_sides.hpp>
#include <amr/detail/cuda/user_code.hpp>
#include <amr/kernel.hpp>

#ifdef __FAST_MATH__
#error "amrcc's kernels promise exact arithmetic: compile this file without -ffast-math"
#endif
