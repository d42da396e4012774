// What an amr::In reads through, in CUDA source.
//
// It is plain data, which generated code makes from constants. So a read at a constant offset folds to one load, and
// whatever nvcc inlines or leaves, no read is a call through a pointer. Nothing here branches: nvcc works on every copy
// many times before it learns the constants, and branches would double its time.
#pragma once

#include <cstdint>
#include <utility>

#include <amr/detail/cuda/platform.hpp>
#include <amr/detail/element.hpp>

namespace amr::detail::cuda {

/// Where a thread's cells lie in their block.
struct Frame {
  Index cell{};  ///< the first
  /// Masks that round an offset down to a multiple of the thread's span. Offsets that agree in that lie in one block.
  Index whole{-1, -1, -1};
  int edge_log2 = 0;
  int roams = 0;  ///< 1 if offsets are not constants, so that a test for the thread's own cells would not pay
  int depth = 0;  ///< the cells of a block along z, or 0 if they are sure to be as many as along x

  [[nodiscard]] AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE int blocks_on(int axis, int whole_offset) const {
    const int at = cell[axis] + whole_offset;
    const int found = axis == 2 && depth != 0 ? (at >> 31) | (at >= depth ? 1 : 0) : at >> edge_log2;
    return (whole_offset | roams) == 0 ? 0 : found;
  }
};

/// The block table of values that need none.
AMR_DETAIL_BEGIN_DEVICE_DATA
static __device__ const std::int64_t no_table = 0;
AMR_DETAIL_END_DEVICE_DATA

/// One component of a field, as a thread sees it. Offsets count from the thread's first cell.
template <class S>
struct Source {
  static constexpr int unbounded = 1 << 30;

  const S* own;
  Index stride;
  int beyond;  ///< 0 if the strides lead to all that is read, and -1 if they lead only to the thread's own cells
  const std::int64_t* table;  ///< at the block's own direction
  const S* values;
  const S* halo_buffers;
  /// An array is read whole, but its components may have halos of different widths.
  Index lower{-unbounded, -unbounded, -unbounded};
  Index upper{unbounded, unbounded, unbounded};

  __device__ static Source plain(const S* centre, const Index& strides) {
    return {centre, strides, 0, &no_table, centre, centre};
  }

  /// Requires a point that lies one block away at most.
  [[nodiscard]] AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE const S* locate(const Frame& frame, int x, int y, int z) const {
    const int whole_x = x & frame.whole[0];
    const int whole_y = y & frame.whole[1];
    const int whole_z = z & frame.whole[2];
    const int direction =
        frame.blocks_on(0, whole_x) + (3 * frame.blocks_on(1, whole_y)) + (9 * frame.blocks_on(2, whole_z));
    const Region region = Region::unpack(table[direction & beyond]);
    const S* in_halo_buffers = halo_buffers;
    const S* in_values = values;
    const int cell = frame.cell[0] + (region.row * (frame.cell[1] + (region.rows * frame.cell[2])));
    const S* far = (region.in_halo_buffer ? in_halo_buffers : in_values) + region.origin + cell +
                   (region.row * (y + (region.rows * z))) + x;
    const S* near = own + ((y * stride[1]) + (z * stride[2])) + (x * stride[0]);
    return ((whole_x | whole_y | whole_z | frame.roams) & beyond) == 0 ? near : far;
  }

  [[nodiscard]] AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE bool holds(int x, int y, int z) const {
    return x >= lower[0] && x <= upper[0] && y >= lower[1] && y <= upper[1] && z >= lower[2] && z <= upper[2];
  }
};

template <class T>
struct Sources {
  Frame frame;
  Source<ScalarOf<T>> of[Components<T>::count];  // NOLINT(modernize-avoid-c-arrays)
};

template <class T>
struct Window {
  const Sources<T>* sources;
  int x = 0;
  int y = 0;
  int z = 0;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Window shifted(int dx, int dy, int dz) const {
    return {sources, x + dx, y + dy, z + dz};
  }

  [[nodiscard]] AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE T read() const {
    if constexpr (Components<T>::count == 1)
      return T{*sources->of[0].locate(sources->frame, x, y, z)};
    else
      return read(std::make_integer_sequence<int, Components<T>::count>{});
  }

 private:
  template <int... C>
  [[nodiscard]] AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE T read(std::integer_sequence<int, C...> /*all*/) const {
    return {(sources->of[C].holds(x, y, z) ? *sources->of[C].locate(sources->frame, x, y, z) : ScalarOf<T>{})...};
  }
};

}  // namespace amr::detail::cuda
