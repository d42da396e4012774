#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <amr/accessors.hpp>
#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/scout.hpp>
#include <amr/detail/cpu/shifts.hpp>
#include <amr/detail/cpu/sources.hpp>

namespace amr::detail::cpu {

/// A field of which a kernel reads every component, along the axes only. Nothing is staged. The lines along y and z are
/// rows of blocks or halo buffers, where they lie. Those along x are copies of the centre's, shifted in registers.
template <class T, class Shape, Read R>
class Star {
  using S = ScalarOf<T>;
  static constexpr Footprint F = R.footprint;
  static constexpr int components = Components<T>::count;
  static constexpr int left_width = -F.lower[0];
  static constexpr int right_width = F.upper[0];
  using OwnScout = Scout<S, Shape, R>;
  static constexpr bool prefetches = !OwnScout::fetches_tiles && Shape::width * sizeof(S) >= cache_line;
  /// Other fields push the earlier planes out of the L1 cache, and a short row has few lines to prefetch.
  static constexpr bool asks_for_all = Shape::has_many_streams && Shape::width * sizeof(S) == cache_line;
  static constexpr int onwards = Shape::march == March::downward ? -1 : 1;
  static_assert(R.count == components);

 public:
  /// The shifted copies of a row. They are local to it, so that they need no store if they fit in registers.
  struct Room {
    alignas(cache_line) S
        values[std::max(left_width + right_width, 1) * components * Shape::width];  // NOLINT(modernize-avoid-c-arrays)
  };

  struct Row {
    [[nodiscard]] In<T, Shape::dimensions> at(std::ptrdiff_t i) const {
      return In<T, Shape::dimensions>({.centre = i, .is_star = 1, .star = lines});
    }

    Line<S> lines[star_line_count];  // NOLINT(modernize-avoid-c-arrays)
  };

  explicit Star(const FieldBinding& field) : field_(&field) {}

  void start(const Tile<Shape>& tile) {
    locate_all<F>(sources_, tile, static_cast<const S*>(field_->values), *field_, *field_->halos);
    scout_.start(tile, static_cast<const S*>(field_->values), *field_, *field_->halos);
    edge_log2_ = tile.edge_log2;
    in_block_ = tile.in_block;
  }

  /// Finds where the lines around plane `k` start, so that a row has little to compute and no branch.
  void advance(int k) {
    for_each_constant<F.lower[2], F.upper[2]>([&]<int Dz>() { planes_[Dz - F.lower[2]] = plane<Dz>(k); });
    if constexpr (F.lower[1] < 0) before_ = moved(in(direction_number(0, -1, 0), k), -F.lower[1] * edge());
    if constexpr (F.upper[1] > 0) after_ = moved(in(direction_number(0, 1, 0), k), -Shape::height * edge());
    if constexpr (left_width > 0) left_ = before_first(own_direction - 1, k, left_row_);
    if constexpr (right_width > 0) right_ = before_first(own_direction + 1, k, right_row_);
    scout_.ask_beside_plane(k);
    if constexpr (prefetches && !OwnScout::fetches_margins && Shape::dimensions == 3)
      for_each_constant<F.lower[1], F.upper[1]>([&]<int Dy>() {
        if constexpr (Dy != 0)
          ask<Shape::width>(in(direction_number(0, Dy < 0 ? -1 : 1, 0), k + onwards),
                            edge() * (Dy < 0 ? Dy - F.lower[1] : Dy - 1));
      });
  }

  /// Requires the rows of a plane in their order.
  [[nodiscard]] Row row(std::ptrdiff_t j, Room& room) {
    if constexpr (left_width > 0) left_.first = beyond(left_.first, left_row_);
    if constexpr (right_width > 0) right_.first = beyond(right_.first, right_row_);
    Row made;
    const Line<S> centre = moved(planes_[-F.lower[2]], j * edge());
    made.lines[star_line(0, 0)] = centre;
    for_each_constant<F.lower[1], F.upper[1]>([&]<int Dy>() { made.lines[star_line(1, Dy)] = along_y<Dy>(j); });
    for_each_constant<F.lower[2], F.upper[2]>(
        [&]<int Dz>() { made.lines[star_line(2, Dz)] = moved(planes_[Dz - F.lower[2]], j * edge()); });
    for_each_constant<-left_width, right_width>([&]<int Dx>() {
      if constexpr (Dx != 0) made.lines[star_line(0, Dx)] = shifted<Dx>(centre, Dx < 0 ? left_ : right_, room);
    });
    return made;
  }

  /// The rows to come are the first to read the leading line.
  void keep_pace(std::ptrdiff_t i, int j, int /*k*/) const {
    if constexpr (OwnScout::fetches_tiles && Shape::dimensions == 2)
      ask<Shape::piece>({scout_.later(j), scout_.component()}, i);
    if constexpr (prefetches) {
      const std::ptrdiff_t ahead = Shape::template rows_ahead<S>(edge(), j);
      if constexpr (asks_for_all)
        for_each_constant<0, F.upper[2] - F.lower[2] - 1>(
            [&]<int Plane>() { ask<Shape::piece>(moved(planes_[Plane], j * edge()), i + ahead); });
      const Line<S>& leading = onwards > 0 ? planes_.back() : planes_.front();
      ask<Shape::piece>(Shape::dimensions == 2 ? along_y<F.upper[1]>(j) : moved(leading, j * edge()), i + ahead);
      if (i != 0) return;
      if constexpr (left_width > 0 && (asks_for_all || Shape::width * sizeof(S) > cache_line)) ask<1>(left_, ahead);
      if constexpr (right_width > 0) ask<1>(right_, ahead);
    }
  }

 private:
  [[nodiscard]] std::ptrdiff_t edge() const { return Shape::edge(edge_log2_); }
  static Line<S> moved(const Line<S>& line, std::ptrdiff_t values) {
    return {line.first + values, line.component_stride};
  }

  [[nodiscard]] Line<S> before_first(int direction, int k, std::ptrdiff_t& row) const {
    row = sources_[direction].row;
    return {beyond(in(direction, k).first, -row), sources_[direction].component};
  }

  [[nodiscard]] Line<S> in(int direction, int k) const {
    const Source<S>& source = sources_[direction];
    return {source.first + (k * source.plane), source.component};
  }

  template <int Dz>
  [[nodiscard]] Line<S> plane(int k) const {
    if (Dz < 0 && k + Dz < in_block_.first)
      return in(direction_number(0, 0, -1), k + Dz - in_block_.first - F.lower[2]);
    if (Dz > 0 && k + Dz >= in_block_.last) return in(direction_number(0, 0, 1), k + Dz - in_block_.last);
    return in(own_direction, k + Dz);
  }

  template <int Dy>
  [[nodiscard]] Line<S> along_y(std::ptrdiff_t j) const {
    const Line<S> own = planes_[-F.lower[2]];
    if constexpr (Dy == 0) return moved(own, j * edge());
    const Line<S> other = Dy < 0 ? before_ : after_;
    const bool leaves = Dy < 0 ? j + Dy < 0 : j + Dy >= Shape::height;
    return moved({leaves ? other.first : own.first, leaves ? other.component_stride : own.component_stride},
                 (j + Dy) * edge());
  }

  template <int Dx>
  [[nodiscard]] Line<S> shifted(const Line<S>& centre, const Line<S>& margin, Room& room) const {
    S* to = room.values + ((Dx + left_width - (Dx > 0 ? 1 : 0)) * components * Shape::width);
#pragma GCC unroll 8
    for (int c = 0; c < components; ++c)
      shift_row<Shape::width, Dx>(centre.first + (c * centre.component_stride),
                                  margin.first + (c * margin.component_stride) + (Dx < 0 ? left_width + Dx : 0),
                                  to + (c * Shape::width));
    return {to, Shape::width};
  }

  template <int Width>
  static void ask(const Line<S>& line, std::ptrdiff_t ahead) {
#pragma GCC unroll 8
    for (int c = 0; c < components; ++c) prefetch<Width>(line.first, ahead + (c * line.component_stride));
  }

  const FieldBinding* field_;
  Sources<S> sources_;
  OwnScout scout_;
  int edge_log2_ = 0;
  Range in_block_;
  std::array<Line<S>, F.upper[2] - F.lower[2] + 1> planes_;
  // The ends of the present row, and the steps to those of the next.
  Line<S> left_;
  Line<S> right_;
  std::ptrdiff_t left_row_;
  std::ptrdiff_t right_row_;
  // Where row 0 would lie, if the rows beside the tile went on that far. Theirs are as long as the block's.
  Line<S> before_;
  Line<S> after_;
};

}  // namespace amr::detail::cpu
