// Where a thread works.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/platform.hpp>
#include <amr/detail/cuda/work.hpp>

namespace amr::detail::cuda {

/// One thread's part of a tile. The same code serves blocks of every size.
template <int D, Way W>
struct Tile {
  static constexpr int dimensions = D;
  static constexpr int pack = W.pack;
  static constexpr int steps = W.steps;
  static constexpr bool unrolls = W.unrolls;
  static constexpr bool shares = W.shares;
  static constexpr bool takes_layers = W.takes_layers;
  using Surface = Tile<2, Way{}>;

  Tile() = default;
  __device__ __forceinline__ Tile(const CellHead& head, Thread own) : Tile(head, own, own.block()) {}
  __device__ __forceinline__ Tile(const CellHead& head, Thread own, unsigned thread_block)
      : run(head.runs.data()), thread(own) {
    while (thread_block >= run->end_thread_block) ++run;
    edge_log2 = run->grid.edge_log2;
    lanes_log2 = run->lanes_log2;
    unsigned lane = thread.index();
    unsigned left = ((thread_block - run->first_thread_block) << (kernel_threads_log2 - lanes_log2)) + member();
#pragma unroll
    for (int axis = 0; axis < D; ++axis) {
      if (axis == 2 && is_layered()) {
        cell[2] = W.march == March::none ? run->grid.take_layer(left) : 0;
        break;
      }
      const int span_log2 = axis == 0 ? log2_of(pack) : (axis == D - 1 ? log2_of(steps) : 0);
      const int threads_log2 = run->threads_log2[axis];
      const int tiles_log2 = edge_log2 - threads_log2 - span_log2;
      size[axis] = 1 << (threads_log2 + span_log2);
      const unsigned place = ((left & ((1U << tiles_log2) - 1)) << threads_log2) | (lane & ((1U << threads_log2) - 1));
      cell[axis] = static_cast<int>(place << span_log2);
      left >>= tiles_log2;
      lane >>= threads_log2;
    }
    active = left < static_cast<unsigned>(run->block_count);
    number = active ? static_cast<int>(left) : 0;
    stored = run->blocks + number;
    block = *stored;
  }

  /// For work that few tiles have, so that it and the kernel's own do not share the registers.
  __device__ __forceinline__ static Tile anew(const CellHead& head, Thread own) {
    return Tile(head, own, disguised(own.block()));
  }

  /// What lies under it, on a layered mesh.
  [[nodiscard]] __device__ __forceinline__ Surface surface() const {
    Surface under;
    under.run = run;
    under.edge_log2 = edge_log2;
    under.cell = {cell[0], cell[1], 0};
    under.stored = stored;
    under.block = block;
    return under;
  }

  [[nodiscard]] __device__ bool is_layered() const { return takes_layers && run->grid.layers > 0; }
  /// Moves a march to its layer of that number.
  __device__ void march_to(int turn) { cell[2] = W.march == March::upward ? turn : run->grid.layers - 1 - turn; }

  /// Of 1, 2 or 4.
  __device__ static constexpr int log2_of(int power) { return power / 2; }
  __device__ static constexpr Index span() { return span_of(W, D); }
  /// From the thread's first cell to another of its own.
  __device__ static constexpr Index shift(int step, int packed) {
    return D == 2 ? Index{packed, step, 0} : Index{packed, 0, step};
  }

  /// Which of its thread block's tiles this is.
  [[nodiscard]] __device__ int member() const { return static_cast<int>(thread.index() >> lanes_log2); }
  [[nodiscard]] __device__ int edge() const { return 1 << edge_log2; }
  /// Of the tile, within the block.
  [[nodiscard]] __device__ int origin(int axis) const { return cell[axis] & -size[axis]; }
  [[nodiscard]] __device__ Index stride() const { return {1, edge(), D == 3 ? edge() << edge_log2 : 0}; }
  /// Of the thread's first cell, in a field.
  [[nodiscard]] __device__ __forceinline__ std::int64_t offset(const FieldArray& field) const {
    // A branch for each field would keep ptxas from moving loads to where they are needed.
    const std::int64_t* confined = field.offsets + (field.offsets != nullptr ? block.slot : 0);
    const std::int64_t* whole = &stored->offset;
    return *(field.offsets != nullptr ? confined : whole) +
           (cell[0] + ((cell[1] + (cell[2] << edge_log2)) << edge_log2));
  }

  /// At the block's own direction.
  [[nodiscard]] __device__ const std::int64_t* table_row(const HaloBinding& halo) const {
    return halo.table + ((std::int64_t{block.slot} * table_columns(D)) + (table_columns(D) / 2));
  }

  [[nodiscard]] __device__ __forceinline__ Place place(const Index& by) const {
    const auto index = [&](int axis) { return (block.position[axis] << edge_log2) + cell[axis] + by[axis]; };
    return {&run->grid, {index(0), index(1), D == 3 ? index(2) : 0}, block.interfaces, true, takes_layers};
  }

  /// Shares a box out among the tile's threads, and calls `visit(number, point)`. Numbers run x fastest.
  template <class Visit>
  __device__ __forceinline__ void for_each_point(const Index& box, Visit visit) const {
    // Exact for so few points, and far quicker than a division of integers.
    const auto quotient = [](int a, int b) {
      return static_cast<int>(quick_quotient(static_cast<float>(a) + 0.5F, static_cast<float>(b)));
    };
    const int lanes = 1 << lanes_log2;
    const int count = active ? box[0] * box[1] * box[2] : 0;
#pragma unroll 1
    for (int at = static_cast<int>(thread.index()) & (lanes - 1); at < count; at += lanes) {
      const int row = quotient(at, box[0]);
      const int z = D == 3 ? quotient(row, box[1]) : 0;
      visit(at, Index{at - (row * box[0]), row - (z * box[1]), z});
    }
  }

  const Run* run;
  Thread thread;
  int edge_log2;
  int lanes_log2;  ///< of the tile's threads
  Index size{1, 1, 1};
  Index cell{};  ///< the thread's first, within the block
  /// The last thread block of a run may lack tiles. Its spare threads only keep the others company at barriers.
  bool active;
  int number;  ///< of the block, within the run
  const Block* stored;
  Block block;
};

/// A box in shared memory that is `margins` larger than a tile, with `Count` scalars at each point.
template <class S, int Count>
struct TileBox {
  TileBox() = default;
  /// The boxes of a thread block lie one after the other, from `next` on.
  template <class Tile>
  __device__ __forceinline__ TileBox(const Tile& tile, const Footprint& around, std::byte*& next) {
#pragma unroll
    for (int axis = 0; axis < Tile::dimensions; ++axis) {
      size[axis] = tile.size[axis] + around.upper[axis] - around.lower[axis];
      corner[axis] = tile.origin(axis) + around.lower[axis] - tile.cell[axis];
    }
    const int bytes = shared_room(points() * Count * static_cast<int>(sizeof(S)));
    first = reinterpret_cast<S*>(next + (tile.member() * bytes));
    next += bytes << (kernel_threads_log2 - tile.lanes_log2);
  }

  [[nodiscard]] __device__ int points() const { return size[0] * size[1] * size[2]; }
  [[nodiscard]] __device__ Index stride() const { return {1, size[0], size[0] * size[1]}; }
  /// At the thread's first cell.
  [[nodiscard]] __device__ const S* own() const {
    return first - (corner[0] + (size[0] * (corner[1] + (size[1] * corner[2]))));
  }
  /// From the thread's first cell to a point of the box.
  [[nodiscard]] __device__ Index offset(const Index& point) const {
    return {corner[0] + point[0], corner[1] + point[1], corner[2] + point[2]};
  }

  S* first = nullptr;
  Index size{1, 1, 1};
  Index corner{};  ///< from the thread's first cell
};

}  // namespace amr::detail::cuda
