// Keeps the results of a stage or a flux in registers or in shared memory.
#pragma once

#include <amr/detail/cuda/columns.hpp>
#include <amr/detail/stages.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace amr::detail::cuda {

/// The kernel calls it at the offsets in the box of `Calls`. `FluxAxis` is -1 for a stage. `Edges` is the sum of those
/// for which its slabs fit in shared memory. With any other, each call computes its own result.
///
/// `compute(step, offset)` gives the result at that offset from the thread's point.
template <class R, class Shape, int Number, Footprint Calls, int FluxAxis, int Edges>
class Stage {
  using Result = Numbers<R>;
  using S = typename Result::Type;
  static constexpr int D = Shape::dimensions;
  static constexpr int count = Result::count;
  static constexpr int lower = Calls.lower[Shape::march_axis];
  static constexpr int upper = Calls.upper[Shape::march_axis];
  static constexpr int first_x = Calls.lower[0];
  static constexpr int first_y = D == 3 ? Calls.lower[1] : 0;
  static constexpr int row = margins_of(Calls, D, Shape::width).row;
  static constexpr int slab_size = row * margins_of(Calls, D, Shape::width).rows;
  /// A spare slab lets one barrier a step suffice.
  static constexpr int ring = upper - lower + 2;
  static constexpr bool is_column = slab_size == Shape::lanes;

 public:
  /// Whether a barrier must follow `advance`.
  static constexpr bool shares = !is_column && (Edges & Shape::width) != 0;

  __device__ Stage(const Tile<Shape>& tile, const HaloBinding* flux) : tile_(&tile), flux_(flux) {}

  template <class Compute>
  __device__ __forceinline__ void advance(int step, const Compute& compute) {
    if constexpr (is_column || shares) {
#pragma unroll 1
      for (int along = step == 0 ? lower : upper; along <= upper && tile_->active; ++along) {
        if constexpr (is_column) {
          push(computed(step, {first_x, first_y, along}, compute));
        } else {
          newest_ = newest_ + 1 == ring ? 0 : newest_ + 1;
#pragma unroll 1
          for (int place = tile_->lane; place < slab_size; place += Shape::lanes) {
            const R result =
                computed(step, {first_x + (place % row) - own_x(), first_y + (place / row) - own_y(), along}, compute);
#pragma unroll
            for (int c = 0; c < count; ++c) slab(upper)[(c * slab_size) + place] = Result::get(result, c);
          }
        }
      }
    }
  }

  template <class Compute>
  __device__ __forceinline__ void read(int step, const Index& at, void* result, const Compute& compute) const {
    const Step offset = Step::of<D>(at[0], at[1], at[2]);
    if constexpr (is_column) {
#pragma unroll
      for (int along = lower; along <= upper; ++along)
        if (offset.along == along) *static_cast<R*>(result) = column_[along - lower];
    } else if constexpr (shares) {
      const int place = own_x() + offset.x - first_x + ((own_y() + offset.y - first_y) * row);
#pragma unroll
      for (int c = 0; c < count; ++c) Result::set(result, c, slab(offset.along)[(c * slab_size) + place]);
    } else {
      *static_cast<R*>(result) = computed(step, offset, compute);
    }
  }

 private:
  [[nodiscard]] __device__ int own_x() const { return tile_->lane % Shape::width; }
  [[nodiscard]] __device__ int own_y() const { return tile_->lane / Shape::width; }

  template <class Compute>
  __device__ __forceinline__ R computed(int step, const Step& offset, const Compute& compute) const {
    const Index by = offset.on_axes<D>();
    R result = compute(step, by);
    if constexpr (FluxAxis >= 0) {
      const Index moved = Step{offset.x, offset.y, step + offset.along}.on_axes<D>();
      const Index cell{tile_->cell[0] + moved[0], tile_->cell[1] + moved[1], tile_->cell[2] + moved[2]};
      const FinerFace<S, D, FluxAxis> face(*flux_, tile_->block, tile_->edge_log2, cell[FluxAxis]);
      if (face.exists())
#pragma unroll
        for (int c = 0; c < count; ++c) Result::set(&result, c, face.mean(cell, c));
    }
    return result;
  }

  __device__ __forceinline__ void push(const R& result) {
#pragma unroll
    for (int number = 0; number < upper - lower; ++number) column_[number] = column_[number + 1];
    column_[upper - lower] = result;
  }

  [[nodiscard]] __device__ __forceinline__ S* slab(int along) const {
    __shared__ S memory[Shape::tiles][ring][count * slab_size];
    const int number = newest_ - (upper - along);
    return memory[tile_->member][number < 0 ? number + ring : number];
  }

  const Tile<Shape>* tile_;
  const HaloBinding* flux_;
  R column_[is_column ? upper - lower + 1 : 1]{};
  int newest_ = 0;
};

}  // namespace amr::detail::cuda
// NOLINTEND(modernize-avoid-c-arrays)
