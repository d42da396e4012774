// A time step for each level.
#pragma once

#include <functional>
#include <vector>

#include <amr/field_ref.hpp>

namespace amr {

struct SubcycleOptions {
  /// The steps that a level takes for each of the next coarser one: 2 for waves and advection, and 4 for diffusion.
  int ratio = 2;
  /// This level and all coarser ones take the whole of `dt` in one step.
  int from_level = 0;
};

/// Advances the fields of `state` from `time` by `dt`. It calls `step(t, dt)` once for each level and substep, and the
/// launches, swaps and sources of each call act on that level alone.
void subcycle(const std::vector<FieldRef>& state, double time, double dt,
              const std::function<void(double t, double dt)>& step, const SubcycleOptions& options = {});

namespace detail {
void mark_stage(FieldState& stage, FieldState& state, double share);
}

/// Tells `subcycle` that `stage` now holds `state` at the time `t + share * dt`, which keeps the order of a Runge-Kutta
/// or a leapfrog scheme at coarse-fine interfaces. Outside `subcycle` it does nothing.
template <class T, int D>
void mark_stage(const Field<T, D>& stage, const Field<T, D>& state, double share) {
  detail::mark_stage(*detail::Internals::of(stage), *detail::Internals::of(state), share);
}

}  // namespace amr
