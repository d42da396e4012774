// Ideal magnetohydrodynamics on the periodic unit square. The scheme is in kernels.cpp.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <amr/app.hpp>

#include "mhd/default_run_file.hpp"
#include "mhd/plasma.hpp"
#include "mhd/settings.hpp"

namespace app = amr::app;

namespace mhd {
namespace {

void simulate(const app::RunFile& file, const app::Output& output) {
  const Settings settings = read_settings(file);
  Plasma plasma(settings);
  const app::Schedule schedule = app::read_schedule(file, plasma.stable_step);
  const std::optional<double> fixed = file.real_or("auto", "time.step", {0, HUGE_VAL});
  const double longest = std::min(fixed.value_or(HUGE_VAL), app::time_between_snapshots(file));
  const Conserved first = plasma.totals();

  // The monitor asks for the total before each picture, which refreshes the fields that it draws.
  app::Monitor monitor(plasma.mesh, schedule, output,
                       {.state = {plasma.now.q,
                                  plasma.now.bx,
                                  plasma.now.by,
                                  {"least pressure", plasma.least_pressure},
                                  {"most divergence", plasma.most_divergence}},
                        .views = {plasma.density, plasma.gas_pressure, {plasma.current, {.title = "Current density"}}},
                        .total = [&] { return plasma.totals()[energy]; },
                        .undrawn = {plasma.now.bx, plasma.now.by}});
  plasma.inspect(monitor.time());  // a restart has replaced the state
  for (std::int64_t step = monitor.steps_taken() + 1; monitor.time() < schedule.end; ++step) {
    const double limit = std::min(longest, (fixed ? 1 : 0.9) * plasma.stable_step);
    const double left = schedule.end - monitor.time();
    const double steps_left = std::ceil(left / limit * (1 - 1e-9));  // rounding in the time must not add a step
    const double time = steps_left > 1 ? monitor.time() + left / steps_left : schedule.end;
    plasma.step(left / steps_left);
    plasma.inspect(time);
    if (!settings.refined_box && settings.grid.regrids_after(step) && plasma.regrid()) plasma.inspect(time);
    monitor.after_step(step, time);
  }

  const Conserved last = plasma.totals();
  monitor.print_summary();
  app::print_figure("blocks", static_cast<double>(plasma.mesh.block_count()));
  app::print_figure("least pressure", plasma.least_pressure);
  app::print_figure("max |h div B|", plasma.most_divergence);
  app::print_figure("mass drift", last[rho] / first[rho] - 1);
  app::print_figure("energy drift", last[energy] / first[energy] - 1);
  if (settings.problem == Problem::alfven) app::print_figure("mean error", plasma.error_of_wave(schedule.end));
}

}  // namespace
}  // namespace mhd

int main(int argc, char** argv) {
  return app::run(argc, argv,
                  {.name = "mhd",
                   .description = "Follows Orszag and Tang's vortex, or an Alfvén wave, by constrained transport.",
                   .defaults = mhd::default_run_file,
                   .simulate = mhd::simulate});
}
