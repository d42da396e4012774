// Where a thread works.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/api.hpp>
#include <amr/detail/cuda/work.hpp>

namespace amr::detail::cuda {

/// `Halos` counts the kernel's groups of components that have a halo. `Compact` tiles serve blocks of any edge.
template <int D, int Edge, int Halos, bool Compact = false>
struct Shape {
  static constexpr int dimensions = D;
  static constexpr int march_axis = D - 1;
  static constexpr int width = Edge;
  static constexpr int height = tile_shape(D, Edge).height;
  static constexpr int steps = tile_shape(D, Edge).steps;
  static constexpr int lanes = tile_shape(D, Edge).lanes;
  static constexpr int threads = tile_shape(D, Edge).threads;
  static constexpr int tiles = tile_shape(D, Edge).tiles;
  static constexpr int pieces = tile_shape(D, Edge).pieces;
  static constexpr bool surveys = survey_bytes(D, Edge, Halos) > 0;
  static constexpr bool knows_edge = !Compact && Edge != variant_edges.back();
};

/// An offset across a slab and along the march.
struct Step {
  int x;
  int y;
  int along;

  template <int D>
  __device__ static Step of(int dx, int dy, int dz) {
    return D == 2 ? Step{dx, 0, dy} : Step{dx, dy, dz};
  }
  template <int D>
  [[nodiscard]] __device__ Index on_axes() const {
    return D == 2 ? Index{x, along, 0} : Index{x, y, along};
  }
};

/// One thread's part of a tile.
template <class Shape>
struct Tile {
  static constexpr int D = Shape::dimensions;

  __device__ explicit Tile(const CellHead& head)
      : edge_log2(Shape::knows_edge ? log2(Shape::width) : head.grid.edge_log2),
        member(Shape::tiles == 1 ? 0 : static_cast<int>(threadIdx.x / Shape::lanes)),
        lane(static_cast<int>(threadIdx.x % Shape::lanes)),
        number((std::int64_t{blockIdx.x} * Shape::tiles) + member),
        active(Shape::tiles == 1 || number < head.tiles) {
    std::int64_t left = active ? number : head.tiles - 1;
    const auto take = [&](int size) {
      const int bits = edge_log2 - log2(size);
      const int first = static_cast<int>(left & ((1 << bits) - 1)) * size;
      left >>= bits;
      return first;
    };
    const int x = take(Shape::width) + (lane & (Shape::width - 1));
    const int y = D == 3 ? take(Shape::height) + (lane >> log2(Shape::width)) : 0;
    first_slab = take(Shape::steps);
    cell = Step{x, y, first_slab}.on_axes<D>();
    block = head.blocks[left];
  }

  __device__ static constexpr int log2(int size) { return size == 32 ? 5 : (size == 16 ? 4 : (size == 8 ? 3 : 2)); }
  [[nodiscard]] __device__ int edge() const { return 1 << edge_log2; }
  [[nodiscard]] __device__ int slab_size() const { return 1 << (edge_log2 * (D - 1)); }
  /// Of the thread's first cell, from the block's.
  [[nodiscard]] __device__ std::int64_t offset() const {
    return (std::int64_t{first_slab} * slab_size()) + cell[0] + (D == 3 ? cell[1] << edge_log2 : 0);
  }

  [[nodiscard]] __device__ Place place(const LevelGrid& grid, int step) const {
    const Index moved = Step{0, 0, step}.on_axes<D>();
    const auto index = [&](int axis) { return (block.position[axis] << edge_log2) + cell[axis] + moved[axis]; };
    return {&grid, {index(0), index(1), D == 3 ? index(2) : 0}, block.jumps, true};
  }

  int edge_log2;
  int member;  ///< of its thread block
  int lane;
  std::int64_t number;
  /// The last thread block may lack tiles. Its spare threads repeat the last one's reads, for the sake of the barriers.
  bool active;
  int first_slab;
  Index cell;  ///< the thread's first, within the block
  Block block;
};

}  // namespace amr::detail::cuda
