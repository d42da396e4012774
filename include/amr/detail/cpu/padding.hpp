// The buffer in which a tile is staged with its margins, and the copy of one row into it.
#pragma once

#include <algorithm>
#include <cstddef>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/sources.hpp>

namespace amr::detail::cpu {

/// The buffer for one component of a field. Rows are aligned, and the gap between two holds the margins of both.
template <class S, class Shape, Footprint Extent>
struct Padding {
  using Scalar = S;
  static constexpr int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }
  static constexpr int span(int axis) { return Extent.upper[axis] - Extent.lower[axis]; }

  static constexpr int line = cache_line / sizeof(S);
  static constexpr int row = Shape::width + round_up(span(0), std::min(line, Shape::width));
  static constexpr int slab = Shape::dimensions == 2 ? row : row * (Shape::height + span(1));
  /// A ring holds the planes that are read, and the one that is being staged. Rows are too short to pay for one.
  static constexpr bool is_ring = (Shape::rolls || Shape::march != March::none) && Shape::dimensions == 3;
  static constexpr int slabs = span(Shape::last_axis) + (is_ring ? 2 : Shape::slabs + (Shape::rolls ? 1 : 0));
  static constexpr int origin = line - (Shape::dimensions == 2 ? 0 : Extent.lower[1] * row);
  static constexpr int component = round_up(line + (slabs * slab), line);

  static constexpr int slot(int number) {
    const int from_first = number - Extent.lower[Shape::last_axis];
    return is_ring ? static_cast<int>(static_cast<unsigned>(from_first) % slabs) : from_first;
  }
};

/// Goes down the rows of one plane of a source, with their margins along x, for the components of `R`.
template <class Shape, class Pad, Read R>
struct RowCopier {
  using S = typename Pad::Scalar;
  static constexpr Footprint F = R.footprint;

  void move(std::ptrdiff_t rows) {
    left.first = beyond(left.first, rows * left.row);
    middle.first = beyond(middle.first, rows * (Shape::knows_edge ? Shape::width : middle.row));
    right.first = beyond(right.first, rows * right.row);
  }

  template <int Count>
  void copy(std::ptrdiff_t i, S* to) const {
#pragma GCC unroll 8
    for (int c = 0; c < R.count; ++c)
      copy_row<Count>(middle.first + (c * middle.component) + i, to + (c * Pad::component) + i);
  }
  template <int Count>
  void ask(const S* first, std::ptrdiff_t i) const {
#pragma GCC unroll 8
    for (int c = 0; c < R.count; ++c) prefetch<Count>(first, (c * middle.component) + i);
  }

  template <bool Asks>
  void copy_ends(std::ptrdiff_t ahead, S* to) const {
    constexpr bool asks = Asks && Shape::width * sizeof(S) > cache_line;
#pragma GCC unroll 8
    for (int c = 0; c < R.count; ++c, to += Pad::component) {
      if constexpr (F.lower[0] < 0) {
        if constexpr (asks) prefetch<1>(left.first, (c * left.component) + ahead);
        __builtin_memcpy(to + F.lower[0], left.first + (c * left.component), -F.lower[0] * sizeof(S));
      }
      if constexpr (F.upper[0] > 0) {
        if constexpr (asks) prefetch<1>(right.first, (c * right.component) + ahead);
        __builtin_memcpy(to + Shape::width, right.first + (c * right.component), F.upper[0] * sizeof(S));
      }
    }
  }

  Source<S> left;
  Source<S> middle;
  Source<S> right;
};

}  // namespace amr::detail::cpu
