// Prefetches what the tiles to come will read from other blocks, which no hardware foresees.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/sources.hpp>

namespace amr::detail::cpu {

/// For the components of one `Read`. Small tiles are fetched whole, and more than one ahead: the next is mostly the
/// neighbour along x, and reading a column of it before it has arrived slows the whole stream by half.
template <class S, class Shape, Read R>
class Scout {
  static constexpr Footprint F = R.footprint;
  static constexpr int tile_bytes = sizeof(S) * Shape::width * Shape::height * Shape::depth;
  /// In slabs.
  static constexpr int lead = Shape::dimensions == 2 ? Shape::slabs * std::max(2, 8192 / tile_bytes)
                                                     : Shape::slabs + (8192 * Shape::slabs / tile_bytes);
  static constexpr bool is_at_work = Shape::march == March::none && !Shape::is_surface && !Shape::is_compact;

 public:
  /// If not, the reader must prefetch the tile's own rows as it goes.
  static constexpr bool fetches_tiles = is_at_work && std::int64_t{tile_bytes} * Shape::streams <= 128 << 10;
  /// The many rows around a large tile with a wide footprint would come in bursts that stall the core.
  static constexpr bool fetches_margins = is_at_work && Shape::dimensions == 3 && Shape::width >= 8 &&
                                          (fetches_tiles || (!Shape::has_many_streams && F.upper[2] - F.lower[2] <= 2));

  void start(const Tile<Shape>& tile, const S* values, const FieldBinding& field, const HaloBinding& halo) {
    if constexpr (fetches_tiles) {
      const auto first_of = [&](const Tile<Shape>& later) {
        return values + offset_of(*later.block, field.offsets) + later.offset;
      };
      near_ = first_of(tile.after(lead / Shape::slabs));
      if constexpr (lead % Shape::slabs != 0) far_ = first_of(tile.after((lead / Shape::slabs) + 1));
      edge_log2_ = tile.edge_log2;
      component_ = field.stride;
    }
    if constexpr (is_at_work && Shape::width >= 16 && F.directions != 0)
      prefetch<16>(halo.table, table_place(F.directions, tile.after(2).block->slot, 0));
    if constexpr (is_at_work && Shape::width >= 16 && Shape::dimensions == 2)
      ask_beside(tile.after(1), values, field, halo);
    if constexpr (fetches_margins) {
      const Tile<Shape> next = tile.after(1);
      const std::int64_t own = offset_of(*next.block, field.offsets);
      for_each_side([&]<int Side, int Direction>() {
        next_[Side] = locate<F, Direction>(next, values, own, field.stride, halo);
      });
    }
  }

  /// Asks for its share during plane `k`.
  void ask_beside_plane(int k) const {
    if constexpr (fetches_tiles && Shape::dimensions == 3) ask<Shape::width * Shape::height>(later(k), component_);
    if constexpr (fetches_margins)
      for_each_side([&]<int Side, int Direction>() {
        constexpr Index step = direction_offset(Direction);
        constexpr int layers = step[1] != 0 ? thickness(F, 1, step[1], 0) : thickness(F, 2, step[2], F.upper[2] + 1);
        const Source<S>& side = next_[Side];
#pragma GCC unroll 1
        for (int layer = 0; layer < layers; ++layer)
          ask<Shape::width>(beyond(side.first, step[1] != 0 ? (k * side.plane) + (layer * side.row)
                                                            : (layer * side.plane) + (k % Shape::height * side.row)),
                            side.component);
      });
  }

  /// What is fetched during a slab. In 2D, the reader asks for it a piece at a time. Requires that it fetches tiles.
  [[nodiscard]] const S* later(int slab) const {
    const std::ptrdiff_t edge = Shape::edge(edge_log2_);
    const unsigned moved = slab + (lead % Shape::slabs);
    return beyond(lead % Shape::slabs == 0 || moved < Shape::slabs ? near_ : far_,
                  moved % Shape::slabs * (Shape::dimensions == 2 ? edge : edge * edge));
  }
  [[nodiscard]] std::ptrdiff_t row() const { return Shape::edge(edge_log2_); }
  [[nodiscard]] std::ptrdiff_t component() const { return component_; }

 private:
  /// A large tile's first planes count as one of its sides.
  static constexpr std::array sides{direction_number(0, -1, 0), direction_number(0, 1, 0), direction_number(0, 0, -1),
                                    direction_number(0, 0, 1), own_direction};
  static void for_each_side(auto visit) {
    for_each_constant<0, fetches_tiles ? 3 : 4>([&]<int Side>() {
      if constexpr (reads(F, sides[Side])) visit.template operator()<Side, sides[Side]>();
    });
  }

  /// In 2D, the margins along y are short enough to be asked for at once, with their corners.
  static void ask_beside(const Tile<Shape>& next, const S* values, const FieldBinding& field, const HaloBinding& halo) {
    const std::int64_t own = offset_of(*next.block, field.offsets);
    for_each_constant<direction_number(-1, -1, 0), direction_number(1, 1, 0)>([&]<int Direction>() {
      constexpr Index step = direction_offset(Direction);
      if constexpr (reads(F, Direction) && step[1] != 0) {
        const Source<S> side = locate<F, Direction>(next, values, own, field.stride, halo);
#pragma GCC unroll 1
        for (int j = 0; j < thickness(F, 1, step[1], 0); ++j)
          ask<step[0] == 0 ? Shape::width : 1>(side.first + (j * side.row), side.component);
      }
    });
  }

  template <int Count>
  static void ask(const S* first, std::ptrdiff_t component) {
#pragma GCC unroll 2
    for (int c = 0; c < R.count; ++c) prefetch<Count>(first, c * component);
  }

  const S* near_;
  const S* far_;
  int edge_log2_;
  std::ptrdiff_t component_;
  std::array<Source<S>, sides.size()> next_;
};

}  // namespace amr::detail::cpu
