// The ways in which a GPU may run a kernel, and how each cuts blocks into tiles. It is plain C++.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include <amr/detail/geometry.hpp>

namespace amr::detail::cuda {

/// So many neighbouring columns of a reduction are joined before they are added exactly. Every warp has room for them.
inline constexpr int piece_columns = 32;
/// Without barriers, each thread leaves so much of each component in shared memory.
inline constexpr std::size_t partial_bytes = 16;
inline constexpr int kernel_threads_log2 = 7;
inline constexpr int kernel_threads = 1 << kernel_threads_log2;
/// Every GPU grants a thread block this much.
inline constexpr std::size_t most_shared_bytes = 48 << 10;

/// A thread takes `pack` cells along x, and marches `steps` cells along the last axis. Neither is more than the
/// smallest block's edge. No result depends on the way.
struct Way {
  int pack = 1;
  int steps = 1;
  bool unrolls = false;  ///< if so, the steps share their loads in registers
  bool shares = false;   ///< if so, the tile's stages or else its fields lie in shared memory
  /// Whether it can run on a layered mesh, where a tile lies in one layer. That needs a single cell to a thread, or a
  /// whole column.
  bool takes_layers = false;
  March march = March::none;
};

/// The steps of every way of a reduction, so that all add in one order. A layered mesh has one way only.
inline constexpr int reduction_steps = 4;

/// The cells of one thread.
AMR_DETAIL_ANYWHERE constexpr Index span_of(const Way& way, int dimensions) {
  return dimensions == 2 ? Index{way.pack, way.steps, 1} : Index{way.pack, 1, way.steps};
}

/// A tile is the part of a thread block that works on one block of the mesh. This gives its threads along each axis,
/// as logarithms. A layered mesh counts as 2D here.
constexpr Index tile_threads_log2(const Way& way, int dimensions, int edge_log2) {
  constexpr int widest_log2 = 5;
  Index threads{};
  for (int axis = 0, left = kernel_threads_log2; axis < dimensions; left -= threads[axis++]) {
    const int cells_log2 = axis == 0 ? std::min(edge_log2, widest_log2) : edge_log2;
    threads[axis] = std::min(left, cells_log2 - std::countr_zero(unsigned(span_of(way, dimensions)[axis])));
  }
  return threads;
}

/// Values that a tile keeps in shared memory: `bytes` for each point of a box that is `margins` larger than the tile.
struct SharedBox {
  Index margins;
  int bytes;
};

/// Doubles may follow an odd number of floats.
AMR_DETAIL_ANYWHERE constexpr int shared_room(int bytes) { return (bytes + 7) & ~7; }

/// For a thread block.
constexpr std::size_t shared_bytes(std::span<const SharedBox> boxes, const Way& way, int dimensions, int edge_log2) {
  const Index threads = tile_threads_log2(way, dimensions, edge_log2);
  std::size_t total = 0;
  for (const auto& [margins, bytes] : boxes) {
    int points = 1;
    for (int axis = 0; axis < 3; ++axis) points *= (span_of(way, dimensions)[axis] << threads[axis]) + margins[axis];
    total += shared_room(points * bytes);
  }
  return way.shares ? total << (kernel_threads_log2 - threads[0] - threads[1] - threads[2]) : 0;
}

}  // namespace amr::detail::cuda
