// A dendrite grows into an undercooled melt.
#include <array>
#include <optional>
#include <vector>

#include "dendrite/default_run_file.hpp"
#include "dendrite/settings.hpp"
#include "dendrite/simulation.hpp"
#include "support/command_line.hpp"
#include "support/monitor.hpp"

namespace dendrite {
namespace {

void run(const support::RunFile& file, const support::Destination& destination) {
  const Settings settings = read_settings(file);
  const support::Schedule& schedule = settings.schedule;
  const auto output = support::read_output_settings(file, destination);

  Simulation crystal(settings);
  // The tip's speed is its mean over the last fifth of the run.
  double settled_time = 0;
  double settled_tip = crystal.tip();
  std::vector<amr::Kept> state = crystal.kept();
  state.insert(state.end(), {{"settled time", settled_time}, {"settled tip", settled_tip}});
  const auto cold = settings.undercooling > 0 ? std::optional(std::array{-settings.undercooling, 0.0}) : std::nullopt;
  support::Monitor monitor(crystal.mesh(), schedule, output,
                           {.views = {{crystal.phi(), {{-1, 1}}}, {crystal.u(), cold}},
                            .total = [&] { return crystal.heat(); },
                            .state = state});
  while (crystal.steps_taken() < schedule.steps) {
    crystal.step();
    if (crystal.steps_taken() == 4 * schedule.steps / 5) {
      settled_time = schedule.time_after(crystal.steps_taken());
      settled_tip = crystal.tip();
    }
    monitor.after_step(crystal.steps_taken());
  }
  const double tip = crystal.tip();
  const double speed = (tip - settled_tip) / (schedule.time_after(schedule.steps) - settled_time);

  monitor.print_summary();
  support::print_figure("tip height y/W0", tip);
  support::print_figure("tip speed V*d0/D", scaled_speed(speed, settings.model));
}

}  // namespace
}  // namespace dendrite

int main(int argc, char** argv) {
  return support::run_from_command_line(argc, argv,
                                        {.name = "dendrite",
                                         .description = "Grows a crystal into an undercooled melt.",
                                         .default_run_file = dendrite::default_run_file,
                                         .run = dendrite::run,
                                         .changeable = {"time.", "output.", "mesh.tolerance", "mesh.regrid_interval",
                                                        "model.anisotropy", "model.diffusivity", "model.noise"}});
}
