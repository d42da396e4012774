// What the runtime hands to generated code. Offsets and strides count scalars.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <amr/detail/element.hpp>
#include <amr/detail/geometry.hpp>

namespace amr::detail {

struct Block {
  std::int64_t offset;  ///< of its first cell in any component of any field that has the whole mesh
  Index position;       ///< among the blocks that its level could have
  int level;
  int slot;                  ///< its place in the layout's order, and its row in a block table
  std::uint32_t interfaces;  ///< the directions in which a block of another level lies
};

/// A place in a halo buffer. A halo buffer lies along a side of a block, is as wide as the footprint, and runs x
/// fastest. An edge or a corner is mostly the end of a neighbour's halo buffer, and then has that halo buffer's
/// strides.
struct HaloBufferEntry {
  std::int64_t offset;
  bool wide_x;  ///< whether the halo buffer is as long as a block along x
  bool wide_y;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr std::int64_t pack() const {
    return ~((offset << 2) | (wide_x ? 1 : 0) | (wide_y ? 2 : 0));
  }
  AMR_DETAIL_ANYWHERE static constexpr HaloBufferEntry unpack(std::int64_t entry) {
    return {~entry >> 2, (~entry & 1) != 0, (~entry & 2) != 0};
  }
};

/// Where the values around each block lie, for one `Read`.
struct HaloBinding {
  /// The block table has a row for each block and a column for each direction of the footprint. An entry is the
  /// offset of a neighbour of the same level or, if negative, a packed `HaloBufferEntry`. A GPU's has `cuda::Region`s.
  const std::int64_t* table;
  const void* halo_buffers;  ///< of the read's first component
  std::int64_t halo_buffer_stride;
};

/// Where a block's entry for one of `directions` lies in the block table.
AMR_DETAIL_ANYWHERE constexpr std::int64_t table_place(std::uint32_t directions, int slot, int direction) {
  return (std::int64_t{slot} * std::popcount(directions)) + std::popcount(directions & ((1U << direction) - 1));
}

struct BoundaryCondition;

struct FieldBinding {
  void* values;
  std::int64_t stride;          ///< between components
  const std::int64_t* offsets;  ///< of the blocks of a confined field or a surface, by slot; otherwise null
  const HaloBinding* halos;
  /// Unless null, the kernel applies these by itself: to the halos of cells that it reads, or to nodal values that it
  /// writes.
  const BoundaryCondition* boundaries = nullptr;
  unsigned dirichlet_axes = 0;  ///< the axes whose Dirichlet boundaries hold nodal values that it writes
  Element element{};
};

AMR_DETAIL_ANYWHERE constexpr std::int64_t offset_of(const Block& block, const std::int64_t* offsets) {
  return offsets != nullptr ? offsets[block.slot] : block.offset;
}

__extension__ using Int128 = __int128;

/// One component of a reduction over a tile or a block. The result's type decides which member counts.
struct Partial {
  Int128 whole;
  double real;
};

/// How the fields of a launch are expected to travel. No result depends on it.
enum class Caching : std::uint8_t {
  through,  ///< from memory, so rows are prefetched
  past,     ///< the same, but an `Out` gets non-temporal stores, which spares reading what it replaces
};

/// Consecutive tiles of blocks of one level. Tiles are numbered block by block, and x fastest within a block.
struct TileRun {
  const LevelGrid* grid;
  const Block* blocks;
  std::int64_t first;
  std::int64_t last;   ///< exclusive
  std::int64_t count;  ///< of all tiles of these blocks, so that the run can prefetch beyond its last
  const FieldBinding* fields;
  const HaloBinding* fluxes;  ///< with the table and the values of `FinerFace`
  const void* const* arguments;
  std::byte* scratch;
  Partial* partials;  ///< indexed by tile, then component
  Caching caching = Caching::through;
};

/// The index of the first point of a block's upper side on `sides`, moved by `shift` and wrapped on a periodic axis.
AMR_DETAIL_ANYWHERE constexpr int upper_side_origin(const LevelGrid& grid, const Block& block, unsigned sides,
                                                    const Index& shift, int axis) {
  const int origin = ((block.position[axis] + static_cast<int>((sides >> axis) & 1U)) * grid.edge(axis)) + shift[axis];
  return grid.periodic[axis] && origin == grid.cells[axis] ? 0 : origin;
}

/// A field at a group of upper sides. Both arrays hold upper side after upper side, x fastest.
struct UpperSideBinding {
  const void* gathered = nullptr;  ///< each upper side grown by the field's footprint; null for an Out
  std::int64_t gathered_stride = 0;
  void* stored = nullptr;  ///< null if the field has no upper side here, or is not written
  std::int64_t stored_stride = 0;
  const std::int64_t* starts = nullptr;  ///< of the stored upper sides, unless they follow each other

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr std::int64_t start(std::int64_t upper_side, int points) const {
    return starts != nullptr ? starts[upper_side] : upper_side * points;
  }
};

/// Consecutive upper sides of one level that lie on the same upper sides of their blocks.
struct UpperSideRun {
  const LevelGrid* grid;
  const Block* blocks;
  unsigned sides;  ///< one bit for each axis along which the points lie just past the block's last cell
  Index shift;
  std::int64_t first;
  std::int64_t last;  ///< exclusive
  const UpperSideBinding* fields;
  const void* const* arguments;
};

/// A box of points for a user's transfer to compute.
struct TransferRun {
  const void* from;  ///< at the parent, or the lower child, of the first point
  Index from_stride;
  std::int64_t from_component_stride;
  void* to;
  Index to_stride;
  std::int64_t to_component_stride;
  Index size;
  Index parity;  ///< of the first fine point, when prolonging
};

}  // namespace amr::detail
