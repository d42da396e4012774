#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <amr/accessors.hpp>
#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/sources.hpp>

namespace amr::detail::cpu {

/// The lines that one row of points reads. Those along y and z are rows of blocks or strips, where they lie. Those
/// along x are copies of the centre's, shifted in registers.
template <class T, class Shape, Read R>
class StarRow {
  using S = ScalarOf<T>;
  using V = Vectors<S, Shape::width>;
  static constexpr Footprint F = R.footprint;
  static constexpr int components = Components<T>::count;
  static constexpr int left_width = -F.lower[0];
  static constexpr int right_width = F.upper[0];

 public:
  static constexpr std::size_t scratch_bytes = sizeof(S) * (left_width + right_width) * components * Shape::width;

  StarRow(const Sources<S>& sources, std::ptrdiff_t edge, int j, int k, S* scratch) {
    const Line<S> centre = line<0, 0>(sources, edge, j, k);
    lines_[star_line(0, 0)] = centre;
    for_each_constant<F.lower[1], F.upper[1]>(
        [&]<int Dy>() { lines_[star_line(1, Dy)] = line<Dy, 0>(sources, edge, j, k); });
    for_each_constant<F.lower[2], F.upper[2]>(
        [&]<int Dz>() { lines_[star_line(2, Dz)] = line<0, Dz>(sources, edge, j, k); });
    const Line<S> left = left_width > 0 ? row_of(sources[own_direction - 1], j, k) : centre;
    const Line<S> right = right_width > 0 ? row_of(sources[own_direction + 1], j, k) : centre;
    for_each_constant<-left_width, right_width>([&]<int Dx>() {
      if constexpr (Dx != 0) shift<Dx>(left, centre, right, scratch);
    });
    if constexpr (Shape::width * sizeof(S) >= cache_line) prefetch_ahead(left, right, edge, j, k);
  }

  [[nodiscard]] In<T, Shape::dimensions> at(int i) const {
    return In<T, Shape::dimensions>({.centre = i, .is_star = 1, .star = lines_});
  }

 private:
  static Line<S> row_of(const Source<S>& source, int j, int k) {
    return {source.first + (j * source.row) + (k * source.plane), source.component};
  }

  template <int Dy, int Dz>
  static Line<S> line(const Sources<S>& sources, std::ptrdiff_t edge, int j, int k) {
    constexpr int axis = Dy != 0 ? 1 : 2;
    constexpr int offset = Dy + Dz;
    const Source<S>& own = sources[own_direction];
    const int at = (axis == 1 ? j : k) + offset;
    if constexpr (offset != 0)
      if (offset < 0 ? at < 0 : at >= Shape::size[axis]) [[unlikely]] {
        const int within = at - (offset < 0 ? F.lower[axis] : Shape::size[axis]);
        const Source<S>& beyond = sources[own_direction + ((offset < 0 ? -1 : 1) * (axis == 1 ? 3 : 9))];
        return axis == 1 ? row_of(beyond, within, k) : row_of(beyond, j, within);
      }
    return {own.first + (edge * (j + Dy + (edge * (k + Dz)))), own.component};
  }

  /// Vector `N` of a row that goes on into its margins. Lanes past a margin repeat its last value.
  template <int N>
  static auto fetch(const S* left, const S* centre, const S* right) {
    return [&]<int... L>(std::integer_sequence<int, L...>) {
      using Vector = typename V::Vector;
      if constexpr (N < 0)
        return Vector{left[std::max(0, left_width + (N * V::lanes) + L)]...};
      else if constexpr (N >= V::count)
        return Vector{right[std::min(right_width - 1, ((N - V::count) * V::lanes) + L)]...};
      else
        return V::load(centre, N);
    }(std::make_integer_sequence<int, V::lanes>{});
  }

  template <int Dx>
  void shift(const Line<S>& left, const Line<S>& centre, const Line<S>& right, S* scratch) {
    constexpr int lane = Dx & (V::lanes - 1);
    constexpr int vector = (Dx - lane) / V::lanes;
    S* shifted = scratch + ((Dx + left_width - (Dx > 0 ? 1 : 0)) * components * Shape::width);
    lines_[star_line(0, Dx)] = {shifted, Shape::width};
#pragma GCC unroll 8
    for (int c = 0; c < components; ++c) {
      const S* l = left.first + (c * left.component_stride);
      const S* m = centre.first + (c * centre.component_stride);
      const S* r = right.first + (c * right.component_stride);
      for_each_constant<0, V::count - 1>([&]<int N>() {
        const auto low = fetch<N + vector>(l, m, r);
        const auto high = fetch<N + vector + (lane > 0 ? 1 : 0)>(l, m, r);
        V::store(shifted + (c * Shape::width), N, [&]<int... L>(std::integer_sequence<int, L...>) {
          return __builtin_shufflevector(low, high, (lane + L)...);
        }(std::make_integer_sequence<int, V::lanes>{}));
      });
    }
  }

  /// Asks for what the rows to come are the first to read: the leading line, and the margins.
  void prefetch_ahead(const Line<S>& left, const Line<S>& right, std::ptrdiff_t edge, int j, int k) const {
    constexpr int last = Shape::last_axis;
    const auto ask = [&]<int Width>(const Line<S>& line, std::ptrdiff_t ahead) {
#pragma GCC unroll 8
      for (int c = 0; c < components; ++c) prefetch<Width>(line.first, ahead + (c * line.component_stride));
    };
    const auto ask_row = [&](int line, std::ptrdiff_t ahead) {
      ask.template operator()<Shape::width>(lines_[line], ahead);
    };
    const std::ptrdiff_t ahead = Shape::template rows_ahead<S>(edge);
    ask_row(star_line(last, F.upper[last]), ahead);
    if constexpr (Shape::width * sizeof(S) > cache_line) {
      if constexpr (left_width > 0) ask.template operator()<1>(left, ahead);
      if constexpr (right_width > 0) ask.template operator()<1>(right, ahead);
    }
    if constexpr (last == 2) {
      if (j < -F.lower[1]) ask_row(star_line(1, F.lower[1]), Shape::lookahead(edge));
      if (j >= Shape::height - F.upper[1]) ask_row(star_line(1, F.upper[1]), Shape::lookahead(edge));
      if (k < -F.lower[2]) ask_row(star_line(2, F.lower[2]), ahead);
    }
  }

  Line<S> lines_[star_line_count];  // NOLINT(modernize-avoid-c-arrays)
};

/// A field of which a kernel reads every component, along the axes only. Nothing is staged.
template <class T, class Shape, Read R>
class Star {
  using S = ScalarOf<T>;
  static_assert(R.count == Components<T>::count);

 public:
  static constexpr std::size_t scratch_bytes =
      (StarRow<T, Shape, R>::scratch_bytes + cache_line - 1) / cache_line * cache_line;

  /// Takes its buffer from the front of `scratch`.
  Star(const FieldBinding& field, std::byte*& scratch)
      : field_(&field), buffer_(reinterpret_cast<S*>(std::exchange(scratch, scratch + scratch_bytes))) {}

  void start(const Tile<Shape>& tile) {
    locate_all<R.footprint>(sources_, tile, static_cast<const S*>(field_->values), *field_, *field_->halos);
    edge_log2_ = tile.edge_log2;
  }
  void advance(int /*k*/) {}
  [[nodiscard]] StarRow<T, Shape, R> row(int j, int k) const {
    return {sources_, Shape::edge(edge_log2_), j, k, buffer_};
  }

 private:
  const FieldBinding* field_;
  S* buffer_;
  Sources<S> sources_;
  int edge_log2_ = 0;
};

}  // namespace amr::detail::cpu
