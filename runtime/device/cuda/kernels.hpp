// The runtime's own kernels. Each takes the parameter above it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/work.hpp>

namespace amr::detail::cuda {

inline constexpr int small_kernel_threads = 128;

/// The jobs of several fields. Thread blocks are dealt to the slices in order.
struct JobSlices {
  std::array<JobSlice, 24> slices;
};
extern const Code running_jobs;

struct Parcel {
  static constexpr std::size_t capacity = 2048;
  std::byte* to;
  std::size_t size;
  std::array<std::byte, capacity> bytes;
};
extern const Code unpacking;

/// Part of an upload, for one thread block. It starts at a whole word on both sides.
struct Piece {
  using Word = std::uint64_t;
  std::byte* to;
  std::size_t offset;
  std::size_t size;
};
struct Scattering {
  const std::byte* arrived;
  const Piece* pieces;
};
extern const Code scattering;

}  // namespace amr::detail::cuda
