#include <amr/app.hpp>

#include "kernels.amr.hpp"

namespace app = amr::app;

constexpr auto defaults = R"(
mesh.regrid_interval = 20  # in steps
time.end = 100.0
time.step = 0.05           # or "auto"
)";

void simulate(const app::RunFile& file, const app::Output& output) {
  const int regrid_interval = file.integer("mesh.regrid_interval", {1, 1000});
  const app::Schedule schedule = app::read_schedule(file, /*stable_step=*/0.06);
  amr::Mesh<2> mesh({.blocks = {32, 32}, .block_cells = 4, .levels = 3, .upper = {256, 256}});
  amr::Field<double, 2> u(mesh, "u"), next(mesh, "next");
  app::build_first_mesh(mesh, [&] {
    front::ignite(u);
    front::in_front(u);
  });

  app::Monitor monitor(mesh, schedule, output, {.state = {u}, .views = {u}, .total = [&] { return front::area(u); }});
  for (auto step = monitor.steps_taken() + 1; step <= schedule.steps; ++step) {
    front::step(u, next, schedule.dt);
    swap(u, next);
    if (step % regrid_interval == 0) {
      front::in_front(u);
      mesh.regrid();
    }
    monitor.after_step(step);
  }
  monitor.print_summary();
  app::print_row("area", std::to_string(front::area(u)));
}

int main(int argc, char** argv) {
  return app::run(argc, argv, {.name = "front", .defaults = defaults, .simulate = simulate});
}
