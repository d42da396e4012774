#include "support/monitor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <system_error>

namespace support {
namespace {

/// A check costs about one step.
constexpr int steps_between_checks = 50;

}  // namespace

void print_row(std::string_view name, std::string_view text) {
  if (amr::rank() == 0) fmt::print("{:<19}  {}\n", name, text);
}

void Monitor::begin(const std::function<void()>& load, const std::function<void()>& claim) {
  const std::string settings = output_.settings;
  subject_.state.insert(subject_.state.end(), {{"example", output_.example},
                                               {"settings", output_.settings},
                                               {"fixed step", fixed_step_},
                                               {"step", now_.step},
                                               {"time", now_.time},
                                               {"frames", frames_},
                                               {"history", history_},
                                               {"snapshots", snapshots_}});
  if (output_.restart) {
    load();
    subject_.after_loading();
    output_.settings = settings;
    last_finite_step_ = now_.step;
    progress_.start_from(now_.step);
    // The history has shown that the folder is this run's.
    output_.overwrite |= std::filesystem::exists(output_.history());
    return claim();
  }
  finite_total();
  claim();
  record(true, output_.snapshots > 0);
}

std::vector<std::filesystem::path> Monitor::files_to_come() const {
  std::vector<std::filesystem::path> files;
  // A restart may take its checkpoint from the folder that it writes to.
  if (std::error_code ignored;
      !output_.restart || !std::filesystem::equivalent(*output_.restart, output_.checkpoint(), ignored))
    files.push_back(output_.checkpoint());
  for (const std::string& file : subject_.files) files.push_back(output_.folder / file);
  for (const View& view : subject_.views)
    for (int frame = 0; frame <= output_.pictures; ++frame) files.push_back(picture_path(view.name, frames_ + frame));
  for (int number = 0; !output_.restart && output_.snapshots > 0 && number <= output_.snapshots; ++number)
    files.push_back(output_.folder / fmt::format("snapshot_{:04}.hdf", number));
  return files;
}

void Monitor::claim_folder() {
  lock_.emplace(output_.folder);
  std::vector<std::filesystem::path> files = files_to_come();
  if (!output_.restart) files.push_back(output_.history());
  if (!output_.restart && output_.snapshots > 0) files.push_back(output_.folder / "snapshot.hdf.series");
  for (const std::filesystem::path& file : files) {
    if (!std::filesystem::exists(file)) continue;
    if (!std::filesystem::is_regular_file(file))
      throw std::runtime_error(fmt::format("cannot write '{}': it exists, and is not a plain file", file.string()));
    if (!output_.overwrite)
      throw std::runtime_error(
          fmt::format("'{}' exists already, and this run did not write it. Choose another folder with --output, or "
                      "replace it with --overwrite",
                      file.string()));
  }
  if (output_.restart || !output_.overwrite) return;
  for (const auto& list : {files_of_earlier_run(output_.folder), files})
    for (const std::filesystem::path& file : list) std::filesystem::remove(file);
}

void Monitor::after_step(std::int64_t step) {
  const std::int64_t steps = schedule_.steps;
  fixed_step_ = schedule_.dt;
  arrive({.step = step, .steps = steps, .time = schedule_.time_after(step), .percent = 100 * step / steps},
         [&](int parts) { return step * parts / steps > (step - 1) * parts / steps; });
}

void Monitor::after_step(std::int64_t step, double time) {
  const double end = schedule_.end;
  // A step that rounding has left just short of a part's end has reached it.
  const auto parts_done = [end](int parts, double at) {
    return at < end
               ? std::min<std::int64_t>(static_cast<std::int64_t>((parts * (at / end)) + 1e-6), std::max(parts - 1, 0))
               : parts;
  };
  const double before = now_.time;
  const std::int64_t steps_left = std::llround((end - time) / (time - before));
  arrive({.step = step, .steps = step + steps_left, .time = time, .percent = parts_done(100, time)},
         [&](int parts) { return parts_done(parts, time) > parts_done(parts, before); });
}

void Monitor::arrive(const Position& position, const std::function<bool(int)>& ends_part) {
  now_ = position;
  const bool draws = ends_part(output_.pictures);
  const bool takes_snapshot = ends_part(output_.snapshots);
  if (draws || takes_snapshot || now_.step % steps_between_checks == 0) record(draws, takes_snapshot);
  const bool stops = signals_.received();
  if (stops || ends_part(output_.checkpoints)) {
    finite_total();
    subject_.before_saving();
    save_();
  }
  if (stops)
    throw Stopped{fmt::format("stopped after step {} (time {:.6g}); --restart continues from '{}'", now_.step,
                              now_.time, output_.checkpoint().string())};
  progress_.report(now_);
}

double Monitor::finite_total() {
  const double total = subject_.total();
  if (!std::isfinite(total))
    throw std::runtime_error(
        fmt::format("the solution is NaN or infinite at step {} (time {:.6g}); it was last checked at step {}",
                    now_.step, now_.time, last_finite_step_));
  last_finite_step_ = now_.step;
  return total;
}

std::filesystem::path Monitor::picture_path(const std::string& name, int frame) const {
  return output_.folder / fmt::format("{}_{:04}.png", name, frame);
}

void Monitor::record(bool draws, bool takes_snapshot) {
  const double total = finite_total();
  std::vector<amr::FieldRef> fields = subject_.undrawn;
  for (const View& view : subject_.views) {
    fields.push_back(view.field);
    if (!draws) continue;
    amr::write_png(picture_path(view.name, frames_), view.slice(drawn_level_, height_),
                   {.pixels = output_.pixels,
                    .range = view.range,
                    .transposed = subject_.transposed,
                    .overwrite = output_.overwrite});
  }
  frames_ += draws ? 1 : 0;
  history_.write({static_cast<double>(now_.step), now_.time, static_cast<double>(cells_()), total});
  if (takes_snapshot) snapshots_.write(now_.time, fields);
}

void Monitor::print_summary() {
  snapshots_.wait();
  print_row("device", device_ == amr::Device::cuda ? "cuda" : "cpu");
  print_row("steps", fmt::format("{} of {:.6g}, in {:.2f} s", now_.step, now_.time / static_cast<double>(now_.step),
                                 progress_.elapsed_seconds()));
  print_row("cells", fmt::format("{} at the end, {:.3g}% of the finest grid", cells_(),
                                 100 * static_cast<double>(cells_()) / finest_cells_));
  for (const View& view : subject_.views)
    print_row(fmt::format("last picture of {}", view.name), picture_path(view.name, frames_ - 1).string());
}

void print_figure(std::string_view name, double value) { print_row(name, fmt::format("{:.6g}", value)); }

}  // namespace support
