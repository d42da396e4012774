#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <amr/app/schedule.hpp>
#include <amr/error.hpp>

#include "key_table.hpp"

namespace amr::app {
namespace {

constexpr double automatic_share = 0.9;
constexpr double most_steps = 1e12;
constexpr Range any_duration{1e-30, 1e30};

/// Keeps three digits, so that a user who copies the limit from a message stays below it.
double round_down(double number) {
  const double unit = std::pow(10.0, std::floor(std::log10(number)) - 2);
  return std::floor(number / unit) * unit;
}

double read_step(const RunFile& file, double stable_step) {
  if (std::isnan(stable_step) || stable_step <= 0)
    throw Error(fmt::format("read_schedule: the stability limit must be positive, not {}", stable_step));
  const double step = detail::KeyTable::of(file).kept_step.value_or(
      file.real_or("auto", "time.step", any_duration).value_or(automatic_share * stable_step));
  if (step > stable_step)
    file.reject({"time.step"}, fmt::format("'time.step' = {} is unstable on this mesh; use at most {:.3g}, or \"auto\"",
                                           step, round_down(stable_step)));
  return step;
}

/// 0 if their number is the default.
int snapshots_asked_for(const RunFile& file) {
  const detail::KeyTable& keys = detail::KeyTable::of(file);
  return keys.has("output.snapshots") && keys.is_chosen("output.snapshots")
             ? file.integer("output.snapshots", {0, 9999})
             : 0;
}

Schedule read_counted_steps(const RunFile& file, double step) {
  if (std::isinf(step)) file.reject({"time.step"}, "'time.step' must be a number, since no stability limit gives one");
  const int steps = file.integer("time.steps", {1, 1e9});
  if (const int snapshots = snapshots_asked_for(file); snapshots > steps)
    file.reject({"output.snapshots", "time.steps"},
                fmt::format("'output.snapshots' = {} needs at least as many 'time.steps'", snapshots));
  return {.steps = steps, .dt = step, .end = steps * step};
}

}  // namespace

double time_between_snapshots(const RunFile& file) {
  const int count = snapshots_asked_for(file);
  return count > 0 ? file.real("time.end", any_duration) / count : HUGE_VAL;
}

Schedule read_schedule(const RunFile& file, double stable_step) {
  const detail::KeyTable& keys = detail::KeyTable::of(file);
  if (keys.has("time.steps")) return read_counted_steps(file, read_step(file, stable_step));
  const double end = file.real("time.end", any_duration);
  const double step = std::min(read_step(file, stable_step), keys.kept_step ? HUGE_VAL : time_between_snapshots(file));
  // The quotient may round to just above a whole number, which must not add a step.
  const double steps = std::max(1.0, std::ceil(end / step * (1 - 1e-14)));
  if (steps > most_steps)
    file.reject({"time.end", "time.step"},
                fmt::format("'time.end' = {} takes {:.3g} steps, and the limit is {:g}", end, steps, most_steps));
  return {.steps = static_cast<std::int64_t>(steps), .dt = keys.kept_step.value_or(end / steps), .end = end};
}

}  // namespace amr::app
