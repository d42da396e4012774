#pragma once

#include <cstdint>

#include <amr/detail/cuda/tile.hpp>
#include <amr/detail/reducer.hpp>

namespace amr::detail::cuda {

struct AtomicWords {
  __device__ static void add(Total::Word& word, Total::Word amount) { atomicAdd(&word, amount); }
  __device__ static void raise(Total::Word& word, Total::Word least) { atomicMax(&word, least); }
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
    const int lanes = (columns < warp_size ? columns : warp_size) / Tile::pack;
    const bool leads = tile.active && (threadIdx.x & (lanes - 1)) == 0;
#pragma unroll
    for (int c = 0; c < count; ++c) {
      Value value = joined<Tile::pack>(columns_ + (c * Tile::pack));
#pragma unroll 1
      for (int apart = 1; apart < lanes; apart *= 2) value = Rule::join(value, from_above(value, apart));
      if (!leads) continue;
      if constexpr (Kind == Reduction::tag) {
        if (value > 0) atomicMax(head.tags + tile.run->first_block + tile.number, value);
      } else {
        constexpr ResultType type = result_type_of<T>;
        head.totals[((blockIdx.x & head.total_mask) * count) + c].take(Rule::partial(value), Kind, type, AtomicWords{});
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

  template <class V>
  __device__ static V from_above(V value, int lanes) {
    if constexpr (sizeof(V) <= sizeof(std::int64_t))
      return __shfl_down_sync(~0U, value, lanes, warp_size);
    else
      return (Int128{from_above(static_cast<std::int64_t>(value >> 64), lanes)} << 64) |
             from_above(static_cast<std::uint64_t>(value), lanes);
  }

  Value columns_[count * Tile::pack];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace amr::detail::cuda
