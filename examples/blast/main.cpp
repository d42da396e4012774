// A blast wave or a shock tube, between reflecting walls.
#include <array>
#include <cmath>
#include <optional>

#include <amr/app.hpp>

#include "blast/default_run_file.hpp"
#include "blast/settings.hpp"
#include "blast/simulation.hpp"

namespace blast {
namespace {

template <int D>
void run_in(const Settings& settings, const amr::app::RunFile& file, const amr::app::Output& output) {
  Simulation<D> gas(settings);
  const auto schedule = amr::app::read_schedule(file, gas.stable_step());
  const std::optional<double> fixed = file.real_or("auto", "time.step", {0, HUGE_VAL});
  const double between_snapshots = amr::app::time_between_snapshots(file);
  const State<D> first = gas.totals();

  // A strong shock compresses by this much. Its echoes go far beyond, and would leave the rest of a picture dark.
  const std::array shocked{0.0, (settings.gamma + 1) / (settings.gamma - 1)};
  const auto scale = settings.energy > 0 ? std::optional(shocked) : std::nullopt;
  // The monitor asks for the total before each picture, which refreshes the two fields.
  amr::app::Monitor monitor(gas.mesh(), schedule, output,
                            {.state = gas.kept(),
                             .views = {{gas.density(), {.range = scale}}, gas.pressure()},
                             .total = [&] { return gas.totals().back(); },
                             .height = settings.start.centre[2]});
  while (gas.time() < schedule.end) {
    gas.step_towards(schedule.end, fixed, between_snapshots);
    monitor.after_step(gas.steps_taken(), gas.time());
  }

  const State<D> last = gas.totals();
  monitor.print_summary();
  amr::app::print_figure("least pressure", gas.least_pressure());
  amr::app::print_figure("mass drift", last.front() / first.front() - 1);
  amr::app::print_figure("energy drift", last.back() / first.back() - 1);
}

void simulate(const amr::app::RunFile& file, const amr::app::Output& output) {
  const Settings settings = read_settings(file);
  if (settings.dimensions == 2)
    run_in<2>(settings, file, output);
  else
    run_in<3>(settings, file, output);
}

}  // namespace
}  // namespace blast

int main(int argc, char** argv) {
  return amr::app::run(argc, argv,
                       {.name = "blast",
                        .description = "Sets off a blast, or a shock tube, between reflecting walls.",
                        .defaults = blast::default_run_file,
                        .simulate = blast::simulate,
                        .changeable = {"time.", "output.", "mesh.tolerance", "mesh.regrid_interval", "model.gamma"}});
}
