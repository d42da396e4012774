// Finds the values around a tile, through the block table.
#pragma once

#include <cstdint>

#include <amr/detail/cuda/tile.hpp>

namespace amr::detail::cuda {

/// A value of a field, and the strides that lead to the next slab's and the next component's.
template <class S>
struct Source {
  const S* first;
  int slab;
  std::int64_t component;

  [[nodiscard]] __device__ S load(int number) const { return __ldg(first + (number * component)); }
};

/// The values that lie in one direction from a block, in a neighbour or in a strip.
struct Region {
  std::uintptr_t origin;  ///< where the block's own first cell would lie, if they went on that far
  int row;
  int slab;
  std::int64_t component;
};

/// The components of one Read, which is number `Halo` of its kernel.
template <class S, class Shape, int Halo, Read R>
class Locator {
  static constexpr int D = Shape::dimensions;
  static constexpr std::uint32_t directions = R.footprint.directions;
  static constexpr int first_direction = D == 2 ? 9 : 0;
  static constexpr int region_count = D == 2 ? 9 : direction_count;

 public:
  __device__ Locator(const Tile<Shape>& tile, const FieldArray& field, const HaloBinding* halos)
      : tile_(&tile), field_(&field), halo_(halos + Halo) {}

  [[nodiscard]] __device__ const Tile<Shape>& tile() const { return *tile_; }

  /// Reads the table for the whole tile, a direction to a thread. A barrier must follow.
  __device__ __forceinline__ void survey() const {
    if constexpr (Shape::surveys && directions != 0)
      for (int number = tile_->lane; number < region_count; number += Shape::lanes)
        regions()[number] = resolve(direction_offset(first_direction + number));
  }

  /// The point that lies `offset` from the thread's cell of slab `step`. Where the footprint does not lead, it gives
  /// some other cell.
  [[nodiscard]] __device__ __forceinline__ Source<S> locate(int step, const Step& offset) const {
    const int slab = tile_->first_slab + step + offset.along;
    const bool may_leave = offset.along < 0 || (offset.along > 0 && step + offset.along >= Shape::steps);
    return locate_in(slab, may_leave ? slab >> tile_->edge_log2 : 0, offset.x, offset.y);
  }

  /// Whether that point lies in the block or within the footprint of one of its cells.
  [[nodiscard]] __device__ __forceinline__ bool covers(int step, const Step& offset) const {
    const Index by = Step{offset.x, offset.y, step + offset.along}.on_axes<D>();
    const auto beyond = [&](int axis) {
      const int at = tile_->cell[axis] + by[axis];
      return at < 0 ? at : (at >= tile_->edge() ? at - tile_->edge() + 1 : 0);
    };
    return holds<R.footprint>({beyond(0), beyond(1), beyond(2)});
  }

  /// As `locate`, for a slab that is counted from the block's first, and that lies `blocks_on` along the march.
  [[nodiscard]] __device__ __forceinline__ Source<S> locate_in(int slab, int blocks_on, int dx, int dy) const {
    const int x = tile_->cell[0] + dx;
    const int y = D == 3 ? tile_->cell[1] + dy : 0;
    const Index way =
        Step{dx != 0 ? x >> tile_->edge_log2 : 0, dy != 0 ? y >> tile_->edge_log2 : 0, blocks_on}.on_axes<D>();
    Region region;
    if constexpr (Shape::surveys && directions != 0)
      region = regions()[direction_number(way[0], way[1], way[2]) - first_direction];
    else
      region = resolve(directions != 0 ? way : Index{});
    const std::int64_t offset = (std::int64_t{slab} * region.slab) + (x + (y * region.row));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the origin itself may lie outside every array
    return {reinterpret_cast<const S*>(region.origin + (offset * sizeof(S))), region.slab, region.component};
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Region* regions() const {
    __shared__ Region memory[Shape::tiles][region_count];  // NOLINT(modernize-avoid-c-arrays)
    return memory[tile_->member];
  }

  [[nodiscard]] __device__ __forceinline__ Region resolve(const Index& way) const {
    constexpr Footprint footprint = R.footprint;
    constexpr int first = R.first;
    const int direction = direction_number(way[0], way[1], way[2]);
    const bool in_table = ((directions >> direction) & 1U) != 0;
    const std::int64_t entry = in_table ? __ldg(halo_->table + table_place(directions, tile_->block.slot, direction))
                                        : offset_of(tile_->block, field_->offsets);
    const bool in_strip = in_table && entry < 0;
    const StripEntry strip = StripEntry::unpack(entry);

    const int n = tile_->edge();
    const auto size = [&](int axis, bool is_wide) {
      return in_strip && !is_wide && way[axis] != 0 ? (way[axis] < 0 ? -footprint.lower[axis] : footprint.upper[axis])
                                                    : n;
    };
    const auto start = [&](int axis) { return in_strip && way[axis] < 0 ? footprint.lower[axis] : way[axis] * n; };
    const int row = size(0, strip.wide_x);
    const int slab = D == 2 ? row : row * size(1, strip.wide_y);
    const std::int64_t before = (std::int64_t{start(D - 1)} * slab) + start(0) + (D == 3 ? start(1) * row : 0);
    const std::int64_t offset = in_strip ? strip.offset : (first * field_->stride) + entry;
    return {
        reinterpret_cast<std::uintptr_t>(in_strip ? halo_->strips : field_->first) + ((offset - before) * sizeof(S)),
        row, slab, in_strip ? halo_->strip_stride : field_->stride};
  }

  const Tile<Shape>* tile_;
  const FieldArray* field_;
  const HaloBinding* halo_;
};

/// Follows the points that lie `Lead` slabs ahead of a thread, at one place of the slab. They cross at most one side of
/// the block, so both sources are found before the march.
template <class S, int Lead>
class Cursor {
 public:
  Cursor() = default;
  template <class Locator>
  __device__ __forceinline__ Cursor(const Locator& locator, int x, int y) : next_(locator.locate(0, {x, y, Lead})) {
    if constexpr (Lead != 0) {
      const int side = Lead > 0 ? locator.tile().edge() : 0;
      turn_ = side - (locator.tile().first_slab + Lead);
      after_ = locator.locate_in(side, Lead > 0 ? 1 : 0, x, y);
    }
  }

  /// Requires that the steps come in order, from 0.
  [[nodiscard]] __device__ __forceinline__ Source<S> take(int step) {
    if (Lead != 0 && step == turn_) next_ = after_;
    const Source<S> taken = next_;
    next_.first += next_.slab;
    return taken;
  }

 private:
  Source<S> next_;
  Source<S> after_{};
  int turn_ = 0;
};

}  // namespace amr::detail::cuda
