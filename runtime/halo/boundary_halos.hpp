#pragma once

#include <cstddef>
#include <vector>

#include "halo/plans.hpp"

namespace amr::detail {

/// The strips that one `Read` of a field has on the CPU.
struct StripSource {
  const Plans* plans;
  Footprint footprint;
  const std::int64_t* table;
  JobBatch batch;  ///< from the field to its strips
};

/// Fills just what some rows of a block read beyond the walls, at once and on the calling thread.
class WallStripFiller {
 public:
  /// Requires a block that touches no other level and no other rank.
  void fill(const StripSource& source, int level, const Block& block, const BlockPart& part);

 private:
  JobWriter writer_;
  std::vector<double> scratch_;
};

}  // namespace amr::detail
