// A hot spot spreads through a cube, and is compared with the closed form.
#include <cstdint>

#include "diffusion/default_run_file.hpp"
#include "kernels.amr.hpp"
#include "support/command_line.hpp"
#include "support/mesh_settings.hpp"
#include "support/monitor.hpp"
#include "support/time_step.hpp"

namespace diffusion {
namespace {

void run(const support::RunFile& file, const support::Destination& destination) {
  const Model model{.diffusivity = file.real("model.diffusivity", {1e-12, 1e12}),
                    .width = file.real("model.width", {1e-6, 1})};
  const auto grid = support::read_mesh_settings(file);
  const double h = 1.0 / grid.cells;
  const auto schedule = support::read_schedule(file, h * h / (6 * model.diffusivity));
  const auto output = support::read_output_settings(file, destination);

  amr::Mesh<3> mesh(grid.box<3>(1));
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(u, "next");
  const int middle = grid.blocks() / 2;
  do {
    start(u, model);
    curved(u, grid.tolerance);
    mesh.refine({middle, middle, middle});  // a narrow spot could hide between coarse cells
  } while (mesh.regrid({.coarsen = false}));

  support::Monitor monitor(mesh, schedule, output, {.views = {u}, .total = [&] { return total(u); }, .state = {u}});
  for (std::int64_t n = monitor.steps_taken() + 1; n <= schedule.steps; ++n) {
    support::time_step(mesh, [&] {
      step(u, next, model, schedule.dt);
      swap(u, next);
    });
    if (grid.regrids_after(n)) {
      curved(u, grid.tolerance);
      mesh.regrid();
    }
    monitor.after_step(n);
  }

  monitor.print_summary();
  support::print_figure("peak", peak(u));
  support::print_figure("max error", max_error(u, model, schedule.time_after(schedule.steps)));
}

}  // namespace
}  // namespace diffusion

int main(int argc, char** argv) {
  return support::run_from_command_line(argc, argv,
                                        {.name = "diffusion",
                                         .description = "Lets a hot spot spread through a cube.",
                                         .default_run_file = diffusion::default_run_file,
                                         .run = diffusion::run});
}
