// Constant boundary conditions, which a kernel applies by itself so that they need no launch.
#pragma once

#include <algorithm>

#include <amr/detail/cuda/tile.hpp>
#include <amr/detail/cuda/window.hpp>
#include <amr/detail/transfer_rules.hpp>

namespace amr::detail::cuda {

/// Sets the halo cell at `cell` of the block from its mirror image. `sides` has a bit for each boundary that it may lie
/// beyond.
template <class Tile, class S>
__device__ __forceinline__ void reflect_into(const Tile& tile, unsigned sides, const Index& cell,
                                             const Source<S>& source, const BoundaryCondition* boundaries) {
  const auto distance = [&](int axis) {
    const int beyond = cell[axis] < 0 ? cell[axis] : cell[axis] - tile.edge();
    const bool is_outside =
        (cell[axis] >> tile.edge_log2) != 0 && ((sides >> (2 * axis)) & (cell[axis] < 0 ? 1 : 2)) != 0;
    return is_outside ? (2 * beyond) + 1 : 0;
  };
  const Index distances{distance(0), distance(1), Tile::dimensions == 3 ? distance(2) : 0};
  const Frame frame{.edge_log2 = tile.edge_log2, .roams = 1};
  S* place = const_cast<S*>(source.locate(frame, cell[0], cell[1], cell[2]));
  S value = *source.locate(frame, cell[0] - distances[0], cell[1] - distances[1], cell[2] - distances[2]);
#pragma unroll 1
  for (int axis = 0; axis < Tile::dimensions; ++axis) {
    const int cells = axis == 0 ? distances[0] : (axis == 1 ? distances[1] : distances[2]);
    if (cells == 0) continue;
    const BoundaryCondition& boundary = boundaries[(2 * axis) + (cells < 0 ? 0 : 1)];
    value = reflected(boundary, value, boundary.value == 0 ? 0 : cells * tile.run->grid.spacing[axis]);
  }
  *place = value;
}

/// A bit for each boundary beyond which the tile reads.
template <class Tile>
__device__ __forceinline__ unsigned crossed_boundaries(const Tile& tile, const Footprint& footprint) {
  const LevelGrid& grid = tile.run->grid;
  unsigned sides = 0;
#pragma unroll
  for (int axis = 0; axis < Tile::dimensions; ++axis) {
    if (grid.periodic[axis]) continue;
    const int first = (tile.block.position[axis] << tile.edge_log2) + tile.origin(axis);
    if (first + footprint.lower[axis] < 0) sides |= 1U << (2 * axis);
    if (first + tile.size[axis] + footprint.upper[axis] > grid.cells[axis]) sides |= 2U << (2 * axis);
  }
  return sides;
}

/// Fills what the tile reads beyond the domain, of a cell field. Tiles that read the same cell write the same bits. A
/// barrier must follow.
template <class S, class Tile>
__device__ __forceinline__ void fill_boundaries(const CellHead& head, Thread thread, const FieldArray& field,
                                                const HaloBinding& halo, const Read& read) {
  const Footprint& footprint = read.footprint;
  const unsigned crossed = crossed_boundaries(Tile::anew(head, thread), footprint);
#pragma unroll 1
  for (unsigned sides = crossed; sides != 0; sides &= sides - 1) {
    const Tile tile = Tile::anew(head, thread);
    const unsigned side = sides & -sides;
    Index first{};
    Index size{1, 1, 1};
#pragma unroll
    for (int axis = 0; axis < Tile::dimensions; ++axis) {
      first[axis] = side == 2U << (2 * axis) ? tile.edge() : tile.origin(axis) + footprint.lower[axis];
      const int last = side == 1U << (2 * axis) ? 0 : tile.origin(axis) + tile.size[axis] + footprint.upper[axis];
      size[axis] = last - first[axis];
    }
    tile.for_each_point(size, [&](int, const Index& point) AMR_DETAIL_INLINED_LAMBDA {
      const Index cell{first[0] + point[0], first[1] + point[1], first[2] + point[2]};
      const int direction =
          direction_number(cell[0] >> tile.edge_log2, cell[1] >> tile.edge_log2, cell[2] >> tile.edge_log2);
      if (((footprint.directions >> direction) & 1U) == 0) return;
#pragma unroll 1
      for (int n = 0; n < read.count; ++n) {
        const S* values = static_cast<const S*>(field.first) + ((read.first + n) * field.stride);
        const S* halo_buffers = static_cast<const S*>(halo.halo_buffers) + (n * halo.halo_buffer_stride);
        reflect_into(tile, crossed, cell, Source<S>{values, {}, -1, tile.table_row(halo), values, halo_buffers},
                     field.boundaries + ((read.first + n) * boundary_count));
      }
    });
  }
}

/// Gives a nodal value that was just stored the values of the Dirichlet boundaries that it lies on. Its first component
/// lies `offset` scalars into `to`. One loop serves all types, so that it adds little to each kernel.
template <int D>
__device__ __forceinline__ void apply_dirichlet(const FieldArray& field, const Place& place, const Array& to,
                                                std::int64_t offset) {
#pragma unroll
  for (int axis = 0; axis < D; ++axis) {
    const int index = place.index[axis];
    if (((field.dirichlet_axes >> axis) & 1U) == 0 || (index != 0 && index != place.grid->cells[axis])) continue;
#pragma unroll 1
    for (int c = 0; c < field.element.components; ++c) {
      const BoundaryCondition& boundary = field.boundaries[(c * boundary_count) + (2 * axis) + (index == 0 ? 0 : 1)];
      if (!boundary.dirichlet) continue;
      const auto set = [&]<class S>(S) {
        static_cast<S*>(to.first)[offset + (c * to.stride)] = boundary_value<S>(boundary);
      };
      if (field.element.scalar_bytes == sizeof(float))
        field.element.integer ? set(std::int32_t{}) : set(float{});
      else
        field.element.integer ? set(std::int64_t{}) : set(double{});
    }
  }
}

/// For all that the thread has stored. Each turn finds the tile anew, so that no register is held through the loop.
template <class Tile>
__device__ __forceinline__ void apply_dirichlet_to_cells(const CellHead& head, Thread thread, const FieldArray* fields,
                                                         int count) {
  constexpr int cells = Tile::steps * Tile::pack;
#pragma unroll 1
  for (int turn = 0; turn < count * cells; ++turn) {
    const FieldArray& field = fields[turn / cells];
    if (field.dirichlet_axes == 0) continue;
    const Tile tile = Tile::anew(head, thread);
    const Index first = tile.place({}).index;
    if (!tile.active || (first[0] != 0 && first[1] != 0 && (Tile::dimensions == 2 || first[2] != 0))) return;
    const int step = turn % cells / Tile::pack;
    const int packed = turn % Tile::pack;
    apply_dirichlet<Tile::dimensions>(field, tile.place(Tile::shift(step, packed)), {field.first, field.stride},
                                      tile.offset(field) + (step * tile.stride()[Tile::dimensions - 1]) + packed);
  }
}

}  // namespace amr::detail::cuda
