#pragma once

#include <span>

#include "launch/bindings.hpp"

namespace amr::detail {

/// The blocks on which a launch has still to run, when it has run on the others.
struct Remainder {
  std::span<const CellWork> cell_work;
  std::size_t inner_runs;
  std::int64_t cells;
};

/// A launch that has passed its checks and reduces nothing. With null, it runs on the whole mesh. Collective.
void run_held_launch(const KernelInfo& kernel, Fields fields, std::span<const void* const> arguments,
                     const Remainder* remainder);

/// Of fields that may be swapped. Collective.
void run_swap(FieldState& a, FieldState& b);

}  // namespace amr::detail
