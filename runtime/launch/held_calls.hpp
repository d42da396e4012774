// Runs the calls that a chain has held back, in groups that suit the back end's caches.
#pragma once

#include <span>

#include "launch/lags.hpp"

namespace amr::detail {

/// The calls are on one mesh, and give the result that they have one after the other. Collective, though each rank
/// forms its own groups.
void run_in_groups(std::span<const HeldCall> calls, Caches caches);

}  // namespace amr::detail
