#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halo/planner.hpp"

namespace amr::detail {

struct BlockTable {
  std::vector<std::int64_t> entries;  ///< as `HaloBinding` describes them
  std::int64_t strip_size;            ///< of all strips, for one component
  bool reads_far = false;             ///< whether a strip of an inner block needs a message
};

/// Says where each block of `launch` finds what `footprint` reads around it, and has `planner` fill the strips that
/// this needs, unless they lie beyond the domain and it `leaves_boundaries`. Requires that `storage` holds those
/// blocks.
BlockTable plan_block_table(const BlockStorage& storage, const Selection& launch, const Footprint& footprint,
                            Planner& planner, bool leaves_boundaries);

/// The same entries in the form that a GPU reads. A direction that the footprint lacks leads back into the block.
std::vector<std::int64_t> regions_of(std::span<const std::int64_t> entries, const BlockStorage& storage,
                                     const Selection& launch, const Footprint& footprint);

/// What the footprint reaches, one step from the cells of a block.
Box strip_beside(const Box& cells, const Footprint& footprint, const Index& step);

/// Of an entry for a box of that size, beside a block of that edge.
View view_of_strip(const StripEntry& strip, const Index& size, int edge);

}  // namespace amr::detail
