// All that generated CUDA code needs. It must come before any other header of the library.
#pragma once

#define AMR_DETAIL_CUDA_SOURCE

#include <amr/detail/carrier.hpp>
#include <amr/detail/cuda/fields.hpp>
#include <amr/detail/cuda/parameters.hpp>
#include <amr/detail/cuda/reduction.hpp>
#include <amr/detail/cuda/stage.hpp>
#include <amr/detail/cuda/transfers.hpp>
#include <amr/detail/cuda/upper_sides.hpp>
#include <amr/detail/cuda/user_code.hpp>
#include <amr/kernel.hpp>

#ifdef __FAST_MATH__
#error "amrcc's kernels promise exact arithmetic: compile this file without -ffast-math"
#endif
