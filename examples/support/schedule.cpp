#include "support/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace support {
namespace {

constexpr double automatic_share = 0.9;
constexpr double most_steps = 1e12;

/// Keeps three digits, so that a user who copies the limit from a message stays below it.
double round_down(double number) {
  const double unit = std::pow(10.0, std::floor(std::log10(number)) - 2);
  return std::floor(number / unit) * unit;
}

}  // namespace

double read_step(const RunFile& file, double stable_step) {
  const double step = file.kept_step().value_or(
      file.real_or("auto", "time.step", {1e-30, 1e30}).value_or(automatic_share * stable_step));
  if (step > stable_step)
    file.reject({"time.step"}, fmt::format("'time.step' = {} is unstable on this mesh; use at most {:.3g}, or \"auto\"",
                                           step, round_down(stable_step)));
  return step;
}

double time_between_snapshots(const RunFile& file) {
  const int count = file.integer("output.snapshots", {0, 9999});
  return count > 0 && file.is_chosen("output.snapshots") ? file.real("time.end", {1e-30, 1e30}) / count : HUGE_VAL;
}

Schedule read_schedule(const RunFile& file, double stable_step) {
  const double end = file.real("time.end", {1e-30, 1e30});
  const double step =
      std::min(read_step(file, stable_step), file.kept_step() ? HUGE_VAL : time_between_snapshots(file));
  // The quotient may round to just above a whole number, which must not add a step.
  const double steps = std::max(1.0, std::ceil(end / step * (1 - 1e-14)));
  if (steps > most_steps)
    file.reject({"time.end", "time.step"},
                fmt::format("'time.end' = {} takes {:.3g} steps, and the limit is {:g}", end, steps, most_steps));
  return {.steps = static_cast<std::int64_t>(steps), .dt = file.kept_step().value_or(end / steps), .end = end};
}

}  // namespace support
