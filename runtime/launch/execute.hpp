// Runs one launch: brings what it reads up to date, runs the kernel, and notes what it wrote.
#pragma once

#include <amr/detail/launch.hpp>

#include "launch/bindings.hpp"

namespace amr::detail {

/// A `Call` that need not come straight from generated code.
struct Invocation {
  Fields fields;
  std::span<const void* const> arguments;
  RegionState* region;
  Coupling coupling{};
};

/// These require a call that has passed its checks. Collective.
void run_launch(const KernelInfo& kernel, MeshState& mesh, const Invocation& call, void* result);
void run_launch_on_boundary(const KernelInfo& kernel, const BoundaryTarget& target, const Call& call);

}  // namespace amr::detail
