#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halo/plan.hpp"
#include "halo/storage.hpp"

namespace amr::detail {

/// Fills a halo buffer wherever a footprint leaves a block for a boundary, another level or another rank.
struct HaloBufferPlan {
  /// A halo buffer, or those of a family, that one task fills from this rank's blocks.
  struct Filled {
    int direction;
    bool is_for_family;
    int part;  ///< of the plan
    std::int64_t task;
    std::int64_t offset;
  };

  Plan plan;
  Mirrored<std::int64_t> table;  ///< as `HaloBinding` describes it
  std::int64_t size = 0;         ///< of all halo buffers, for one component
  bool reads_far = false;        ///< whether a halo buffer of an inner block needs a message
  const BlockSet* launch = nullptr;
  /// For the next layout: those of each part, and where each block's are, in the order of the launch.
  std::vector<std::vector<Filled>> filled{};
  std::vector<std::span<const Filled>> filled_by_block{};
};

struct HaloRequest {
  const Selection* launch;  ///< of blocks that the field holds
  Footprint footprint;
  bool leaves_boundaries;  ///< if so, the halo buffers beyond the domain get room but no jobs

  friend auto operator<=>(const HaloRequest&, const HaloRequest&) = default;
};

/// Says where each block of the launch finds what the footprint reads around it, and plans the halo buffers that this
/// needs. The tasks of `earlier` are kept if they read no block that has gone. That is null, or else the same plan for
/// the whole of the earlier layout, of a cell field that has stayed in place.
HaloBufferPlan plan_halo_buffers(Backend& backend, const BlockStorage& storage, const Supply& supply,
                                 const HaloRequest& request, const HaloBufferPlan* earlier);

/// What the footprint reaches, one step from the cells of a block.
Box halo_buffer_beside(const Box& cells, const Footprint& footprint, const Index& step);

/// Of an entry for a box of that size, beside a block of that edge.
View view_of_halo_buffer(const HaloBufferEntry& halo_buffer, const Index& size, int edge);

}  // namespace amr::detail
