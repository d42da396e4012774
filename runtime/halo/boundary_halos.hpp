// Halos beyond the domain's boundary, for a group of launches that fills them a few rows at a time.
#pragma once

#include "halo/plans.hpp"

namespace amr::detail {

/// A `PlanBoundaryHalo` for one `Read` of a field. Requires blocks that touch no other level and no other rank.
struct BoundaryHalo {
  const JobBatch* operator()(const Block& block, const BlockPart& part) const;

  const Plans* plans;
  Footprint footprint;
  const std::int64_t* table;
  JobBatch batch;  ///< from the field to its halo buffers
};

}  // namespace amr::detail
