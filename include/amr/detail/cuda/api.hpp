// CUDA's runtime interface: the real one, or the emulator's.
#pragma once

#ifdef AMR_DETAIL_EMULATE_CUDA
#include <amr/detail/cuda/emulated.hpp>
#else
#include <cuda_runtime.h>
#endif

namespace amr::detail::cuda {

/// A `Start`. All work goes to the default stream, so it runs in order.
template <auto Kernel>
int start(unsigned blocks, unsigned threads, void* parameters) {
  return cudaLaunchKernel(Kernel, dim3{blocks}, dim3{threads}, &parameters, 0, nullptr);
}

}  // namespace amr::detail::cuda
