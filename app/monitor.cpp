#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <amr/app/monitor.hpp>
#include <amr/app/refinement.hpp>

#include "recorder.hpp"

namespace amr::app {
namespace {

thread_local std::set<const void*> watched_meshes;

}  // namespace

void detail::require_no_monitor(const void* mesh) {
  if (watched_meshes.contains(mesh))
    throw Error(
        "build_first_mesh: the mesh has a Monitor already. Call it before making that, or a restart would lose its "
        "state to the initial condition");
}

Monitor::Monitor(Mesh<2>& mesh, const Schedule& schedule, const Output& output, Subject subject)
    : recorder_(std::make_unique<detail::Recorder>(mesh, schedule, output, std::move(subject))), mesh_(&mesh) {
  watched_meshes.insert(mesh_);
}

Monitor::Monitor(Mesh<3>& mesh, const Schedule& schedule, const Output& output, Subject subject)
    : recorder_(std::make_unique<detail::Recorder>(mesh, schedule, output, std::move(subject))), mesh_(&mesh) {
  watched_meshes.insert(mesh_);
}

Monitor::~Monitor() { watched_meshes.erase(mesh_); }

std::int64_t Monitor::steps_taken() const { return recorder_->now().step; }

double Monitor::time() const { return recorder_->now().time; }

const Output& Monitor::output() const { return recorder_->output(); }

void Monitor::after_step(std::int64_t step) {
  const Schedule& schedule = recorder_->schedule();
  const std::int64_t steps = schedule.steps;
  if (steps < 1) throw Error("after_step: the schedule has no fixed steps, so pass the time too");
  recorder_->arrive({.step = step, .steps = steps, .time = schedule.time_after(step), .percent = 100 * step / steps},
                    schedule.dt, [&](int parts) { return step * parts / steps > (step - 1) * parts / steps; });
}

void Monitor::after_step(std::int64_t step, double time) {
  const double end = recorder_->schedule().end;
  // A step that rounding has left just short of a part's end has reached it.
  const auto parts_done = [end](int parts, double at) {
    return at < end
               ? std::min<std::int64_t>(static_cast<std::int64_t>((parts * (at / end)) + 1e-6), std::max(parts - 1, 0))
               : parts;
  };
  const double before = recorder_->now().time;
  const std::int64_t steps_left =
      time > before ? std::llround(std::clamp((end - time) / (time - before), 0.0, 1e18)) : 0;
  recorder_->arrive({.step = step, .steps = step + steps_left, .time = time, .percent = parts_done(100, time)}, 0,
                    [&](int parts) { return parts_done(parts, time) > parts_done(parts, before); });
}

void Monitor::print_summary() { recorder_->print_summary(); }

void print_row(std::string_view name, std::string_view text) {
  if (rank() == 0) fmt::print("{:<19}  {}\n", name, text);
}

void print_figure(std::string_view name, double value) { print_row(name, fmt::format("{:.6g}", value)); }

}  // namespace amr::app
