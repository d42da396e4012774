// Seismic waves under mountains, basins and seas.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include <amr/app.hpp>

#include "seismic/default_run_file.hpp"
#include "seismic/growth.hpp"
#include "seismic/results/maps.hpp"
#include "seismic/results/seismograms.hpp"

namespace seismic {
namespace {

constexpr const char* refinement_mark = "refines sources";

/// A checkpoint's regions hold to its own mesh.
Refines refinement_in(const std::filesystem::path& checkpoint) try {
  std::int32_t mark = 0;
  amr::load_checkpoint(checkpoint, {{refinement_mark, mark}});
  return static_cast<Refines>(mark);
} catch (const amr::Error&) {
  return Refines::nothing_else;
}

/// A sum over all that files can give, by which a restart notices that one has changed.
double fingerprint(const Settings& settings) {
  double sum = 0;
  double weight = 1;
  const auto add = [&](auto... values) {
    ((sum += (weight = std::fmod(weight * 1.618, 1) + 1) * std::asinh(double{values})), ...);
  };
  for (const float value : settings.earth.sheets) add(value);
  for (const Node& node : settings.earth.volume.nodes) add(node.density, node.vp[0], node.vs[0]);
  for (const Stratum& each : settings.earth.strata)
    add(each.top, each.rock.density, each.rock.p.relaxed, each.rock.s.relaxed);
  for (const Earthquake& each : settings.sources) {
    add(each.start, each.duration, scalar_moment(each.moment));
    for (int axis = 0; axis < 3; ++axis) add(each.position[axis], each.impulse[axis]);
  }
  for (const Station& each : settings.stations) add(each.position[0], each.position[1], each.position[2]);
  return sum;
}

void warn(const std::string& text) {
  if (amr::rank() == 0) fmt::print(stderr, "seismic: warning: {}\n", text);
}

void warn_of_doubts(const Settings& settings, const Box& box) {
  if (settings.sources.empty()) return;
  const double trusted = box.trusted_frequency;
  const double highest = settings.highest_frequency;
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

void refuse_a_grown_box(const amr::app::RunFile& file, const Grid& grid, const Box& box) {
  for (int axis = 0; axis < 3; ++axis)
    if (box.options.upper[axis] - box.options.lower[axis] > (grid.cells[axis] + 0.5) * grid.spacing)
      file.reject({"absorber.cells", "grid.cells", "mesh.block_cells"},
                  "without an absorber the box cannot grow, so 'grid.cells' must be multiples of 'mesh.block_cells', "
                  "with room for the blocks around a basin");
}

template <class T>
void run_in(const Settings& settings, const Box& box, const amr::app::Output& output) {
  Wavefield<T> waves(settings, box);
  Receivers<T> receivers(settings, box, waves.mesh(), settings.stations);
  const int sample_every = steps_between_samples(settings);
  Seismograms recorded{settings.stations, sample_every * settings.schedule.dt};
  Maps<T> maps(settings, box, waves, output);

  std::int64_t step = 0;
  GrowthCheck growth(settings);
  amr::app::Subject subject{.state = waves.kept(),
                            .total = [&] { return growth.checked(step, waves.mean_square_speed()); },
                            .undrawn = {waves.velocity()[0], waves.velocity()[1]},
                            .files = files_of(settings),
                            .before_saving = [&] { receivers.take(recorded.values); }};
  if (waves.sea()) subject.undrawn.emplace_back(waves.sea()->pressure);
  maps.add_to(subject);
  subject.state.emplace_back("seismograms", recorded.values);
  auto refines = static_cast<std::int32_t>(settings.refines);
  if (settings.refines != Refines::nothing_else) subject.state.emplace_back(refinement_mark, refines);
  const double inputs = fingerprint(settings);
  double saved_inputs = inputs;
  if (settings.refines == Refines::sources_and_waves) subject.state.emplace_back("inputs", saved_inputs);
  subject.after_loading = [&] {
    if (std::abs(saved_inputs - inputs) > 1e-13 * std::abs(inputs))
      throw std::runtime_error("a file of the model, the sources or the stations has changed since the checkpoint");
  };
  amr::app::Monitor monitor(waves.mesh(), settings.schedule, output, subject);

  for (step = monitor.steps_taken(); step < settings.schedule.steps; ++step) {
    if (step % sample_every == 0) receivers.record(waves.velocity(), waves.flow());
    if (step % settings.record_every == 0) waves.update_peak();
    maps.record(step);
    waves.step(step);
    monitor.after_step(step + 1);
  }

  receivers.take(recorded.values);
  write_files(settings, recorded, waves.mesh(), monitor.output());
  const double peak = maps.write_peak(monitor.output());
  monitor.print_summary();
  const auto& [lower, upper] = Bounds{box.options.lower, box.options.upper};
  amr::app::print_row(
      "box", fmt::format("x from {:.10g} to {:.10g}, y from {:.10g} to {:.10g}, z from {:.10g} to {:.10g}", lower[0],
                         upper[0], lower[1], upper[1], lower[2], upper[2]));
  amr::app::print_row("map", (output.folder / Maps<T>::picture_file).string());
  if (settings.substeps > 1) amr::app::print_figure("substeps", settings.substeps);
  amr::app::print_figure("peak speed", peak);
  amr::app::print_figure("trusted frequency", box.trusted_frequency);
}

void simulate(const amr::app::RunFile& file, const amr::app::Output& output) {
  const Settings settings =
      read_settings(file, output.restart ? refinement_in(*output.restart) : Refines::sources_and_waves);
  const Box box(settings);
  if (settings.grid.absorber == 0) refuse_a_grown_box(file, settings.grid, box);
  warn_of_doubts(settings, box);
  if (settings.is_double)
    run_in<double>(settings, box, output);
  else
    run_in<float>(settings, box, output);
}

}  // namespace
}  // namespace seismic

int main(int argc, char** argv) {
  return amr::app::run(argc, argv,
                       {.name = "seismic",
                        .description = "Shakes mountains, basins and seas with an earthquake, and records seismograms.",
                        .defaults = seismic::default_run_file,
                        .simulate = seismic::simulate,
                        .changeable = {"time.step", "time.steps", "output."}});
}
