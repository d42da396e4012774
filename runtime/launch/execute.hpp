// Runs one launch: brings what it reads up to date, runs the kernel, and notes what it wrote.
#pragma once

#include <span>

#include <amr/detail/launch.hpp>

#include "launch/bindings.hpp"

namespace amr::detail {

/// The blocks on which a launch has still to run, when it has run on the others.
struct Remainder {
  std::span<const CellWork> cell_work;
  std::size_t inner_runs;
  std::int64_t cells;
};

/// These require a call that has passed its checks. Collective.
void run_launch(const KernelInfo& kernel, MeshState& mesh, const Call& call, void* result);
void run_launch_on_boundary(const KernelInfo& kernel, const BoundaryTarget& target, const Call& call);

/// The same for one that a chain has held, and that reduces nothing. With null, it runs on the whole mesh. Collective.
void run_held_launch(const KernelInfo& kernel, Fields fields, std::span<const void* const> arguments,
                     const Remainder* remainder);

/// Of fields that may be swapped. Collective.
void run_swap(FieldState& a, FieldState& b);

}  // namespace amr::detail
