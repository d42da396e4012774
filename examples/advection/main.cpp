// A cosine bell crosses a periodic square, and the fine blocks follow it.
#include <cmath>
#include <cstdint>

#include "advection/default_run_file.hpp"
#include "kernels.amr.hpp"
#include "support/command_line.hpp"
#include "support/mesh_settings.hpp"
#include "support/monitor.hpp"
#include "support/time_step.hpp"

namespace advection {
namespace {

/// Third-order upwinding with three Runge-Kutta stages is stable up to this (|vx| + |vy|) dt / h.
constexpr double courant_limit = 1.625;

void run(const support::RunFile& file, const support::Destination& destination) {
  const Model model{.velocity = file.pair("model.velocity", {-1e6, 1e6}),
                    .radius = file.real("model.radius", {1e-6, 0.5})};
  const auto grid = support::read_mesh_settings(file);
  const double speed = std::abs(model.velocity[0]) + std::abs(model.velocity[1]);
  const auto schedule = support::read_schedule(file, speed > 0 ? courant_limit / (grid.cells * speed) : HUGE_VAL);
  const auto output = support::read_output_settings(file, destination);

  amr::Mesh<2> mesh(grid.box<2>(1, /*periodic=*/true));
  amr::Field<double, 2> u(mesh, "u", {.centring = amr::node});
  amr::Field<double, 2> first(u, "first");
  amr::Field<double, 2> second(u, "second");
  do {
    start(u, model);
    curved(u, grid.tolerance);
  } while (mesh.regrid({.buffer = 1, .coarsen = false}));

  support::Monitor monitor(mesh, schedule, output,
                           {.views = {{u, {{0, 1}}}}, .total = [&] { return total(u); }, .state = {u}});
  for (std::int64_t n = monitor.steps_taken() + 1; n <= schedule.steps; ++n) {
    support::time_step(mesh, [&] {
      stage(u, u, first, model, 1, schedule.dt);
      stage(u, first, second, model, 1.0 / 4, schedule.dt);
      stage(u, second, first, model, 2.0 / 3, schedule.dt);
      swap(u, first);
    });
    if (grid.regrids_after(n)) {
      curved(u, grid.tolerance);
      mesh.regrid({.buffer = 1});
    }
    monitor.after_step(n);
  }

  const double end = schedule.time_after(schedule.steps);
  monitor.print_summary();
  support::print_figure("max error", max_error(u, model, end));
  support::print_figure("mean error", mean_error(u, model, end));
}

}  // namespace
}  // namespace advection

int main(int argc, char** argv) {
  return support::run_from_command_line(argc, argv,
                                        {.name = "advection",
                                         .description = "Carries a cosine bell across a periodic square.",
                                         .default_run_file = advection::default_run_file,
                                         .run = advection::run});
}
