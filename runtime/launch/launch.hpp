#pragma once

#include "launch/recording.hpp"

namespace amr::detail {

/// Makes ranks compare the values, as they are at the call.
void note_arguments(const KernelInfo& kernel, std::span<const void* const> arguments, Comm& comm);

/// Runs a launch of a step on the tier to which the mesh is confined.
void launch_recorded(const Action& launch, const Coupling& coupling);

}  // namespace amr::detail
