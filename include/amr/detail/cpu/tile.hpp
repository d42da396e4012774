// The pieces into which the CPU cuts a block.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/geometry.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail::cpu {

/// Stands for every edge of 64 or more, where the edge is a template argument.
inline constexpr int large = 64;
/// Stands for every edge of 32 or more, in a kernel that has no variant for the large ones.
inline constexpr int from_32 = 33;
/// Stands for all edges, in a compact kernel. Its tiles are those of the smallest block.
inline constexpr int any_edge = 0;

/// What amrcc has found out about a kernel.
struct Demands {
  int reach;         ///< how many rows it stages to either side
  unsigned streams;  ///< the arrays that it goes through
  int scalar_bytes;  ///< of its narrowest field
  bool is_light;     ///< whether a few copies of its code cost nothing
};

struct Range {
  int first;
  int last;  ///< exclusive
};

/// The tiles of blocks with the given edge. Their size does not depend on the CPU, so neither does the order of a sum.
/// On a layered mesh the highest tile of a block may be lower, and a kernel that marches takes whole columns.
template <int D, int Edge, Demands Kernel, March Order = March::none, int Height = 0>
struct Shape {
  static constexpr int dimensions = D;
  static constexpr March march = Order;
  static constexpr unsigned streams = Kernel.streams;
  static constexpr bool is_light = Kernel.is_light;
  static constexpr bool is_compact = Edge == any_edge;
  static constexpr bool is_surface = Height > 0;
  static constexpr int width = is_compact ? 4 : (Edge == from_32 ? 32 : Edge);
  /// Whether memory limits it more than the L1 cache does.
  static constexpr bool has_many_streams = D == 3 && streams >= 4;
  /// Few enough rows that the staged planes stay in the L1 cache, and enough to pay for their margins. Those of many
  /// fields would not stay anyway.
  static constexpr int height =
      is_surface ? Height : (D == 2 || Edge <= 16 || Kernel.reach == 0 ? width : (has_many_streams ? 32 : 16));
  static constexpr int depth = D == 2 ? 1 : (Order == March::none ? width : most_layers);
  static constexpr Index size{width, height, depth};
  /// Of the part of the surface that lies under a tile.
  using Surface = Shape<2, Edge, Kernel, March::none, height>;

  /// A row is prefetched, staged, computed and stored a piece at a time. In bursts between the rows, that work would
  /// stall the core, and in pieces it hides behind the arithmetic. A piece fills a vector even with the 4 bytes of an
  /// index.
  static constexpr int piece = std::min<int>(
      width, has_many_streams
                 ? std::max<int>(cache_line / Kernel.scalar_bytes, vector_bytes / 4)
                 : (Kernel.reach > 0 ? vectors_at_a_time * vector_bytes / std::min(Kernel.scalar_bytes, 4) : width));

  /// A slab is a row in 2D and a plane in 3D.
  static constexpr int last_axis = D - 1;
  static constexpr int slabs = D == 2 ? height : width;
  /// Whether slabs roll through a ring, since the whole tile would crowd the L1 cache.
  static constexpr bool rolls = Edge >= (D == 2 ? 32 : 16) && Order == March::none && !is_surface;

  static constexpr bool knows_edge = Edge != large && Edge != from_32 && !is_compact;
  static constexpr std::ptrdiff_t edge(int edge_log2) { return knows_edge ? Edge : std::ptrdiff_t{1} << edge_log2; }
  static constexpr bool spans_block(int axis) { return axis >= D || (axis < 2 && knows_edge && size[axis] == Edge); }

  /// How far ahead in memory to prefetch: to the next plane, a few rows on, or a few small blocks on.
  static constexpr std::ptrdiff_t lookahead(std::ptrdiff_t edge) {
    return std::max<std::ptrdiff_t>(edge * (D == 2 ? 4 : edge), 256);
  }
  /// The same for a sweep row by row. What all arrays have prefetched must stay in the L1 cache until it is used.
  static constexpr int bytes_ahead = std::clamp(std::bit_floor(4096 / std::max(streams, 1U)), 256U, 2048U);
  template <class S>
  static constexpr std::ptrdiff_t rows_ahead(std::ptrdiff_t edge, int j) {
    if (Order == March::downward) return rows_or_plane_ahead<S>(edge, j, -edge * edge);
    if (spans_block(1)) return bytes_ahead / sizeof(S);
    return D == 2 ? 4 * edge : rows_or_plane_ahead<S>(edge, j, edge * edge);
  }
  /// From row `j`, into the next plane if the tile has no more rows in this one.
  template <class S>
  static constexpr std::ptrdiff_t rows_or_plane_ahead(std::ptrdiff_t row, int j, std::ptrdiff_t next_plane) {
    constexpr int rows = std::clamp<int>(bytes_ahead / (width * sizeof(S)), 1, height);
    return (rows * row) + (j + rows < height ? 0 : next_plane - (height * row));
  }
};

/// The layers around one plane.
class NearLayers {
 public:
  NearLayers(const LevelGrid& grid, int k)
      : layers_{grid.layer(k - 2), grid.layer(k - 1), grid.layer(k), grid.layer(k + 1), grid.layer(k + 2)} {}

  [[nodiscard]] const Layer* own() const { return &layers_[near_layers]; }

 private:
  Layer layers_[(2 * near_layers) + 1];  // NOLINT(modernize-avoid-c-arrays)
};

template <class Shape>
struct Tile {
  Tile(const TileRun& run, std::int64_t number)
      : edge_log2(run.grid->edge_log2),
        is_layered(Shape::dimensions == 3 && run.grid->layers > 0),
        caching(run.caching),
        run_(&run),
        number_(number) {
    const std::ptrdiff_t n = edge();
    const int log2 = std::countr_zero(static_cast<std::size_t>(n));
    for (int axis = 0; axis < Shape::dimensions; ++axis) {
      if (axis == 2 && is_layered) {
        const int tiles = (run.grid->layers + Shape::depth - 1) / Shape::depth;
        first[2] = static_cast<int>(number % tiles) * Shape::depth;
        number /= tiles;
        break;
      }
      const int tiles_log2 = log2 - std::countr_zero(static_cast<unsigned>(Shape::size[axis]));
      first[axis] = static_cast<int>(number & ((1 << tiles_log2) - 1)) * Shape::size[axis];
      number >>= tiles_log2;
    }
    block = run.blocks + number;
    offset = first[0] + (n * (first[1] + (n * first[2])));
    for (int axis = 0; axis < Shape::dimensions; ++axis) origin[axis] = (block->position[axis] << log2) + first[axis];
    interfaces = block->interfaces;
    if constexpr (Shape::dimensions == 3) in_block = {-first[2], run.grid->edge(2) - first[2]};
  }

  /// The part of the surface under a tile of a layered mesh.
  template <class Above>
  explicit Tile(const Tile<Above>& above)
      : edge_log2(above.edge_log2),
        block(above.block),
        first{above.first[0], above.first[1], 0},
        offset(first[0] + (edge() * first[1])) {}

  [[nodiscard]] std::ptrdiff_t edge() const { return Shape::edge(edge_log2); }

  [[nodiscard]] int depth() const { return std::min(in_block.last, Shape::depth); }

  /// The tile that comes `count` later, or else the last. Requires one that is not on a surface.
  [[nodiscard]] Tile after(int count) const { return {*run_, std::min(number_ + count, run_->count - 1)}; }

  [[nodiscard]] Place place(const LevelGrid& grid, int i, int j, int k, const Layer* near = nullptr) const {
    return {&grid, {origin[0] + i, origin[1] + j, origin[2] + k}, interfaces, true, true, near};
  }

  int edge_log2;
  bool is_layered = false;
  Caching caching = Caching::through;
  const Block* block;
  Index first{};        ///< within the block
  Index origin{};       ///< within the domain
  std::int64_t offset;  ///< of the first cell, from the block's
  std::uint32_t interfaces = 0;
  Range in_block{0, 1};  ///< the planes of its block, counted from its own first

 private:
  const TileRun* run_ = nullptr;
  std::int64_t number_ = 0;
};

}  // namespace amr::detail::cpu
