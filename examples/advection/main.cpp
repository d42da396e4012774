// A cosine bell crosses a periodic square, and the fine blocks follow it. The scheme is in kernels.cpp.
#include <cmath>
#include <cstdint>

#include <amr/app.hpp>

#include "advection/default_run_file.hpp"
#include "kernels.amr.hpp"

namespace app = amr::app;

namespace advection {

/// Third-order upwinding with three Runge-Kutta stages is stable up to this (|vx| + |vy|) dt / h.
constexpr double courant_limit = 1.625;

void simulate(const app::RunFile& file, const app::Output& output) {
  const Model model{.velocity = file.pair("model.velocity", {-1e6, 1e6}),
                    .radius = file.real("model.radius", {1e-6, 0.5})};
  const app::MeshSettings grid = app::read_mesh_settings(file);
  const double speed = std::abs(model.velocity[0]) + std::abs(model.velocity[1]);
  const app::Schedule schedule =
      app::read_schedule(file, speed > 0 ? grid.substeps * courant_limit / (grid.cells * speed) : HUGE_VAL);

  amr::Mesh<2> mesh(grid.box<2>(1, /*periodic=*/true));
  amr::Field<double, 2> u(mesh, "u", {.centring = amr::node});
  amr::Field<double, 2> first(u, "first");
  amr::Field<double, 2> second(u, "second");
  // The run file's tolerance is on second differences, which are twice the error of interpolation.
  const auto tag = [&] { app::tag_by_interpolation_error(u, grid.tolerance / 2); };
  const auto fill_and_tag = [&] {
    start(u, model);
    tag();
  };
  app::build_first_mesh(mesh, fill_and_tag, /*buffer=*/1);

  app::Monitor monitor(mesh, schedule, output,
                       {.state = {u}, .views = {{u, {.range = {{0, 1}}}}}, .total = [&] { return total(u); }});
  for (std::int64_t n = monitor.steps_taken() + 1; n <= schedule.steps; ++n) {
    grid.advance({u}, schedule.time_after(n - 1), schedule.dt, [&](double /*t*/, double dt) {
      stage(u, u, first, model, 1, dt);
      amr::mark_stage(first, u, 1);
      stage(u, first, second, model, 1.0 / 4, dt);
      amr::mark_stage(second, u, 1.0 / 2);
      stage(u, second, first, model, 2.0 / 3, dt);
      swap(u, first);
    });
    if (grid.regrids_after(n)) {
      tag();
      mesh.regrid({.buffer = 1});
    }
    monitor.after_step(n);
  }

  const double end = schedule.time_after(schedule.steps);
  monitor.print_summary();
  app::print_figure("max error", max_error(u, model, end));
  app::print_figure("mean error", mean_error(u, model, end));
}

}  // namespace advection

int main(int argc, char** argv) {
  return app::run(argc, argv,
                  {.name = "advection",
                   .description = "Carries a cosine bell across a periodic square.",
                   .defaults = advection::default_run_file,
                   .simulate = advection::simulate});
}
