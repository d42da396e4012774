// Finds the values around a tile, through the block table.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <amr/detail/cpu/tile.hpp>
#include <amr/detail/kernel_info.hpp>

namespace amr::detail::cpu {

/// Calls `visit.operator()<N>()` for each N from `First` to `Last`.
template <int First, int Last>
void for_each_constant(auto visit) {
  [&]<int... N>(std::integer_sequence<int, N...>) {
    (visit.template operator()<First + N>(), ...);
  }(std::make_integer_sequence<int, Last - First + 1>{});
}

/// The part of a padded tile that lies in one direction from the tile. Along z, the middle part goes on through the
/// whole block, and the others lie beyond that.
template <class S>
struct Source {
  const S* first;
  std::ptrdiff_t row;
  std::ptrdiff_t plane;
  std::ptrdiff_t component;
};

/// Indexed by direction. Only those of the footprint are set.
template <class S>
using Sources = std::array<Source<S>, direction_count>;

constexpr bool reads(const Footprint& footprint, int direction) {
  return direction == own_direction || ((footprint.directions >> direction) & 1U) != 0;
}

/// How thick the part one `step` along `axis` is.
constexpr int thickness(const Footprint& footprint, int axis, int step, int inside) {
  return step < 0 ? -footprint.lower[axis] : (step > 0 ? footprint.upper[axis] : inside);
}

template <Footprint F, int Direction, class Shape, class S>
Source<S> locate(const Tile<Shape>& tile, const S* values, std::int64_t own, std::ptrdiff_t stride,
                 const HaloBinding& halo) {
  constexpr Index step = direction_offset(Direction);
  const auto n = static_cast<int>(tile.edge());
  struct Along {
    int leaves;  ///< the block, downwards or upwards
    int in_block;
    int in_halo_buffer;
    int halo_buffer_size;
  };
  const auto along = [&]<int Axis>() -> Along {
    const int first = Shape::spans_block(Axis) ? 0 : tile.first[Axis];
    const int at = first + (step[Axis] < 0 ? F.lower[Axis] : step[Axis] * Shape::size[Axis]);
    const int leaves = step[Axis] < 0 ? -int{at < 0} : int{step[Axis] > 0 && at >= n};
    return {leaves, at & (n - 1), leaves == 0 ? at : 0, thickness(F, Axis, leaves, n)};
  };
  const Along x = along.template operator()<0>();
  const Along y = along.template operator()<1>();
  const Along z =
      step[2] == 0 ? Along{0, tile.first[2], tile.first[2], 0} : Along{step[2], step[2] < 0 ? n + F.lower[2] : 0, 0, 0};

  std::int64_t entry = own;
  if (const int direction = direction_number(x.leaves, y.leaves, z.leaves); direction != own_direction)
    entry = halo.table[table_place(F.directions, tile.block->slot, direction)];
  if (Direction == own_direction || entry >= 0) {
    const std::ptrdiff_t plane = std::ptrdiff_t{n} * n;
    return {values + entry + x.in_block + (std::ptrdiff_t{y.in_block} * n) + (z.in_block * plane), n, plane, stride};
  }
  const HaloBufferEntry halo_buffer = HaloBufferEntry::unpack(entry);
  const std::ptrdiff_t row = halo_buffer.wide_x ? n : x.halo_buffer_size;
  const std::ptrdiff_t plane = row * (halo_buffer.wide_y ? n : y.halo_buffer_size);
  return {static_cast<const S*>(halo.halo_buffers) + halo_buffer.offset + x.in_halo_buffer + (y.in_halo_buffer * row) +
              (z.in_halo_buffer * plane),
          row, plane, halo.halo_buffer_stride};
}

template <Footprint F, class Shape, class S>
void locate_all(Sources<S>& sources, const Tile<Shape>& tile, const S* values, const FieldBinding& field,
                const HaloBinding& halo) {
  const std::int64_t own = offset_of(*tile.block, field.offsets);
  for_each_constant<0, direction_count - 1>([&]<int Direction>() {
    if constexpr (reads(F, Direction)) sources[Direction] = locate<F, Direction>(tile, values, own, field.stride, halo);
  });
}

}  // namespace amr::detail::cpu
