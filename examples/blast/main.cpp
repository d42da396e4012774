// A blast wave or a shock tube, between reflecting walls.
#include <array>
#include <cmath>
#include <optional>

#include "blast/default_run_file.hpp"
#include "blast/settings.hpp"
#include "blast/simulation.hpp"
#include "support/command_line.hpp"
#include "support/monitor.hpp"

namespace blast {
namespace {

template <int D>
void run_in(const Settings& settings, const support::RunFile& file, const support::OutputSettings& output) {
  Simulation<D> gas(settings);
  const auto schedule = support::read_schedule(file, gas.stable_step());
  const std::optional<double> fixed = file.real_or("auto", "time.step", {0, HUGE_VAL});
  const double between_snapshots = support::time_between_snapshots(file);
  const State<D> first = gas.totals();

  // A strong shock compresses by this much. Its echoes go far beyond, and would leave the rest of a picture dark.
  const std::array shocked{0.0, (settings.gamma + 1) / (settings.gamma - 1)};
  const auto scale = settings.energy > 0 ? std::optional(shocked) : std::nullopt;
  // The monitor asks for the total before each picture, which refreshes the two fields.
  support::Monitor monitor(gas.mesh(), schedule, output,
                           {.views = {{gas.density(), scale}, gas.pressure()},
                            .total = [&] { return gas.totals().back(); },
                            .state = gas.kept()});
  while (gas.time() < schedule.end) {
    gas.step_towards(schedule.end, fixed, between_snapshots);
    monitor.after_step(gas.steps_taken(), gas.time());
  }

  const State<D> last = gas.totals();
  monitor.print_summary();
  support::print_figure("least pressure", gas.least_pressure());
  support::print_figure("mass drift", last.front() / first.front() - 1);
  support::print_figure("energy drift", last.back() / first.back() - 1);
}

void run(const support::RunFile& file, const support::Destination& destination) {
  const Settings settings = read_settings(file);
  const auto output = support::read_output_settings(file, destination);
  if (settings.dimensions == 2)
    run_in<2>(settings, file, output);
  else
    run_in<3>(settings, file, output);
}

}  // namespace
}  // namespace blast

int main(int argc, char** argv) {
  return support::run_from_command_line(
      argc, argv,
      {.name = "blast",
       .description = "Sets off a blast, or a shock tube, between reflecting walls.",
       .default_run_file = blast::default_run_file,
       .run = blast::run,
       .changeable = {"time.", "output.", "mesh.tolerance", "mesh.regrid_interval", "model.gamma"}});
}
