#pragma once

#include <cstddef>
#include <span>

#include "launch/chain.hpp"

namespace amr::detail {

/// Runs calls on one mesh of the CPU, with the result that they have one after the other. `cache_bytes` is as in
/// `ChainOptions`. Collective, though each rank forms its own waves.
void run_in_waves(std::span<const HeldCall> calls, std::size_t cache_bytes);

}  // namespace amr::detail
