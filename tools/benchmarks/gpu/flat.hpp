// Tuned CUDA kernels on flat arrays. Each `Code` takes the parameters that are named above it.
#pragma once

#include <array>
#include <cstdint>

#include <amr/detail/cuda/work.hpp>

#include "kernels.amr.hpp"  // the dendrite's

namespace bench::gpu {

using amr::detail::cuda::Code;

inline constexpr int threads_log2 = 8;
inline constexpr int threads = 1 << threads_log2;  ///< in a thread block
inline constexpr int pack_bytes = 16;              ///< the widest load

/// A thread moves one pack.
struct Copy {
  const void* from;
  void* to;
};
Code copy_kernel();

/// A thread compares one pack, and raises `differs` to 1 unless the bits are equal.
struct Comparison {
  const void* one;
  const void* other;
  std::int64_t packs;
  int* differs;
};
Code comparison_kernel();

/// A cube with ghost cells, whose rows start on 128 bytes. The pointers are to the first cell.
template <class T>
struct Diffusion {
  const T* u;
  T* next;
  int row;
  int plane;
  int edge_log2;
  int width_log2;  ///< of a thread block along x, in threads
  int steps;       ///< that a thread marches along z
};
/// A thread takes one cell along x, or a pack of them. Marches of 1, 2, 4 and 8 steps are unrolled in full.
template <class Stencil, class T>
Code diffusion_kernel(bool is_packed, int steps);

/// A square without ghost cells, between insulating boundaries.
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
std::array<Code, 4> growth_kernels();

}  // namespace bench::gpu
