#pragma once

#include <cstdint>
#include <vector>

#include "halo/planner.hpp"

namespace amr::detail {

struct BlockTable {
  std::vector<std::int64_t> entries;  ///< as `HaloBinding` describes them
  std::int64_t strip_size;            ///< of all strips, for one component
};

/// Says where each block finds what `footprint` reads around it, and has `planner` fill the strips that this needs.
BlockTable plan_block_table(const Layout& layout, const Footprint& footprint, Planner& planner);

}  // namespace amr::detail
