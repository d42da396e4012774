// A field of which a kernel touches only the point itself.
#pragma once

#include <cstddef>

#include <amr/accessors.hpp>
#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/tile.hpp>

namespace amr::detail::cpu {

/// A row of points, whose neighbours lie at constant strides.
template <class T, int D>
struct WindowRow {
  [[nodiscard]] In<T, D> at(int i) const {
    Window<T> moved = window;
    moved.centre = i;
    return In<T, D>(moved);
  }

  Window<T> window;
};

/// The results of one row. The inner loop stores only to this local array, so the C++ compiler sees for itself that
/// points are independent. A pragma that asserted it would let it share a helper's local arrays between points.
template <class T, class Shape, int... Written>
struct Results {
  void set([[maybe_unused]] int i, [[maybe_unused]] const T& value) {
    ((values[Written][i] = Components<T>::at(value, Written)), ...);
  }

  alignas(cache_line) ScalarOf<T> values[Components<T>::count][Shape::width];  // NOLINT(modernize-avoid-c-arrays)
};

/// `Used` lists the components that the kernel may read or write.
template <class T, class Shape, bool IsOut, int... Used>
class Direct {
  using S = ScalarOf<T>;
  /// Shorter rows were slower for it.
  static constexpr bool may_stream = IsOut && Shape::width * sizeof(S) >= 2 * cache_line;
  static constexpr int D = Shape::dimensions;

 public:
  Direct(const FieldBinding& field, const Tile<Shape>& tile)
      : first_(static_cast<S*>(field.values) + offset_of(*tile.block, field.offsets) + tile.offset),
        stride_(field.stride),
        edge_log2_(tile.edge_log2),
        streams_(may_stream && tile.caching == Caching::past) {}

  /// An output is read through it too. The C++ compiler drops that for the components that are always assigned.
  [[nodiscard]] WindowRow<T, D> row(int j, int k) const { return {{.data = start(j, k), .component_stride = stride_}}; }

  template <int Count>
  void ask_ahead([[maybe_unused]] int i, int j, [[maybe_unused]] int k) const {
    [[maybe_unused]] const std::ptrdiff_t ahead = Shape::template rows_ahead<S>(Shape::edge(edge_log2_), j);
    if constexpr (Shape::width * sizeof(S) >= cache_line)
      if (!streams_) (prefetch<Count>(start(j, k) + (Used * stride_), i + ahead), ...);
  }

  template <int... Written>
  void store([[maybe_unused]] const Results<T, Shape, Written...>& results, [[maybe_unused]] int j,
             [[maybe_unused]] int k) const {
    if constexpr (may_stream)
      (store_row<Shape::width>(results.values[Written], start(j, k) + (Written * stride_), streams_), ...);
    else
      (copy_row<Shape::width>(results.values[Written], start(j, k) + (Written * stride_)), ...);
  }

 private:
  [[nodiscard]] S* start(int j, int k) const {
    const std::ptrdiff_t edge = Shape::edge(edge_log2_);
    return first_ + (edge * (j + (edge * k)));
  }

  S* first_;
  std::ptrdiff_t stride_;
  int edge_log2_;
  bool streams_;
};

}  // namespace amr::detail::cpu
