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
  [[nodiscard]] In<T, D> at(std::ptrdiff_t i) const {
    Window<T> moved = window;
    moved.centre = i;
    return In<T, D>(moved);
  }

  Window<T> window;
};

/// The results of one piece of a row. The inner loop stores only to this local array, so the C++ compiler sees for
/// itself that points are independent. A pragma that asserted it would let it share a helper's local arrays between
/// points.
template <class T, int Width, int... Written>
struct Results {
  void set([[maybe_unused]] int i, [[maybe_unused]] const T& value) {
    ((values[Written][i] = Components<T>::at(value, Written)), ...);
  }

  alignas(cache_line) ScalarOf<T> values[Components<T>::count][Width];  // NOLINT(modernize-avoid-c-arrays)
};

/// `Used` lists the components that the kernel may read or write.
template <class T, class Shape, bool IsOut, int... Used>
class Direct {
  using S = ScalarOf<T>;
  /// The stores must fill whole cache lines, one after the other.
  static constexpr bool may_stream = IsOut && !Shape::is_compact && Shape::width * sizeof(S) >= cache_line / 2 &&
                                     (Shape::is_light || Shape::has_many_streams || Shape::piece == Shape::width);
  static constexpr int D = Shape::dimensions;

 public:
  Direct(const FieldBinding& field, const Tile<Shape>& tile)
      : first_(static_cast<S*>(field.values) + offset_of(*tile.block, field.offsets) + tile.offset),
        stride_(field.stride),
        edge_log2_(tile.edge_log2),
        streams_(may_stream && tile.caching == Caching::past) {}

  /// An output is read through it too. The C++ compiler drops that for the components that are always assigned.
  [[nodiscard]] WindowRow<T, D> row(int j, int k) const { return {{.data = start(j, k), .component_stride = stride_}}; }

  void keep_pace([[maybe_unused]] std::ptrdiff_t i, int j, [[maybe_unused]] int k) const {
    [[maybe_unused]] const std::ptrdiff_t ahead = Shape::template rows_ahead<S>(Shape::edge(edge_log2_), j);
    if constexpr (Shape::width * sizeof(S) >= cache_line &&
                  (!IsOut || Shape::has_many_streams || Shape::piece == Shape::width))
      if (!streams_) (prefetch<Shape::piece>(start(j, k) + (Used * stride_), i + ahead), ...);
  }

  template <int Width, int... Written>
  void store([[maybe_unused]] const Results<T, Width, Written...>& results, [[maybe_unused]] std::ptrdiff_t i,
             [[maybe_unused]] int j, [[maybe_unused]] int k) const {
    (store_row<Width>(results.values[Written], start(j, k) + i + (Written * stride_), may_stream && streams_), ...);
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
