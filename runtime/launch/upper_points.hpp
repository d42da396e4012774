#pragma once

#include <span>
#include <vector>

#include "launch/bindings.hpp"

namespace amr::detail {

/// This rank's part of a minimum or a maximum over the upper nodes and faces that its cells do not read. Empty if there
/// are none, and for any other kernel. It writes no field. Collective.
std::vector<Total> reduce_upper_points(const KernelInfo& kernel, Fields fields, MeshState& mesh, const BlockSet* region,
                                       std::span<const void* const> arguments);

}  // namespace amr::detail
