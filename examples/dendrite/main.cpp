// A dendrite grows into an undercooled melt. The equations are in kernels.cpp.
#include <array>
#include <cmath>
#include <cstdint>

#include <amr/app.hpp>

#include "dendrite/default_run_file.hpp"
#include "kernels.amr.hpp"

namespace app = amr::app;
using namespace dendrite;

static void simulate(const app::RunFile& file, const app::Output& output) {
  const Melt melt{.undercooling = file.real("model.undercooling", {0, 1}),
                  .anisotropy = file.real("model.anisotropy", {0, 0.066}),
                  .diffusivity = file.real("model.diffusivity", {0.01, 100}),
                  .noise = file.real("model.noise", {0, 1000})};
  const double h = file.real("mesh.spacing", {0.01, 2});
  const app::MeshSettings grid = app::read_mesh_settings(file, /*ratio=*/2, most_substeps(melt, h));
  const app::Schedule schedule = app::read_schedule(file, grid.substeps * stable_step(melt, h));
  const double seed_radius = file.real("model.seed_radius", {1, 1e6});
  const auto seed = file.pair("model.seed_position", {0, 1});
  const double side = grid.cells * h;
  const std::array centre{seed[0] * side, seed[1] * side};
  const auto tolerance = static_cast<float>(grid.tolerance / 2);  // the run file's is on second differences

  amr::Mesh<2> mesh(grid.box<2>(side));
  amr::Field<float, 2> phi(mesh, "phi"), u(mesh, "u"), next_phi(mesh, "next_phi"), next_u(mesh, "next_u");
  app::build_first_mesh(mesh, [&] {
    plant(phi, u, centre, seed_radius, melt.undercooling);
    curved(phi, u, tolerance);
    mesh.refine_at(centre);  // a small seed could hide between coarse cells
  });

  // The tip's speed is its mean over the last fifth of the run, which begins at this time and height.
  double steady_time = 0;
  double steady_tip = highest_solid(phi);
  amr::PictureOptions temperature{.title = "Temperature u"};
  if (melt.undercooling > 0) temperature.range = {-melt.undercooling, 0};
  app::Monitor monitor(mesh, schedule, output,
                       {.state = {phi, u, {"settled time", steady_time}, {"settled tip", steady_tip}},
                        .views = {{phi, {.range = {{-1, 1}}, .title = "Phase field φ"}}, {u, temperature}},
                        .total = [&] { return total_heat(phi, u); }});
  for (std::int64_t n = monitor.steps_taken() + 1; n <= schedule.steps; ++n) {
    grid.advance({phi, u}, schedule.time_after(n - 1), schedule.dt, [&](double t, double dt) {
      grow(phi, u, next_phi, next_u, discretise(melt, h, dt), static_cast<std::uint32_t>(std::llround(t / dt)));
      swap(phi, next_phi);
      swap(u, next_u);
    });
    if (grid.regrids_after(n)) {
      curved(phi, u, tolerance);
      mesh.regrid();
    }
    if (n == 4 * schedule.steps / 5) {
      steady_time = schedule.time_after(n);
      steady_tip = highest_solid(phi);
    }
    monitor.after_step(n);
  }

  const double tip = highest_solid(phi);
  const double speed = (tip - steady_tip) / (schedule.time_after(schedule.steps) - steady_time);
  monitor.print_summary();
  app::print_figure("tip height y/W0", tip);
  app::print_figure("tip speed V*d0/D", scaled_speed(speed, discretise(melt, h, schedule.dt)));
}

int main(int argc, char** argv) {
  return app::run(argc, argv,
                  {.name = "dendrite",
                   .description = "Grows a crystal into an undercooled melt.",
                   .defaults = default_run_file,
                   .simulate = simulate,
                   .changeable = {"time.", "output.", "mesh.tolerance", "mesh.regrid_interval", "model.anisotropy",
                                  "model.diffusivity", "model.noise"}});
}
