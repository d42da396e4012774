// A dendrite grows into an undercooled melt.
#include <cstdint>
#include <filesystem>

#include "default_run_file.hpp"
#include "dendrite/settings.hpp"
#include "dendrite/simulation.hpp"
#include "support/command_line.hpp"
#include "support/monitor.hpp"

namespace dendrite {
namespace {

void run(const support::RunFile& file, const std::filesystem::path& folder) {
  const Settings settings = read_settings(file);
  const support::Schedule& schedule = settings.schedule;
  const auto output = support::read_output_settings(file, folder);

  Simulation crystal(settings);
  support::Monitor monitor(schedule, output,
                           {{crystal.mesh(), crystal.phi(), support::Range{-1, 1}},
                            {crystal.mesh(), crystal.u(), support::Range{-settings.undercooling, 0}}},
                           [&] { return crystal.heat(); });
  const auto grow_until = [&](std::int64_t last_step) {
    while (crystal.steps_taken() < last_step) {
      crystal.step();
      monitor.after_step(crystal.steps_taken());
    }
    return crystal.tip();
  };

  // The tip's speed is its mean over the last fifth of the run.
  const std::int64_t settled = 4 * schedule.steps / 5;
  const double settled_tip = grow_until(settled);
  const double tip = grow_until(schedule.steps);
  const double speed = (tip - settled_tip) / schedule.time_after(schedule.steps - settled);

  monitor.print_summary(crystal.mesh());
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
                                         .run = dendrite::run});
}
