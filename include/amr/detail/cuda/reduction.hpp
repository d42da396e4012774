#pragma once

#include <cstdint>

#include <amr/detail/cuda/tile.hpp>
#include <amr/detail/reducer.hpp>

namespace amr::detail::cuda {

struct AtomicWords {
  __device__ static void add(Total::Word& word, Total::Word amount) { add_atomically(word, amount); }
  __device__ static void raise(Total::Word& word, Total::Word least) { raise_atomically(word, least); }
};

/// Reduces a piece of the block: 32 neighbouring columns of 4 cells, or as many as a small block has. Each column goes
/// in order, and then neighbours are joined pairwise, in every way alike. Pieces are added exactly, in any order.
template <Reduction Kind, class T, class Tile>
class Accumulator {
  using Rule = Reducer<Kind, ScalarOf<T>>;
  using Value = typename Rule::Value;
  static constexpr int count = Components<T>::count;
  static_assert(Tile::steps == reduction_steps || Tile::takes_layers);

 public:
  __device__ __forceinline__ Accumulator() {
#pragma unroll
    for (int number = 0; number < count * Tile::pack; ++number) columns_[number] = Rule::identity();
  }

  __device__ __forceinline__ void add(const T& value, int packed) {
#pragma unroll
    for (int c = 0; c < count; ++c) {
      Value& column = columns_[(c * Tile::pack) + packed];
      column = Rule::join(column, Components<T>::at(value, c));
    }
  }

  /// Every thread must call it.
  __device__ __forceinline__ void finish(const Tile& tile, const CellHead& head) const {
    const int columns = tile.size[0] * (Tile::dimensions == 3 ? tile.size[1] : 1);
    const int lanes = (columns < piece_columns ? columns : piece_columns) / Tile::pack;
    const bool leads = tile.active && (tile.thread.index() & (lanes - 1)) == 0;
#pragma unroll
    for (int c = 0; c < count; ++c) {
      Value value = joined<Tile::pack>(columns_ + (c * Tile::pack));
      if (!join_lanes(tile.thread, c, lanes, leads, value)) continue;
      if constexpr (Kind == Reduction::tag) {
        if (value > 0) raise_atomically(head.tags[tile.run->first_block + tile.number], value);
      } else {
        constexpr ResultType type = result_type_of<T>;
        head.totals[((tile.thread.block() & head.total_mask) * count) + c].take(Rule::partial(value), Kind, type,
                                                                                AtomicWords{});
      }
    }
  }

 private:
  template <int Columns>
  __device__ __forceinline__ static Value joined(const Value* first) {
    if constexpr (Columns == 1)
      return *first;
    else
      return Rule::join(joined<Columns / 2>(first), joined<Columns / 2>(first + (Columns / 2)));
  }

  /// Returns whether this thread has the piece's value.
  template <class Own>
  __device__ __forceinline__ static bool join_lanes(const Own& thread, [[maybe_unused]] int component, int lanes,
                                                    bool leads, Value& value) {
    if constexpr (has_barriers) {
#pragma unroll 1
      for (int apart = 1; apart < lanes; apart *= 2) value = Rule::join(value, from_above(thread, value, apart));
    } else {
      static_assert(sizeof(Value) <= partial_bytes);
      Value* piece = reinterpret_cast<Value*>(thread.shared()) + (component * kernel_threads) + thread.index();
      if (thread.is_in(Phase::cells)) *piece = value;
      if (!leads || !thread.is_in(Phase::totals)) return false;
      for (int apart = 1; apart < lanes; apart *= 2)
        for (int lane = 0; lane < lanes; lane += 2 * apart) piece[lane] = Rule::join(piece[lane], piece[lane + apart]);
      value = *piece;
    }
    return leads;
  }

  template <class Own, class V>
  __device__ static V from_above(const Own& thread, V value, int lanes) {
    if constexpr (sizeof(V) <= sizeof(std::int64_t))
      return thread.from_above(value, lanes);
    else
      return (Int128{from_above(thread, static_cast<std::int64_t>(value >> 64), lanes)} << 64) |
             from_above(thread, static_cast<std::uint64_t>(value), lanes);
  }

  Value columns_[count * Tile::pack];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace amr::detail::cuda
