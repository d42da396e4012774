// Where a thread works, and how it finds the values around it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/api.hpp>
#include <amr/detail/cuda/work.hpp>

namespace amr::detail::cuda {

template <int D, int Edge>
struct Shape {
  static constexpr int dimensions = D;
  static constexpr int march_axis = D - 1;
  static constexpr int width = Edge;
  static constexpr int height = tile_shape(D, Edge).height;
  static constexpr int steps = tile_shape(D, Edge).steps;
  static constexpr int lanes = tile_shape(D, Edge).lanes;
  static constexpr int threads = tile_shape(D, Edge).threads;
  static constexpr int tiles = tile_shape(D, Edge).tiles;
  static constexpr int pieces = tile_shape(D, Edge).pieces;
  static constexpr bool is_large = Edge == variant_edges.back();
};

/// An offset across a slab and along the march.
struct Step {
  int x;
  int y;
  int along;

  template <int D>
  __device__ static Step of(int dx, int dy, int dz) {
    return D == 2 ? Step{dx, 0, dy} : Step{dx, dy, dz};
  }
  template <int D>
  [[nodiscard]] __device__ Index on_axes() const {
    return D == 2 ? Index{x, along, 0} : Index{x, y, along};
  }
};

/// One thread's part of a tile.
template <class Shape>
struct Tile {
  static constexpr int D = Shape::dimensions;

  __device__ explicit Tile(const CellHead& head)
      : edge_log2(Shape::is_large ? head.grid.edge_log2 : log2(Shape::width)),
        member(Shape::tiles == 1 ? 0 : static_cast<int>(threadIdx.x / Shape::lanes)),
        lane(static_cast<int>(threadIdx.x % Shape::lanes)),
        number((std::int64_t{blockIdx.x} * Shape::tiles) + member),
        active(Shape::tiles == 1 || number < head.tiles) {
    std::int64_t left = active ? number : head.tiles - 1;
    const auto take = [&](int size) {
      const int bits = edge_log2 - log2(size);
      const int first = static_cast<int>(left & ((1 << bits) - 1)) * size;
      left >>= bits;
      return first;
    };
    const int x = take(Shape::width) + (lane & (Shape::width - 1));
    const int y = D == 3 ? take(Shape::height) + (lane >> log2(Shape::width)) : 0;
    first_slab = take(Shape::steps);
    cell = Step{x, y, first_slab}.on_axes<D>();
    block = head.blocks[left];
  }

  __device__ static constexpr int log2(int size) {
    return size == 32 ? 5 : (size == 16 ? 4 : (size == 8 ? 3 : 2));
  }
  [[nodiscard]] __device__ int edge() const { return 1 << edge_log2; }
  [[nodiscard]] __device__ int slab_size() const { return 1 << (edge_log2 * (D - 1)); }
  /// Of a cell from the first of its block.
  [[nodiscard]] __device__ std::int64_t offset_of(int x, int y, int z) const {
    return (std::int64_t{D == 3 ? z : y} * slab_size()) + (D == 3 ? x + (y << edge_log2) : x);
  }

  [[nodiscard]] __device__ Place place(const LevelGrid& grid, int step) const {
    const Index moved = Step{0, 0, step}.on_axes<D>();
    const auto index = [&](int axis) { return (block.position[axis] << edge_log2) + cell[axis] + moved[axis]; };
    return {&grid, {index(0), index(1), D == 3 ? index(2) : 0}, block.jumps, true};
  }

  int edge_log2;
  int member;  ///< of its thread block
  int lane;
  std::int64_t number;
  /// The last thread block may lack tiles. Its spare threads repeat the last one's reads, for the sake of the barriers.
  bool active;
  int first_slab;
  Index cell;  ///< the thread's first, within the block
  Block block;
};

/// A value of a field, and the strides that lead to the next slab's and the next component's.
template <class S>
struct Source {
  const S* first;
  int slab;
  std::int64_t component;

  [[nodiscard]] __device__ S load(int number) const { return __ldg(first + (number * component)); }
};

/// The components of one Read, in the field and in their strips.
template <class S, class Shape, Read R>
class Locator {
  static constexpr int D = Shape::dimensions;
  static constexpr std::uint32_t directions = R.footprint.directions;

 public:
  __device__ Locator(const Tile<Shape>& tile, const Array& field, const HaloBinding& halo)
      : tile_(&tile), field_(&field), halo_(&halo) {}

  [[nodiscard]] __device__ const Tile<Shape>& tile() const { return *tile_; }

  /// The point that lies `offset` from the thread's cell of slab `step`. Where the footprint does not lead, it gives
  /// some other cell.
  [[nodiscard]] __device__ __forceinline__ Source<S> locate(int step, const Step& offset) const {
    const Index moved = Step{0, 0, step}.on_axes<D>();
    const Index by = offset.on_axes<D>();
    const Along x = along<0>(moved[0], by[0]);
    const Along y = along<1>(moved[1], by[1]);
    const Along z = along<2>(moved[2], by[2]);
    const int direction = direction_number(x.leaves, y.leaves, z.leaves);

    std::int64_t entry = tile_->block.offset;
    bool in_strip = false;
    if (((directions >> direction) & 1U) != 0) {
      entry = __ldg(halo_->table + table_place(directions, tile_->block.slot, direction));
      in_strip = entry < 0;
    }
    if (!in_strip) {
      constexpr int component = R.first;
      const S* values = static_cast<const S*>(field_->first) + (component * field_->stride);
      return {values + entry + tile_->offset_of(x.in_block, y.in_block, z.in_block), tile_->slab_size(),
              field_->stride};
    }
    const StripEntry strip = StripEntry::unpack(entry);
    const int row = strip.wide_x ? tile_->edge() : x.strip_size;
    const int plane = D == 3 ? row * (strip.wide_y ? tile_->edge() : y.strip_size) : 0;
    return {static_cast<const S*>(halo_->strips) + strip.offset + (x.in_strip + (y.in_strip * row)) +
                (std::int64_t{z.in_strip} * plane),
            D == 3 ? plane : row, halo_->strip_stride};
  }

 private:
  struct Along {
    int leaves;  ///< the block, downwards or upwards
    int in_block;
    int in_strip;
    int strip_size;
  };

  template <int Axis>
  [[nodiscard]] __device__ __forceinline__ Along along(int step, int offset) const {
    constexpr int lower = R.footprint.lower[Axis];
    constexpr int upper = R.footprint.upper[Axis];
    const int n = tile_->edge();
    const int at = tile_->cell[Axis] + step + offset;
    if (lower < 0 && offset < 0 && at < 0) return {-1, at + n, at - lower, -lower};
    if (upper > 0 && offset > 0 && at >= n) return {1, at - n, at - n, upper};
    return {0, at, at, n};
  }

  const Tile<Shape>* tile_;
  const Array* field_;
  const HaloBinding* halo_;
};

/// Follows the points that lie `Lead` slabs ahead of a thread, at one place of the slab. They cross at most one side of
/// the block, so both sources are found before the march.
template <class S, int Lead>
class Cursor {
 public:
  Cursor() = default;
  template <class Locator>
  __device__ __forceinline__ Cursor(const Locator& locator, int x, int y) : before_(locator.locate(0, {x, y, Lead})) {
    const int first = locator.tile().first_slab + Lead;
    if constexpr (Lead > 0) turn_ = locator.tile().edge() - first;
    if constexpr (Lead < 0) turn_ = first < 0 ? -first : 0;
    if constexpr (Lead != 0) after_ = locator.locate(turn_, {x, y, Lead});
  }

  [[nodiscard]] __device__ __forceinline__ Source<S> at(int step) const {
    const bool turned = Lead != 0 && step >= turn_;
    const S* first = turned ? after_.first + (std::int64_t{step - turn_} * after_.slab)
                            : before_.first + (std::int64_t{step} * before_.slab);
    return {first, 0, turned ? after_.component : before_.component};
  }

 private:
  Source<S> before_;
  Source<S> after_{};
  int turn_ = 0;
};

}  // namespace amr::detail::cuda
