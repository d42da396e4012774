// A field that a kernel reads around the point. Each plane of a tile is copied once, with its margins, to a buffer in
// the first cache. There every offset is a constant, whichever block or strip the value came from.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <amr/accessors.hpp>
#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/tile.hpp>
#include <amr/detail/kernel_info.hpp>

namespace amr::detail::cpu {

/// The buffer for one component of a field. Rows are aligned, and the gap between two holds the margins of both.
template <class S, class Shape, Footprint Extent>
struct Padding {
  using Scalar = S;
  static constexpr int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }
  static constexpr int span(int axis) { return Extent.upper[axis] - Extent.lower[axis]; }

  static constexpr int line = cache_line / sizeof(S);
  /// Small tiles are staged at once, and others roll through a ring of planes.
  static constexpr bool rolls = Shape::depth > 8;
  static constexpr int planes = span(2) + (rolls ? 1 : Shape::depth);
  static constexpr int row = Shape::width + round_up(span(0), std::min(line, Shape::width));
  static constexpr int plane = row * (Shape::height + span(1));
  static constexpr int origin = line - (Extent.lower[1] * row);
  static constexpr int component = round_up(line + (planes * plane), line);

  static constexpr int slot(int k) {
    return rolls ? static_cast<unsigned>(k - Extent.lower[2]) % planes : k - Extent.lower[2];
  }
};

/// Copies components with one footprint to their buffers.
template <class Shape, class Pad, Read R>
class Stager {
  using S = typename Pad::Scalar;
  static constexpr Footprint F = R.footprint;

 public:
  /// Stages all that the tile's first plane reads, or the whole tile if it does not roll.
  [[gnu::noinline, gnu::flatten]] void start(const Tile<Shape>& tile, const S* values, std::ptrdiff_t stride,
                                             const HaloBinding& halo, S* buffer) {
    Sources sources;
    [&]<int... Direction>(std::integer_sequence<int, Direction...>) {
      (locate<Direction>(sources[Direction], tile, values, stride, halo), ...);
    }(std::make_integer_sequence<int, direction_count>{});

    if constexpr (Pad::rolls) {
      sources_ = sources;
      edge_ = tile.edge();
      for (int k = F.lower[2]; k < F.upper[2]; ++k) stage_any(k, buffer);
    } else {
      for (int k = F.lower[2]; k < 0; ++k) stage<-1>(sources, tile.edge(), k, buffer);
      for (int k = 0; k < Shape::depth; ++k) stage<0>(sources, tile.edge(), k, buffer);
      for (int k = Shape::depth; k < Shape::depth + F.upper[2]; ++k) stage<1>(sources, tile.edge(), k, buffer);
    }
  }

  /// Stages the plane that plane `k` is the first to read.
  void advance(int k, S* buffer) const {
    if constexpr (Pad::rolls) stage_any(k + F.upper[2], buffer);
  }

 private:
  /// The part of the padded tile that lies in one direction from it.
  struct Source {
    const S* first;
    std::ptrdiff_t row;
    std::ptrdiff_t plane;
    std::ptrdiff_t component;
  };
  using Sources = std::array<Source, direction_count>;

  static constexpr bool reads(int direction) {
    return direction == own_direction || ((F.directions >> direction) & 1U) != 0;
  }
  static constexpr int extent(int axis, int step, int inside) {
    return step < 0 ? -F.lower[axis] : (step > 0 ? F.upper[axis] : inside);
  }

  template <int Direction>
  static void locate(Source& source, const Tile<Shape>& tile, const S* values, std::ptrdiff_t stride,
                     const HaloBinding& halo) {
    if constexpr (reads(Direction)) {
      constexpr Index step = direction_offset(Direction);
      const auto n = static_cast<int>(tile.edge());
      struct Along {
        int leaves;  ///< the block, downwards or upwards
        int in_block;
        int in_strip;
        int strip_size;
      };
      const auto along = [&]<int Axis>() -> Along {
        const int first = Shape::spans_block(Axis) || Axis >= Shape::dimensions ? 0 : tile.first[Axis];
        const int at = first + (step[Axis] < 0 ? F.lower[Axis] : step[Axis] * Shape::size[Axis]);
        const int leaves = step[Axis] < 0 ? -int{at < 0} : int{step[Axis] > 0 && at >= n};
        return {leaves, at & (n - 1), leaves == 0 ? at : 0, extent(Axis, leaves, n)};
      };
      const Along x = along.template operator()<0>();
      const Along y = along.template operator()<1>();
      const Along z = along.template operator()<2>();

      std::int64_t entry = tile.block->offset;
      if (const int direction = direction_number(x.leaves, y.leaves, z.leaves); direction != own_direction) {
        const int column = std::popcount(F.directions & ((1U << direction) - 1));
        entry = halo.table[(std::int64_t{tile.block->slot} * std::popcount(F.directions)) + column];
      }
      if (Direction == own_direction || entry >= 0) {
        const std::ptrdiff_t plane = std::ptrdiff_t{n} * n;
        source = {values + entry + x.in_block + (std::ptrdiff_t{y.in_block} * n) + (z.in_block * plane), n, plane,
                  stride};
      } else {
        const std::ptrdiff_t row = x.strip_size;
        const std::ptrdiff_t plane = row * y.strip_size;
        source = {static_cast<const S*>(halo.strips) + ~entry + x.in_strip + (y.in_strip * row) + (z.in_strip * plane),
                  row, plane, halo.strip_stride};
      }
    }
  }

  [[gnu::noinline, gnu::flatten]] void stage_any(int k, S* buffer) const {
    if (k < 0)
      stage<-1>(sources_, edge_, k, buffer);
    else if (k < Shape::depth)
      stage<0>(sources_, edge_, k, buffer);
    else
      stage<1>(sources_, edge_, k, buffer);
  }

  template <int Dz>
  static void stage(const Sources& sources, std::ptrdiff_t edge, int k, S* buffer) {
    S* plane = buffer + Pad::origin + (Pad::slot(k) * Pad::plane);
    const int within = Dz < 0 ? k - F.lower[2] : k - (Dz * Shape::depth);
    // Beyond the tile's ends along z, the next values to be read are those of the next tile's rows.
    const std::ptrdiff_t ahead = Dz == 0 || Shape::spans_block(1) ? Shape::lookahead(edge) : Shape::height * edge;
    stage_rows<-1, Dz>(sources, within, ahead, plane + (F.lower[1] * Pad::row));
    stage_rows<0, Dz>(sources, within, ahead, plane);
    stage_rows<1, Dz>(sources, within, ahead, plane + (Shape::height * Pad::row));
  }

  template <int Dy, int Dz>
  static void stage_rows(const Sources& sources, int k, std::ptrdiff_t ahead, S* buffer) {
    constexpr int centre = direction_number(0, Dy, Dz);
    constexpr int rows = extent(1, Dy, Shape::height);
    if constexpr (reads(centre)) {
#pragma GCC unroll 1
      for (int c = 0; c < R.count; ++c) {
        const auto start = [&](int direction) -> std::pair<const S*, std::ptrdiff_t> {
          if (!reads(direction)) return {};
          const Source& source = sources[direction];
          return {source.first + (c * source.component) + (k * source.plane), source.row};
        };
        const auto [left, left_row] = start(centre - 1);
        const auto [middle, middle_row] = start(centre);
        const auto [right, right_row] = start(centre + 1);
#pragma GCC unroll 1
        for (int j = 0; j < rows; ++j) {
          S* to = buffer + (c * Pad::component) + (j * Pad::row);
          if constexpr (Shape::width * sizeof(S) >= cache_line)
            prefetch<Shape::width>(middle + (j * middle_row), ahead);
          copy_row<Shape::width>(middle + (j * middle_row), to);
          if constexpr (reads(centre - 1)) copy_margin<-F.lower[0]>(left + (j * left_row), to + F.lower[0], ahead);
          if constexpr (reads(centre + 1)) copy_margin<F.upper[0]>(right + (j * right_row), to + Shape::width, ahead);
        }
      }
    }
  }

  template <int Width>
  static void copy_margin(const S* from, S* to, std::ptrdiff_t ahead) {
    if constexpr (Shape::width * sizeof(S) > cache_line) prefetch<1>(from, ahead);
    __builtin_memcpy(to, from, Width * sizeof(S));
  }

  Sources sources_;
  std::ptrdiff_t edge_;
};

template <class T, class Shape, Read... Reads>
class Staged {
  using S = ScalarOf<T>;
  static constexpr int D = Shape::dimensions;
  using Pad = Padding<S, Shape, extent(std::array{Reads...})>;

 public:
  static constexpr std::size_t scratch_bytes = sizeof(S) * Pad::component * Components<T>::count;

  /// Takes its buffer from the front of `scratch`.
  Staged(const FieldBinding& field, std::byte*& scratch)
      : field_(field), buffer_(reinterpret_cast<S*>(std::exchange(scratch, scratch + scratch_bytes))) {}

  void start(const Tile<Shape>& tile) {
    for_each_read([&](auto& part, int number) {
      part.start(tile, static_cast<const S*>(field_.values) + (part.first * field_.stride), field_.stride,
                 field_.halos[number], buffer_ + (part.first * Pad::component));
    });
  }

  void advance(int k) {
    for_each_read([&](auto& part, int) { part.advance(k, buffer_ + (part.first * Pad::component)); });
  }

  [[nodiscard]] In<T, D> at(int i, int j, int k) const {
    const S* data = static_cast<const S*>(__builtin_assume_aligned(buffer_, cache_line)) + Pad::origin;
    if constexpr (D == 2)
      return In<T, D>({data + (j * Pad::row), {1, Pad::row}, Pad::component, i});
    else
      return In<T, D>({data + (j * Pad::row),
                       {1, Pad::row, Pad::plane},
                       Pad::component,
                       i,
                       Pad::slot(k),
                       Pad::rolls && Pad::planes > 1 ? Pad::planes : 0});
  }

 private:
  template <Read R>
  struct Part : Stager<Shape, Pad, R> {
    static constexpr int first = R.first;
  };
  struct Parts : Part<Reads>... {};

  void for_each_read(auto visit) {
    int number = 0;
    (visit(static_cast<Part<Reads>&>(parts_), number++), ...);
  }

  FieldBinding field_;
  S* buffer_;
  Parts parts_;
};

}  // namespace amr::detail::cpu
