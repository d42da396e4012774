// A hydrostatic Boussinesq ocean on z levels. The step is in model.cpp, and the equations are in kernels/.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <amr/app.hpp>

#include "ocean/default_run_file.hpp"
#include "ocean/diagnostics.hpp"
#include "ocean/floats.hpp"

namespace app = amr::app;

namespace ocean {
namespace {

constexpr const char* netcdf_file = "ocean.nc";
constexpr const char* section_file = "section.png";

void simulate(const app::RunFile& file, const app::Output& output) {
  const Settings settings = read_settings(file);
  const Refinement& refinement = settings.refinement;
  Model model(settings);
  amr::Mesh<3>& mesh = model.basin.mesh;
  Diagnostics shown(settings, model);
  app::build_first_mesh(mesh, [&] {
    model.fill();
    if (refinement.is_adaptive) shown.mark_blocks();
  });
  std::array<double, 4> first = shown.refresh();
  if (settings.first_file && !output.restart) shown.check_first_state(file);
  const app::Schedule schedule{.end = file.real("time.end", {1e-6, 1e13})};
  const double longest =
      std::min(file.real_or("auto", "time.step", {1e-6, 1e13}).value_or(HUGE_VAL), app::time_between_snapshots(file));

  std::optional<amr::NetcdfSeries> series;
  app::Subject subject{.state = model.state(),
                       .views = shown.views(),
                       .total = [&] { return shown.refresh()[3]; },
                       .undrawn = {shown.temperature, shown.salinity, model.velocity[0], model.velocity[1]},
                       .files = {netcdf_file, section_file},
                       .after_loading = [&] { model.resume(); }};
  subject.state.emplace_back("first contents", first);
  if (settings.records > 0) {
    series.emplace(
        mesh, output.folder / netcdf_file,
        amr::NetcdfOptions{.title = "ocean", .geographic = settings.planet.radians > 0, .overwrite = output.overwrite});
    subject.state.emplace_back("records", *series);
  }
  std::optional<Floats> floats;
  if (file.boolean("floats.enabled")) subject.particles = {floats.emplace(file, settings, model).particles};
  app::Monitor monitor(mesh, schedule, output, subject);
  const auto record = [&](double time) {
    shown.refresh();
    if (series) series->write(time, shown.variables());
  };
  if (monitor.steps_taken() == 0) record(0);

  const int parts = std::max(settings.records, 1);
  for (std::int64_t step = monitor.steps_taken() + 1; monitor.time() < schedule.end; ++step) {
    // Equal steps lead to the next record. Rounding in the time must add neither a record nor a step.
    const double part = std::floor((monitor.time() / schedule.end * parts) + 1e-9) + 1;
    const double goal = part < parts ? schedule.end * part / parts : schedule.end;
    const double left = goal - monitor.time();
    const double steps_left = std::ceil(left / std::min(longest, model.stable_step()) * (1 - 1e-9));
    const double time = steps_left > 1 ? monitor.time() + (left / steps_left) : goal;
    model.step(monitor.time(), left / steps_left);
    if (floats) floats->move(left / steps_left);
    if (refinement.is_adaptive && refinement.tolerance && step % refinement.interval == 0) {
      shown.mark_blocks();
      model.regrid();
    }
    if (time == goal) record(time);
    monitor.after_step(step, time);
  }

  shown.refresh();
  shown.draw_section(output.folder / section_file, monitor.output(), monitor.time());
  monitor.print_summary();
  shown.print_figures(first);
  if (floats) app::print_figure("floats", static_cast<double>(floats->particles.size()));
}

}  // namespace
}  // namespace ocean

int main(int argc, char** argv) {
  return app::run(argc, argv,
                  {.name = "ocean",
                   .description = "Spins up a wind-driven double gyre, or any other hydrostatic ocean.",
                   .defaults = ocean::default_run_file,
                   .simulate = ocean::simulate});
}
