// A run file's [time] table.
#pragma once

#include <cstdint>

#include <amr/app/run_file.hpp>

namespace amr::app {

/// A run whose steps vary in length gives `end` alone.
struct Schedule {
  std::int64_t steps = 0;
  double dt = 0;
  double end = 0;  ///< as it was asked for

  [[nodiscard]] double time_after(std::int64_t step) const { return static_cast<double>(step) * dt; }
};

/// Reads 'time.step', where "auto" means 0.9 of `stable_step` and a number above that limit is refused. If the defaults
/// have the key 'time.steps', that is the run's length. Otherwise the step is shortened so that a whole number of steps
/// ends at 'time.end'. A restart keeps its step, and ends with the first that reaches that time.
Schedule read_schedule(const RunFile& file, double stable_step);

/// No step may be longer, or there would be fewer snapshots than were asked for. It is infinite if their number is the
/// default, which yields to a run of fewer steps.
double time_between_snapshots(const RunFile& file);

}  // namespace amr::app
