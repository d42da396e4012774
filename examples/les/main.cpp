// Large-eddy simulation of the air in a city, and the flows that test it.
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <amr/app.hpp>

#include "les/averages.hpp"
#include "les/default_run_file.hpp"
#include "les/flow.hpp"
#include "les/radiation/street_maps.hpp"
#include "les/records.hpp"
#include "les/series.hpp"
#include "les/site/obstacles.hpp"
#include "les/tracers.hpp"

namespace les {
namespace {

using amr::app::print_figure;

amr::PictureOptions in_si_units(std::string title, std::string unit) {
  return {.title = std::move(title), .time_unit = "s", .length_unit = "m", .value_unit = std::move(unit)};
}

template <int D>
amr::app::Subject subject_of(Flow<D>& flow) {
  const Settings& settings = flow.settings();
  const Fields<D>& f = flow.fields();
  amr::app::Subject subject{
      .state = flow.kept(),
      .views = {{f.velocity[0], in_si_units("Velocity along x", "m/s")}},
      .total = [&flow] { return totals_of(flow).kinetic_energy; },
      .undrawn = {f.velocity[1], f.pressure, f.fluid},
      .height = settings.street_height + (flow.site().ground.empty() ? 0 : std::ranges::max(flow.site().ground)),
      .files = {"series.csv", "forces.csv", "profiles.csv", "heat_flux.csv", "map.csv", "map.png"}};
  if (settings.is_thermal()) subject.views.emplace_back(f.theta.now, in_si_units("Potential temperature", "K"));
  if (settings.source) subject.views.emplace_back(f.scalar.now, in_si_units("Passive scalar", ""));
  if (D == 3) subject.undrawn.emplace_back(f.velocity[2]);
  if (settings.scheme.subgrid != Subgrid::none) subject.undrawn.emplace_back(f.km);
  if (f.tke) subject.undrawn.emplace_back(f.tke->now);
  if (f.water) {
    subject.views.emplace_back((*f.water)[0].now, in_si_units("Water vapour", "kg/kg"));
    for (const int kind : {1, 2}) subject.undrawn.emplace_back((*f.water)[kind].now);
  }
  if (settings.radiation)
    for (const std::string& name : street_map_files()) subject.files.push_back(name);
  return subject;
}

/// Of the wall at x = 0.
template <int D>
double nusselt_number(Flow<D>& flow) {
  const Settings& settings = flow.settings();
  const std::vector<double>& walls = settings.sides.temperatures;
  const double x = settings.grid.spacing(0) / 2;
  const double beside = amr::plane_averages(flow.fields().theta.now, 0, {x}).values[0];
  return (walls[0] - beside) / x * settings.grid.size[0] / (walls[0] - walls[1]);
}

/// Each where the run file gives it a meaning.
template <int D>
void print_figures(Flow<D>& flow, const Series<D>& series, const Averages<D>& averages) {
  const Settings& settings = flow.settings();
  const Sides& sides = settings.sides;
  print_figure("kinetic energy", totals_of(flow).kinetic_energy);
  print_figure("greatest divergence", greatest_divergence_of(flow));
  print_figure("iterations a step", 1.0 * flow.iterations() / flow.steps_taken());
  if (settings.start.vortex != 0) {
    print_figure("peak of -dE/dt", series.peak_decay()[0]);
    print_figure("time of the peak", series.peak_decay()[1]);
  }
  if (sides.lid_speed != 0)
    print_figure("least u at centre",
                 std::ranges::min(amr::slice(flow.fields().velocity[0], 0, settings.grid.size[0] / 2).values));
  if (!sides.temperatures.empty() && sides.temperatures[0] != sides.temperatures[1])
    print_figure("Nusselt number", nusselt_number(flow));
  const Site& site = flow.site();
  const double wind = settings.forces.wind[0];
  if (std::abs(wind) > 2 * std::abs(settings.forces.wind[1]) && settings.sounding.empty() && !site.roofs.empty() &&
      site.ground.empty()) {
    const double area = frontal_area(site.roofs, settings.grid);
    print_figure("drag coefficient", series.mean_drag() / (wind * std::abs(wind) / 2 * area));
    if (const auto frequency = series.shedding_frequency(); frequency && D == 2)
      print_figure("Strouhal number", *frequency * area / std::abs(wind));
  }
  if (const auto flux = averages.heat_flux();
      site.roofs.empty() && flux[0] > 0 && settings.forces.temperature.lapse_rate > 0)
    print_figure("entrainment ratio", std::ranges::min(flux) / flux[0]);
}

template <int D>
void run_in(const Settings& settings, const amr::app::RunFile& file, const amr::app::Output& output) {
  Site site;
  if (output.restart)
    amr::load_checkpoint(*output.restart, site.kept(settings));
  else
    site = read_site(file, settings);
  Flow<D> flow(settings, std::move(site));
  if (!output.restart) flow.prepare();
  Records<D> records(flow, output);
  Series<D> series(flow, output);
  Averages<D> averages(flow);
  amr::app::Subject subject = subject_of(flow);
  for (const auto& kept : {series.kept(), averages.kept(), records.kept()})
    subject.state.insert(subject.state.end(), kept.begin(), kept.end());
  for (const std::string& name : records.files()) subject.files.push_back(name);
  std::optional<Tracers<D>> tracers;
  if (file.boolean("tracers.enabled")) {
    subject.particles = {tracers.emplace(flow, file).particles()};
    for (const amr::Kept& kept : tracers->kept()) subject.state.push_back(kept);
  }
  subject.before_saving = [&] { flow.before_saving(); };
  subject.after_loading = [&] {
    flow.after_loading();
    averages.resume(file);
  };
  amr::app::Monitor monitor(flow.mesh(), {.end = settings.time.end}, output, subject);
  if (!output.restart) {
    series.add_row();
    records.add_rows();
  }

  while (flow.time() < settings.time.end) {
    flow.step();
    if (tracers) tracers->after_step();
    series.add_row();
    records.add_rows();
    averages.after_step();
    monitor.after_step(flow.steps_taken(), flow.time());
  }

  averages.write(monitor.output());
  monitor.print_summary();
  amr::app::print_row("map", (output.folder / "map.png").string());
  if (settings.radiation) amr::app::print_row("heat stress", (output.folder / "wbgt.png").string());
  print_figures(flow, series, averages);
  records.print_figures();
  if (tracers) print_figure("tracers left", static_cast<double>(tracers->particles().size()));
}

void simulate(const amr::app::RunFile& file, const amr::app::Output& output) {
  const Settings settings = read_settings(file, output.restart);
  if (settings.grid.dimensions == 2)
    run_in<2>(settings, file, output);
  else
    run_in<3>(settings, file, output);
}

}  // namespace
}  // namespace les

int main(int argc, char** argv) {
  return amr::app::run(argc, argv,
                       {.name = "les",
                        .description = "Blows wind and heat through a city, by large-eddy simulation.",
                        .defaults = les::default_run_file,
                        .simulate = les::simulate,
                        .changeable = {"time.", "scalar.", "scheme.smagorinsky", "scheme.correction",
                                       "scheme.divergence", "output.pictures", "output.pixels", "output.snapshots",
                                       "output.checkpoints", "output.average_from"}});
}
