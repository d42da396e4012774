#pragma once

#include "launch/recording.hpp"

namespace amr::detail {

/// Runs a launch of a step on the tier to which the mesh is confined.
void launch_recorded(const Action& launch, const Coupling& coupling);

}  // namespace amr::detail
