// Hand-tuned CUDA kernels on flat arrays. Each `Start` takes the parameters that are named above it.
#pragma once

#include <array>
#include <cstdint>

#include <amr/detail/cuda/work.hpp>

#include "dendrite/model.hpp"

namespace bench::gpu {

using amr::detail::cuda::Start;

inline constexpr int threads = 256;

/// A thread moves 16 bytes.
struct Copy {
  const void* from;
  void* to;
};
int start_copy(unsigned blocks, unsigned block_threads, void* parameters);

/// A cube with ghost cells, whose rows start on 128 bytes. The pointers are to the first cell.
template <class T>
struct Diffusion {
  const T* u;
  T* next;
  std::int64_t row;
  std::int64_t plane;
  int edge_log2;
  int width_log2;  ///< of a thread block along x, in threads
  int steps;       ///< that a thread marches along z
};
/// With one cell to a thread, and with 16 bytes of them.
template <class T>
std::array<Start, 2> diffusion_kernels();

/// A square without ghost cells, between insulating walls.
struct Growth {
  const float* phi;
  const float* u;
  float* next_phi;
  float* next_u;
  int edge_log2;
  int width_log2;
  dendrite::Model model;
  float inverse_h2;
  std::uint32_t step;
};
/// Kernel `n` gives a thread 2^n rows.
std::array<Start, 4> growth_kernels();

}  // namespace bench::gpu
