#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <amr/mesh.hpp>

#include "mesh/domain.hpp"

namespace amr::detail {

/// From weakest to strongest.
enum class Mark : std::uint8_t { none, coarsen, keep, refine };

/// The level of each block after a regrid. Requires that blocks that touch differ by at most one level, and keeps it.
std::vector<std::int8_t> new_levels(const Domain& domain, std::span<const std::int8_t> levels,
                                    std::span<const Mark> marks, const RegridOptions& options);

}  // namespace amr::detail
