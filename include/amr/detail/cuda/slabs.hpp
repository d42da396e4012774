// Stages a wide footprint in shared memory.
#pragma once

#include <type_traits>

#include <amr/detail/cuda/columns.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace amr::detail::cuda {

/// The slabs from `Lower` to `Upper` steps ahead lie in a ring, with their margins. Beyond those the kernel reads only
/// the thread's own column, which is in registers, so a star needs one slab. The ring has a spare slab, which lets one
/// barrier a step suffice.
template <class S, class Shape, int Halo, Read R, int Lower, int Upper>
class Slabs {
  static constexpr int count = R.count;
  static constexpr Margins margins = margins_of(R.footprint, Shape::dimensions, Shape::width);
  static constexpr int left = margins.left;
  static constexpr int below = margins.below;
  static constexpr int row = margins.row;
  static constexpr int rows = margins.rows;
  static constexpr int slots = margins.slots;
  static constexpr int ring = Upper - Lower + 2;
  static constexpr Column own{0, 0, R.footprint.lower[Shape::march_axis], R.footprint.upper[Shape::march_axis]};

 public:
  static constexpr int first = R.first;
  static constexpr bool shares = true;

  __device__ __forceinline__ Slabs(const Tile<Shape>& tile, const Array& field, const HaloBinding* halos)
      : Slabs(Locator<S, Shape, R>(tile, field, halos[Halo])) {}

  __device__ __forceinline__ void advance(int step) {
    lowest_ = lowest_ + 1 == ring ? 0 : lowest_ + 1;
    own_.advance(step);
    put(own_, centre_);
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      if (places_[slot] < 0) continue;
      margin_[slot].advance(step);
      put(margin_[slot], places_[slot]);
    }
  }

  __device__ __forceinline__ void read(const Step& offset, S* to) const {
    if (offset.along < Lower || offset.along > Upper) return own_.read(offset, to);
    if (!holds<R.footprint>(offset.on_axes<Shape::dimensions>())) return;
#pragma unroll
    for (int c = 0; c < count; ++c) to[c] = slab(offset.along, c)[centre_ + offset.x + (offset.y * row)];
  }

 private:
  __device__ __forceinline__ explicit Slabs(const Locator<S, Shape, R>& locator) : own_(locator) {
    __shared__ S memory[Shape::tiles][ring * count * rows * row];
    const Tile<Shape>& tile = locator.tile();
    memory_ = memory[tile.member];
    const int x = left + (tile.lane % Shape::width);
    const int y = below + (tile.lane / Shape::width);
    centre_ = x + (y * row);
    prime(locator, 0, 0, centre_);
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      const int place = margin_place(tile.lane + (slot * Shape::lanes));
      places_[slot] = place;
      if (place < 0) continue;
      margin_[slot] = Margin(locator, (place % row) - x, (place / row) - y);
      prime(locator, (place % row) - x, (place / row) - y, place);
    }
  }

  /// Counts the rows below and above the tile first, and then the ends of its own rows. It gives -1 after the last.
  __device__ static int margin_place(int number) {
    constexpr int in_rows = (rows - Shape::height) * row;
    constexpr int ends = row - Shape::width;
    if (number < in_rows) return number < below * row ? number : number + (Shape::height * row);
    if constexpr (ends > 0) {
      const int end = (number - in_rows) % ends;
      const int y = (number - in_rows) / ends;
      if (y < Shape::height) return ((below + y) * row) + (end < left ? end : end + Shape::width);
    }
    return -1;
  }

  /// Fills one place of all slabs that the first step finds there already.
  __device__ __forceinline__ void prime(const Locator<S, Shape, R>& locator, int dx, int dy, int place) {
#pragma unroll 1
    for (int along = Lower; along < Upper; ++along) {
      const Source<S> source = locator.locate(0, {dx, dy, along});
#pragma unroll
      for (int c = 0; c < count; ++c) slab(along + 1, c)[place] = source.load(c);
    }
  }

  template <class Strand>
  __device__ __forceinline__ void put(const Strand& strand, int place) {
    S values[count]{};
    strand.read({0, 0, Upper}, values);
#pragma unroll
    for (int c = 0; c < count; ++c) slab(Upper, c)[place] = values[c];
  }

  [[nodiscard]] __device__ __forceinline__ S* slab(int along, int component) const {
    const int number = lowest_ + along - Lower;
    return memory_ + ((((number < ring ? number : number - ring) * count) + component) * rows * row);
  }

  using Margin = Strand<S, Shape, count, Column{0, 0, Upper, Upper}, true>;

  Strand<S, Shape, count, own, true> own_;
  Margin margin_[slots];
  int places_[slots];
  S* memory_;
  int centre_;
  int lowest_ = ring - 1;  ///< where the slab `Lower` steps ahead lies
};

/// `Edges` is the sum of those for which the slabs fit.
template <int Edges, class S, class Shape, int Halo, Read R, int Lower, int Upper>
using Staged =
    std::conditional_t<(Edges & Shape::width) != 0, Slabs<S, Shape, Halo, R, Lower, Upper>, Lookup<S, Shape, Halo, R>>;

}  // namespace amr::detail::cuda
// NOLINTEND(modernize-avoid-c-arrays)
