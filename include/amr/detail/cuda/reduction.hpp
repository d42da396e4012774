#pragma once

#include <cstdint>

#include <amr/detail/cuda/tile.hpp>
#include <amr/detail/reducer.hpp>

namespace amr::detail::cuda {

/// Reduces a thread's column, and then the columns of a warp's piece of the tile pairwise. That order is fixed.
template <Reduction Kind, class T, class Shape>
class Accumulator {
  using Rule = Reducer<Kind, ScalarOf<T>>;
  using Value = typename Rule::Value;
  static constexpr int count = Components<T>::count;
  static constexpr int width = Shape::lanes / Shape::pieces;

 public:
  __device__ Accumulator() {
    for (Value& value : values_) value = Rule::identity();
  }

  __device__ __forceinline__ void add(const T& value) {
#pragma unroll
    for (int c = 0; c < count; ++c) values_[c] = Rule::join(values_[c], Components<T>::at(value, c));
  }

  /// Every thread must call it.
  __device__ __forceinline__ void finish(const Tile<Shape>& tile, Partial* partials) const {
    const std::int64_t piece = (tile.number * Shape::pieces) + (tile.lane / width);
#pragma unroll
    for (int c = 0; c < count; ++c) {
      Value value = values_[c];
#pragma unroll
      for (int half = width / 2; half > 0; half /= 2) value = Rule::join(value, from_above(value, half));
      if (tile.active && tile.lane % width == 0) partials[(piece * count) + c] = Rule::partial(value);
    }
  }

 private:
  template <class V>
  __device__ static V from_above(V value, int lanes) {
    if constexpr (sizeof(V) <= sizeof(std::int64_t))
      return __shfl_down_sync(~0U, value, lanes, width);
    else
      return (Int128{from_above(static_cast<std::int64_t>(value >> 64), lanes)} << 64) |
             from_above(static_cast<std::uint64_t>(value), lanes);
  }

  Value values_[count];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace amr::detail::cuda
