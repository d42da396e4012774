// The run file's [time] table.
#pragma once

#include <cstdint>

#include "support/run_file.hpp"

namespace support {

struct Schedule {
  std::int64_t steps;
  double dt;
  double end;  ///< as it was asked for

  [[nodiscard]] double time_after(std::int64_t step) const { return static_cast<double>(step) * dt; }
};

/// Refuses a step above `stable_step`.
double read_step(const RunFile& file, double stable_step);

/// No step may be longer, or there would be fewer snapshots than were asked for. Infinite if their number is the
/// default's, which yields to a run of fewer steps.
double time_between_snapshots(const RunFile& file);

/// Shortens that step so that a whole number of steps ends at 'time.end'. A
/// restart keeps its step, and ends with the first that reaches that time.
Schedule read_schedule(const RunFile& file, double stable_step);

}  // namespace support
