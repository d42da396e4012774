// Seismic waves in layered ground with a basin.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include <amr/app.hpp>

#include "seismic/default_run_file.hpp"
#include "seismic/growth.hpp"
#include "seismic/seismograms.hpp"
#include "seismic/surface.hpp"
#include "seismic/wavefield.hpp"

namespace seismic {
namespace {

constexpr const char* map_file = "peak_velocity.png";
constexpr const char* refinement_mark = "refines sources";

/// A checkpoint without the mark has only the basin's blocks refined, and its regions hold to that mesh.
bool has_refined_sources(const std::filesystem::path& checkpoint) try {
  std::int32_t mark = 0;
  amr::load_checkpoint(checkpoint, {{refinement_mark, mark}});
  return mark != 0;
} catch (const amr::Error&) {
  return false;
}

void warn(const std::string& text) {
  if (amr::rank() == 0) fmt::print(stderr, "seismic: warning: {}\n", text);
}

void warn_of_doubts(const Settings& settings) {
  if (settings.sources.empty()) return;
  const double trusted = settings.trusted_frequency();
  const double highest = settings.highest_frequency();
  if (highest > trusted)
    warn(
        fmt::format("the shortest wave, at {:.3g} Hz, has {:.2g} points per wavelength, fewer than 6. The highest "
                    "trustworthy frequency is {:.3g} Hz",
                    highest, std::floor(60 * trusted / highest) / 10, trusted));
  if (const double interval = settings.record_every * settings.schedule.dt; 2 * highest * interval > 1)
    warn(fmt::format("'time.record_every' gives a row every {:.3g} s, too few for waves of {:.3g} Hz", interval,
                     highest));
  if (const double last = std::ranges::max(settings.sources, {}, &Earthquake::start).start;
      last >= settings.schedule.end)
    warn(fmt::format("a source starts at {:.6g} s, after the run has ended", last));
}

void refuse_a_grown_box(const amr::app::RunFile& file, const Settings& settings) {
  const amr::MeshOptions<3> box = Box(settings).options;
  for (int axis = 0; axis < 3; ++axis)
    if (box.upper[axis] - box.lower[axis] > settings.grid.upper(axis) + (settings.grid.spacing / 2))
      file.reject({"absorber.cells", "grid.cells", "mesh.block_cells"},
                  "without an absorber the box cannot grow, so 'grid.cells' must be multiples of 'mesh.block_cells', "
                  "with room for the blocks around a basin");
}

/// The stations and the epicentres. Only a lone source is labelled, since a fault may have many.
std::vector<amr::Mark> map_marks(const Settings& settings) {
  std::vector<amr::Mark> marks;
  marks.reserve(settings.sources.size() + settings.stations.size());
  for (const Earthquake& source : settings.sources)
    marks.push_back({{source.position[0], source.position[1]},
                     settings.sources.size() == 1 ? "epicentre" : "",
                     amr::Mark::Symbol::star});
  for (const auto& [name, position] : settings.stations) marks.push_back({{position[0], position[1]}, name});
  return marks;
}

/// North is upwards.
amr::PictureOptions surface_picture(const Settings& settings) {
  return {.transposed = true,
          .title = "Downward velocity at the surface",
          .time_unit = "s",
          .length_unit = "m",
          .value_unit = "m/s",
          .marks = map_marks(settings),
          .first_axis_name = "x, north",
          .second_axis_name = "y, east"};
}

template <class T>
void run_in(const Settings& settings, const amr::app::Output& output) {
  Wavefield<T> waves(settings);
  const Receivers receivers(settings, waves.mesh());
  amr::Stations<T, 3> stations(waves.mesh(), receivers.positions());
  Seismograms seismograms{settings.stations, settings.record_every * settings.schedule.dt};
  const auto collect = [&] {
    const std::vector<T> rows = stations.take();
    receivers.append(std::vector<double>(rows.begin(), rows.end()), seismograms.values);
  };

  std::int64_t step = 0;
  GrowthCheck growth(settings);
  const auto& [vx, vy, vz] = waves.velocity();
  amr::app::Subject subject{.state = waves.kept(),
                            .views = {{vz, surface_picture(settings)}},
                            .total = [&] { return growth.checked(step, waves.mean_square_speed()); },
                            .undrawn = {vx, vy},
                            .height = 0,
                            .files = files_of(seismograms),
                            .before_saving = collect};
  subject.state.emplace_back("seismograms", seismograms.values);
  std::int32_t refines_sources = 1;
  if (settings.refines_sources) subject.state.emplace_back(refinement_mark, refines_sources);
  subject.files.emplace_back(map_file);
  amr::app::Monitor monitor(waves.mesh(), settings.schedule, output, subject);

  for (step = monitor.steps_taken(); step < settings.schedule.steps; ++step) {
    if (step % settings.record_every == 0) {
      for (const auto& part : waves.velocity()) stations.record(part);
      waves.update_peak();
    }
    waves.step(step);
    monitor.after_step(step + 1);
  }

  collect();
  write_files(seismograms, waves.mesh(), monitor.output());
  const amr::Slice map = amr::slice(waves.peak(), 2, 0);
  amr::write_png(output.folder / map_file, map,
                 {.pixels = output.pixels,
                  .transposed = true,
                  .overwrite = monitor.output().overwrite,
                  .title = "Peak ground velocity",
                  .time = settings.schedule.end,
                  .time_unit = "s",
                  .length_unit = "m",
                  .value_unit = "m/s",
                  .marks = map_marks(settings),
                  .first_axis_name = "x, north",
                  .second_axis_name = "y, east"});
  monitor.print_summary();
  const amr::MeshOptions<3>& box = waves.mesh().options();
  amr::app::print_row("box", fmt::format("x from {:.10g} to {:.10g}, y from {:.10g} to {:.10g}, z to {:.10g}",
                                         box.lower[0], box.upper[0], box.lower[1], box.upper[1], box.upper[2]));
  amr::app::print_row("map", (output.folder / map_file).string());
  amr::app::print_figure("peak speed", std::ranges::max(map.values));
  amr::app::print_figure("trusted frequency", settings.trusted_frequency());
}

void simulate(const amr::app::RunFile& file, const amr::app::Output& output) {
  Settings settings = read_settings(file);
  if (output.restart) settings.refines_sources = has_refined_sources(*output.restart);
  if (settings.grid.absorber == 0) refuse_a_grown_box(file, settings);
  warn_of_doubts(settings);
  if (settings.is_double)
    run_in<double>(settings, output);
  else
    run_in<float>(settings, output);
}

}  // namespace
}  // namespace seismic

int main(int argc, char** argv) {
  return amr::app::run(argc, argv,
                       {.name = "seismic",
                        .description = "Shakes layered ground and a basin with an earthquake, and records seismograms.",
                        .defaults = seismic::default_run_file,
                        .simulate = seismic::simulate,
                        .changeable = {"time.step", "time.steps", "output."}});
}
