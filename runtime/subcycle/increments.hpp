#pragma once

#include "subcycle/outline.hpp"

namespace amr::detail {

/// A flux is mostly a rate, as in `u - dt * (f(1) - f()) / h`, and a coarse level needs its mean over the substeps. But
/// it may be an increment that holds the time step already, as in `u - (f(1) - f()) / h`, and then their sum is needed.
///
/// This marks the increments among the fluxes and the readings of an outline. `other` is the step of another level at
/// the same time, which is `ratio` times as short, and an argument depends on the time step if it differs there. An
/// increment is a flux that uses such an argument, or a multiple of one that is proportional to the step. And it
/// reaches a field of `state` without being multiplied by one.
void find_increments(Outline& outline, const Recording& recording, const Recording& other, double ratio,
                     std::span<FieldState* const> state);

}  // namespace amr::detail
