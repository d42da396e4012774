// A hot spot spreads through a cube, and is compared with the closed form. The scheme is in kernels.cpp.
#include <cstdint>

#include <amr/app.hpp>

#include "diffusion/default_run_file.hpp"
#include "kernels.amr.hpp"

namespace app = amr::app;

namespace diffusion {

void simulate(const app::RunFile& file, const app::Output& output) {
  const Model model{.diffusivity = file.real("model.diffusivity", {1e-12, 1e12}),
                    .width = file.real("model.width", {1e-6, 1})};
  const app::MeshSettings grid = app::read_mesh_settings(file, /*ratio=*/4);
  const double h = 1.0 / grid.cells;
  const app::Schedule schedule = app::read_schedule(file, grid.substeps * h * h / (6 * model.diffusivity));

  amr::Mesh<3> mesh(grid.box<3>(1));
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(u, "next");
  // The run file's tolerance is on second differences, which are twice the error of interpolation.
  const auto tag = [&] { app::tag_by_interpolation_error(u, grid.tolerance / 2); };
  app::build_first_mesh(mesh, [&] {
    start(u, model);
    tag();
    mesh.refine_at({0.5, 0.5, 0.5});  // a narrow spot could hide between coarse cells
  });

  app::Monitor monitor(mesh, schedule, output, {.state = {u}, .views = {u}, .total = [&] { return total(u); }});
  for (std::int64_t n = monitor.steps_taken() + 1; n <= schedule.steps; ++n) {
    grid.advance({u}, schedule.time_after(n - 1), schedule.dt, [&](double /*t*/, double dt) {
      step(u, next, model, dt);
      swap(u, next);
    });
    if (grid.regrids_after(n)) {
      tag();
      mesh.regrid();
    }
    monitor.after_step(n);
  }

  monitor.print_summary();
  app::print_figure("peak", peak(u));
  app::print_figure("max error", max_error(u, model, schedule.time_after(schedule.steps)));
}

}  // namespace diffusion

int main(int argc, char** argv) {
  return app::run(argc, argv,
                  {.name = "diffusion",
                   .description = "Lets a hot spot spread through a cube.",
                   .defaults = diffusion::default_run_file,
                   .simulate = diffusion::simulate});
}
