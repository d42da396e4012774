// Which rank has which block.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/domain.hpp"

namespace amr::detail {

/// The numbers of all blocks, along the Hilbert curve of the smallest cube of 2^k blocks that holds them.
std::vector<int> blocks_along_curve(const Domain& domain);

/// The rank of each block, by its number: the curve is cut into stretches of about equal cells. The `present` owners
/// stay, if there are any, unless new ones would be clearly better.
std::vector<int> choose_owners(const Domain& domain, std::span<const int> curve, std::span<const std::int8_t> levels,
                               int ranks, std::span<const int> present = {});

}  // namespace amr::detail
