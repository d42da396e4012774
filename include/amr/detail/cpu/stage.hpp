// Keeps the results of a stage or a flux in the L1 cache, from when a row is computed until it has been read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <amr/detail/cpu/row_loop.hpp>
#include <amr/detail/cpu/sources.hpp>
#include <amr/detail/stages.hpp>

namespace amr::detail::cpu {

/// The kernel calls it at the offsets in the box of `Calls`. `FluxAxis` is -1 for a stage.
template <class R, class Shape, Footprint Calls, int FluxAxis>
class Stage {
  using Result = Numbers<R>;
  using S = typename Result::Type;
  static constexpr int span(int axis) { return Calls.upper[axis] - Calls.lower[axis]; }
  static constexpr int line = cache_line / sizeof(S);
  static constexpr int length = Shape::width + span(0);
  static constexpr int lanes = std::min<int>(Shape::width, vector_bytes / sizeof(S));
  static constexpr int row_size = (length + line - 1) / line * line;
  /// A ring of rows serves unless results are kept from one plane to the next.
  static constexpr int rows = span(2) == 0 ? span(1) + 1 : Shape::height + span(1);
  static constexpr int planes = span(2) + 1;

 public:
  static constexpr std::size_t scratch_bytes = sizeof(S) * planes * rows * Result::count * row_size;

  /// Takes its buffer from the front of `scratch`.
  Stage(const HaloBinding* flux, std::byte*& scratch)
      : flux_(flux), buffer_(reinterpret_cast<S*>(std::exchange(scratch, scratch + scratch_bytes))) {}

  /// Comes before row `j` of plane `k`. `compute(i, dy, dz, near)` gives the result that far from point `i` of that
  /// row, where `near` are the layers.
  void prepare(const LevelGrid& grid, const Tile<Shape>& tile, int j, int k, auto compute) {
    const int first_dy = j == 0 ? Calls.lower[1] : Calls.upper[1];
    constexpr bool descends = Shape::march == March::downward;
    const int first_dz = descends || k == 0 ? Calls.lower[2] : Calls.upper[2];
    constexpr int last_dy = Calls.upper[1];
    const int last_dz = !descends || k + 1 == tile.depth() ? Calls.upper[2] : Calls.lower[2];
#pragma GCC unroll 1
    for (int dz = first_dz; dz <= last_dz; ++dz)
#pragma GCC unroll 1
      for (int dy = first_dy; dy <= last_dy; ++dy) {
        S* to = buffer_ + rows_for(0, nullptr, 0).offset(j + dy, k + dz, Result::count);
        const NearLayers layers(grid, tile.origin[2] + k + dz);
        const auto in_row = [&](int i) {
          return compute(i, span(1) == 0 ? Calls.lower[1] : dy, span(2) == 0 ? Calls.lower[2] : dz, layers.own());
        };
        compute_row(to, in_row);
        if constexpr (FluxAxis >= 0) take_finer(tile, j + dy, k + dz, to);
      }
  }

  static constexpr StageRows rows_for(int function, StageKey key, std::size_t first_byte) {
    return {function, key, first_byte, Calls.lower, rows, planes, row_size};
  }

 private:
  static void for_each_number(auto visit) { for_each_constant<0, Result::count - 1>(visit); }

  /// The last piece may overlap the one before, so that no point is left to scalar code.
  static void compute_row(S* row, auto compute) {
    constexpr int first = Calls.lower[0];
    // Only a light function or a long row of floats runs faster whole, by enough to pay for a second copy of the
    // function.
    if constexpr (span(0) == 0 || (Shape::is_light && Shape::width >= 8) ||
                  (sizeof(S) == sizeof(float) && Shape::width > 16)) {
      constexpr int tail = span(0) <= 4 ? 4 : 8;
      compute_piece<Shape::width>(first, row, compute);
      if constexpr (span(0) > 0) compute_piece<tail>(first + length - tail, row, compute);
    } else {
#pragma GCC unroll 1
      for (int start = 0; start < length; start += lanes)
        compute_piece<lanes>(first + std::min(start, length - lanes), row, compute);
    }
  }

  template <int Width>
  static void compute_piece(int first, S* row, auto compute) {
    alignas(cache_line) S results[Result::count][Width];  // NOLINT(modernize-avoid-c-arrays)
    row_loop<Width, sizeof(S)>([&](int i) {
      R result = compute(first + i);
      for_each_number([&]<int C>() { results[C][i] = Result::get(result, C); });
    });
    for_each_number([&]<int C>() { copy_row<Width>(results[C], row + (C * row_size) + first); });
  }

  void take_finer(const Tile<Shape>& tile, int j, int k, S* to) const {
    if (tile.interfaces == 0) return;
    Index cell{tile.first[0], tile.first[1] + j, tile.first[2] + k};
    for (int end = 0; end <= (FluxAxis == 0 ? Shape::width : 0); end += Shape::width) {
      const FinerFace<S, Shape::dimensions, FluxAxis> face(*flux_, *tile.block, tile.edge_log2, tile.is_layered,
                                                           cell[FluxAxis] + end);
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
