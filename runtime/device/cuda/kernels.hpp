// The runtime's own kernels. Each function is a `Start` for the parameter named above it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/work.hpp>

#include "device/total.hpp"

namespace amr::detail::cuda {

inline constexpr int small_kernel_threads = 128;

/// The jobs of several fields. Thread blocks are dealt to the slices in order.
struct JobSlices {
  std::array<JobSlice, 24> slices;
};
int start_jobs(unsigned blocks, unsigned threads, void* parameters);

struct Parcel {
  static constexpr std::size_t capacity = 2048;
  std::byte* to;
  unsigned size;
  std::array<std::byte, capacity> bytes;
};
int start_unpacking(unsigned blocks, unsigned threads, void* parameters);

/// Takes the partial results of all pieces into totals. The thread blocks are a multiple of the components.
struct Folding {
  const Partial* partials;
  std::int64_t pieces;
  Total* totals;
  Reduction reduction;
  ResultType type;
};
int start_folding(unsigned blocks, unsigned threads, void* parameters);

/// Raises each block's tag to that of its pieces, with a thread for each piece.
struct Tagging {
  const Partial* partials;
  std::int64_t pieces;
  int pieces_per_block_log2;
  int* tags;
};
int start_tagging(unsigned blocks, unsigned threads, void* parameters);

}  // namespace amr::detail::cuda
