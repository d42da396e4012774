#include "recorder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <system_error>
#include <utility>

#include "restart.hpp"

namespace amr::app::detail {
namespace {

/// A check costs about one step.
constexpr int steps_between_checks = 50;

std::vector<std::string> history_columns(const Subject& subject) {
  std::vector<std::string> columns{"step", "time", "cells"};
  if (subject.total) columns.emplace_back("total");
  return columns;
}

}  // namespace

template <int D>
Recorder::Recorder(Mesh<D>& mesh, const Schedule& schedule, const Output& output, Subject subject)
    : mesh_(&mesh),
      schedule_(schedule),
      output_(output),
      subject_(std::move(subject)),
      history_(mesh, output.folder / history_file, history_columns(subject_), {output.overwrite}),
      snapshots_(mesh, output.folder / snapshot_stem, {output.overwrite}),
      signals_(mesh),
      height_(subject_.height.value_or((mesh.options().lower.back() + mesh.options().upper.back()) / 2)) {
  const int finest = mesh.options().levels - 1;
  while (drawn_level_ < finest && mesh.cells(drawn_level_)[0] < output.pixels) ++drawn_level_;
  for (const int cells : mesh.cells(finest)) finest_cells_ *= cells;
  check_subject();
  for (const ParticlesRef& particles : subject_.particles)
    tracks_.emplace_back(mesh, output.folder / particles.name(), FileOptions{output.overwrite});
  begin();
}

template Recorder::Recorder(Mesh<2>&, const Schedule&, const Output&, Subject);
template Recorder::Recorder(Mesh<3>&, const Schedule&, const Output&, Subject);

void Recorder::check_subject() const {
  if (!output_.identity.settings) throw Error("Monitor: its Output must be the one that amr::app::run has passed");
  if (subject_.state.empty())
    throw Error("Monitor: the subject's 'state' is empty, so a restart would restore nothing");
  if (std::isnan(schedule_.end) || schedule_.end <= 0) throw Error("Monitor: the schedule's 'end' must be positive");
  for (std::set<std::string> names; const View& view : subject_.views)
    if (!names.insert(view.name_).second)
      throw Error(fmt::format("Monitor: two views are called '{}'. Give one of them a name of its own", view.name_));
  for (const ParticlesRef& particles : subject_.particles)
    if (const std::string& name = particles.name();
        name.empty() || name == snapshot_stem || name.find('/') != std::string::npos)
      throw Error(fmt::format("Monitor: files are called after particles, so these cannot have the name '{}'", name));
}

void Recorder::begin() {
  const std::string settings = settings_ = output_.identity.settings();
  subject_.state.insert(subject_.state.end(), {{stored::program, output_.identity.program},
                                               {stored::settings, settings_},
                                               {stored::fixed_step, fixed_step_},
                                               {"step", now_.step},
                                               {stored::time, now_.time},
                                               {"frames", frames_},
                                               {"history", history_},
                                               {"snapshots", snapshots_}});
  for (std::size_t number = 0; const ParticlesRef& particles : subject_.particles)
    subject_.state.insert(subject_.state.end(), {particles, {"snapshots of " + particles.name(), tracks_[number++]}});
  if (output_.restart) {
    std::visit([&](auto* mesh) { load_checkpoint(*output_.restart, *mesh, subject_.state); }, mesh_);
    if (subject_.after_loading) subject_.after_loading();
    settings_ = settings;
    last_finite_step_ = now_.step;
    progress_.start_from(now_.step);
    // The history has shown that the folder is this run's.
    output_.overwrite |= std::filesystem::exists(output_.folder / history_file);
  } else {
    finite_total();
  }
  std::visit(
      [&](auto* mesh) {
        std::string inventory;
        on_first_rank(*mesh, [&] { inventory = claim_folder(); });
        write_file(*mesh, output_.folder / inventory_file, inventory, {.overwrite = true});
      },
      mesh_);
  if (!output_.restart) record(true, output_.snapshots > 0);
}

std::vector<std::filesystem::path> Recorder::files_to_come() const {
  const std::filesystem::path& folder = output_.folder;
  std::vector<std::filesystem::path> files;
  // A restart may take its checkpoint from the folder that it writes to.
  if (std::error_code ignored;
      !output_.restart || !std::filesystem::equivalent(*output_.restart, folder / checkpoint_file, ignored))
    files.push_back(folder / checkpoint_file);
  for (const std::string& file : subject_.files) files.push_back(folder / file);
  for (const View& view : subject_.views)
    for (int frame = 0; frame <= output_.pictures; ++frame) files.push_back(picture_path(view, frames_ + frame));
  if (output_.restart) return files;
  files.push_back(folder / history_file);
  if (output_.snapshots == 0) return files;
  const auto add_series = [&](const std::string& stem) {
    for (int number = 0; number <= output_.snapshots; ++number)
      files.push_back(folder / numbered_file(stem, number, ".hdf"));
    files.push_back(folder / index_of_series(stem));
  };
  add_series(snapshot_stem);
  for (const ParticlesRef& particles : subject_.particles) add_series(particles.name());
  return files;
}

std::string Recorder::claim_folder() {
  lock_.emplace(output_.folder);
  const std::vector<std::filesystem::path> files = files_to_come();
  for (const std::filesystem::path& file : files) {
    if (!std::filesystem::exists(file)) continue;
    if (!std::filesystem::is_regular_file(file))
      throw Error(fmt::format("cannot write '{}': it exists, and is not a plain file", file.string()));
    if (!output_.overwrite)
      throw Error(
          fmt::format("'{}' exists already, and this run did not write it. Choose another folder with --output, or "
                      "replace it with --overwrite",
                      file.string()));
  }

  Inventory own;
  for (const std::string& file : subject_.files) own.add(file);
  for (const View& view : subject_.views) own.add_series(view.name_, ".png");
  for (const ParticlesRef& particles : subject_.particles) {
    own.add_series(particles.name(), ".hdf");
    own.add(index_of_series(particles.name()));
  }
  const bool had_run = std::filesystem::exists(output_.folder / history_file);
  Inventory with_earlier = own;
  if (had_run) with_earlier.add_stored(output_.folder);
  if (output_.restart) return with_earlier.text();

  if (!output_.overwrite) return own.text();
  if (had_run)
    for (const std::filesystem::path& file : with_earlier.files_in(output_.folder)) std::filesystem::remove(file);
  for (const std::filesystem::path& file : files) std::filesystem::remove(file);
  return own.text();
}

void Recorder::arrive(const Position& position, double fixed_step, const std::function<bool(int)>& ends_part) {
  if (position.step != now_.step + 1)
    throw Error(fmt::format("after_step: step {} is due, but it was given {}. Begin the loop with steps_taken() + 1",
                            now_.step + 1, position.step));
  now_ = position;
  fixed_step_ = fixed_step;
  const bool draws = ends_part(output_.pictures);
  const bool takes_snapshot = ends_part(output_.snapshots);
  if (draws || takes_snapshot || now_.step % steps_between_checks == 0) record(draws, takes_snapshot);
  const bool stops = signals_.received();
  if (stops || ends_part(output_.checkpoints)) save();
  if (stops)
    throw Stopped{fmt::format("stopped after step {} (time {:.6g}); --restart continues from '{}'", now_.step,
                              now_.time, (output_.folder / checkpoint_file).string())};
  progress_.report(now_);
}

void Recorder::save() {
  finite_total();
  if (subject_.before_saving) subject_.before_saving();
  std::visit(
      [&](auto* mesh) {
        save_checkpoint(output_.folder / checkpoint_file, *mesh, subject_.state, {output_.overwrite});
      },
      mesh_);
}

std::optional<double> Recorder::finite_total() {
  if (!subject_.total) return std::nullopt;
  const double total = subject_.total();
  if (!std::isfinite(total))
    throw Error(fmt::format("the solution is NaN or infinite at step {} (time {:.6g}); it was last checked at step {}",
                            now_.step, now_.time, last_finite_step_));
  last_finite_step_ = now_.step;
  return total;
}

std::int64_t Recorder::leaf_cells() const {
  return std::visit([](auto* mesh) { return mesh->leaf_cells(); }, mesh_);
}

std::filesystem::path Recorder::picture_path(const View& view, int frame) const {
  return output_.folder / numbered_file(view.name_, frame, ".png");
}

void Recorder::record(bool draws, bool takes_snapshot) {
  std::vector<double> row{static_cast<double>(now_.step), now_.time, static_cast<double>(leaf_cells())};
  if (const std::optional<double> total = finite_total()) row.push_back(*total);
  std::vector<FieldRef> fields = subject_.undrawn;
  for (std::set<std::string> names; const View& view : subject_.views) {
    if (names.insert(view.field_name_).second) fields.push_back(view.field_);
    if (!draws) continue;
    PictureOptions picture = view.picture_;
    picture.pixels = output_.pixels;
    picture.time = now_.time;
    picture.overwrite = output_.overwrite;
    write_png(picture_path(view, frames_), view.slice_(drawn_level_, height_), picture);
  }
  frames_ += draws ? 1 : 0;
  history_.write(row);
  if (takes_snapshot && !fields.empty()) snapshots_.write(now_.time, fields);
  for (std::size_t number = 0; takes_snapshot && number < tracks_.size(); ++number)
    tracks_[number].write(now_.time, subject_.particles[number]);
}

void Recorder::print_summary() {
  snapshots_.wait();
  for (Snapshots& series : tracks_) series.wait();
  print_row("device", device_name(std::visit([](auto* mesh) { return mesh->device(); }, mesh_)));
  print_row("steps", fmt::format("{} of {:.6g}, in {:.2f} s", now_.step, now_.time / static_cast<double>(now_.step),
                                 progress_.elapsed_seconds()));
  print_row("cells", fmt::format("{} at the end, {:.3g}% of the finest grid", leaf_cells(),
                                 100 * static_cast<double>(leaf_cells()) / finest_cells_));
  for (const View& view : subject_.views)
    print_row(fmt::format("last picture of {}", view.name_), picture_path(view, frames_ - 1).string());
}

}  // namespace amr::app::detail
