// Computes the results of a stage or a flux ahead of the kernel's calls.
#pragma once

#include <cstddef>

#include <amr/detail/cuda/tile.hpp>
#include <amr/detail/stages.hpp>

namespace amr::detail::cuda {

/// The kernel calls it at the offsets in the box of `Calls`. `FluxAxis` is -1 for a stage. A way that shares computes
/// each result once for the tile. In any other, a stage is a plain call, and a cell computes the fluxes of its faces.
///
/// `compute(by)` gives the result at that offset from the thread's first cell.
template <class R, class Tile, Footprint Calls, int FluxAxis>
class Stage {
  using Result = Numbers<R>;
  using S = typename Result::Type;
  static constexpr int count = Result::count;

 public:
  /// In a way that shares, a barrier must follow.
  template <class Compute>
  __device__ __forceinline__ Stage(const Tile& tile, const HaloBinding* flux, [[maybe_unused]] std::byte*& memory,
                                   [[maybe_unused]] const Compute& compute)
      : tile_(&tile), flux_(flux) {
    if constexpr (Tile::shares) {
      constexpr Footprint calls = Calls;
      const TileBox<S, count> box(tile, calls, memory);
      tile.for_each_point(box.size, [&](int at, const Index& point) AMR_DETAIL_INLINED_LAMBDA {
        store(box.offset(point), compute, box.first + at, box.points());
      });
      box_ = box;
    }
  }

  /// Around the cell that lies `by` from the thread's first. They hold until the next call.
  template <class Compute>
  __device__ __forceinline__ StageResults results(int function, StageKey key, const Index& by,
                                                  [[maybe_unused]] const Compute& compute) {
    if constexpr (Tile::shares) {
      const Index stride = box_.stride();
      return {function,  key,  box_.own() + (by[0] + (by[1] * stride[1]) + (by[2] * stride[2])), stride, box_.points(),
              sizeof(R), false};
    } else if constexpr (FluxAxis >= 0) {
      Index step{};
      step[FluxAxis] = 1;
      store(by, compute, faces_, 2);
      store({by[0] + step[0], by[1] + step[1], by[2] + step[2]}, compute, faces_ + 1, 2);
      return {function, key, faces_, step, 2, sizeof(R), true};
    } else {
      return {-1, key, nullptr, {}, 0, 0, false};
    }
  }

 private:
  template <class Compute>
  __device__ __forceinline__ void store(const Index& by, const Compute& compute, S* to, int stride) const {
    R result = compute(by);
    if constexpr (FluxAxis >= 0) {
      const Index cell{tile_->cell[0] + by[0], tile_->cell[1] + by[1], tile_->cell[2] + by[2]};
      const FinerFace<S, Tile::dimensions, FluxAxis> face(*flux_, tile_->block, tile_->edge_log2, tile_->is_layered(),
                                                          cell[FluxAxis]);
      if (face.exists())
#pragma unroll
        for (int c = 0; c < count; ++c) Result::set(&result, c, face.mean(cell, c));
    }
#pragma unroll
    for (int c = 0; c < count; ++c) to[c * stride] = Result::get(result, c);
  }

  const Tile* tile_;
  const HaloBinding* flux_;
  TileBox<S, count> box_;
  S faces_[2 * count];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace amr::detail::cuda
