#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halo/planner.hpp"

namespace amr::detail {

struct BlockTable {
  std::vector<std::int64_t> entries;  ///< as `HaloBinding` describes them
  std::int64_t halo_buffer_size;      ///< of all halo buffers, for one component
  bool reads_far = false;             ///< whether a halo buffer of an inner block needs a message
};

/// Says where each block of `launch` finds what `footprint` reads around it, and has `planner` fill the halo buffers
/// that this needs, unless they lie beyond the domain and it `leaves_boundaries`. Requires that `storage` holds those
/// blocks.
BlockTable plan_block_table(const BlockStorage& storage, const Selection& launch, const Footprint& footprint,
                            Planner& planner, bool leaves_boundaries);

/// The same entries in the form that a GPU reads. A direction that the footprint lacks leads back into the block.
std::vector<std::int64_t> regions_of(std::span<const std::int64_t> entries, const BlockStorage& storage,
                                     const Selection& launch, const Footprint& footprint);

/// What the footprint reaches, one step from the cells of a block.
Box halo_buffer_beside(const Box& cells, const Footprint& footprint, const Index& step);

/// Of an entry for a box of that size, beside a block of that edge.
View view_of_halo_buffer(const HaloBufferEntry& halo_buffer, const Index& size, int edge);

}  // namespace amr::detail
