// Keeps the results of a stage or a flux in the first cache, from when a row is computed until it has been read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <amr/detail/cpu/row_loop.hpp>
#include <amr/detail/cpu/sources.hpp>
#include <amr/detail/stages.hpp>

namespace amr::detail::cpu {

/// The kernel calls it at the offsets in the box of `Calls`. `FluxAxis` is -1 for a stage.
template <class R, class S, class Shape, Footprint Calls, int FluxAxis>
class Stage {
  using Result = Numbers<R, S>;
  static constexpr int span(int axis) { return Calls.upper[axis] - Calls.lower[axis]; }
  static constexpr int line = cache_line / sizeof(S);
  static constexpr int length = Shape::width + span(0);
  /// A row is computed in pieces of one size, of which the last may overlap the one before.
  static constexpr int piece = span(0) == 0 ? Shape::width : std::min<int>(Shape::width, vector_bytes / sizeof(S));
  static constexpr int row_size = (length + line - 1) / line * line;
  /// A ring of rows serves unless results are kept from one plane to the next.
  static constexpr int rows = span(2) == 0 ? span(1) + 1 : Shape::height + span(1);
  static constexpr int planes = span(2) + 1;

 public:
  static constexpr std::size_t scratch_bytes = sizeof(S) * planes * rows * Result::count * row_size;

  /// Takes its buffer from the front of `scratch`.
  Stage(const HaloBinding* flux, std::byte*& scratch)
      : flux_(flux), buffer_(reinterpret_cast<S*>(std::exchange(scratch, scratch + scratch_bytes))) {}

  /// Comes before row `j` of plane `k`. `compute(i, dy, dz)` gives the result that far from point `i` of that row.
  void prepare(const Tile<Shape>& tile, int j, int k, auto compute) {
#pragma GCC unroll 1
    for (int dz = k == 0 ? Calls.lower[2] : Calls.upper[2]; dz <= Calls.upper[2]; ++dz)
#pragma GCC unroll 1
      for (int dy = j == 0 ? Calls.lower[1] : Calls.upper[1]; dy <= Calls.upper[1]; ++dy) {
        S* to = row(j + dy, k + dz);
#pragma GCC unroll 1
        for (int start = 0; start < length; start += piece) {
          const int first = Calls.lower[0] + std::min(start, length - piece);
          alignas(cache_line) S results[Result::count][piece];  // NOLINT(modernize-avoid-c-arrays)
          row_loop<piece, sizeof(S)>([&](int i) {
            R result = compute(first + i, span(1) == 0 ? Calls.lower[1] : dy, span(2) == 0 ? Calls.lower[2] : dz);
            for_each_number([&]<int C>() { results[C][i] = Result::get(result, C); });
          });
          for_each_number([&]<int C>() { copy_row<piece>(results[C], to + (C * row_size) + first); });
        }
        if constexpr (FluxAxis >= 0) take_finer(tile, j + dy, k + dz, to);
      }
  }

  void read(int i, int j, int k, void* result) const {
    const S* from = row(j, k) + i;
    for_each_number([&]<int C>() { Result::set(result, C, from[C * row_size]); });
  }

 private:
  static void for_each_number(auto visit) { for_each_constant<0, Result::count - 1>(visit); }

  /// At its point 0.
  [[nodiscard]] S* row(int j, int k) const {
    const unsigned number = (static_cast<unsigned>(k - Calls.lower[2]) % planes * rows) +
                            (static_cast<unsigned>(j - Calls.lower[1]) % rows);
    return buffer_ + (static_cast<std::ptrdiff_t>(number) * Result::count * row_size) - Calls.lower[0];
  }

  void take_finer(const Tile<Shape>& tile, int j, int k, S* to) const {
    if (tile.jumps == 0) return;
    Index cell{tile.first[0], tile.first[1] + j, tile.first[2] + k};
    for (int end = 0; end <= (FluxAxis == 0 ? Shape::width : 0); end += Shape::width) {
      const FinerFace<S, Shape::dimensions, FluxAxis> face(*flux_, *tile.block, tile.edge_log2, cell[FluxAxis] + end);
      if (!face.exists()) continue;
      for (int c = 0; c < Result::count; ++c)
        for (int i = 0; i < (FluxAxis == 0 ? 1 : Shape::width); ++i)
          to[(c * row_size) + end + i] = face.mean({cell[0] + i, cell[1], cell[2]}, c);
    }
  }

  const HaloBinding* flux_;
  S* buffer_;
};

}  // namespace amr::detail::cpu
