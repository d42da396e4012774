#include "support/monitor.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "support/picture.hpp"

namespace support {
namespace {

/// A check costs about one step.
constexpr int steps_between_checks = 50;

void print_row(std::string_view name, std::string_view text) { fmt::print("{:<19}  {}\n", name, text); }

}  // namespace

OutputSettings read_output_settings(const RunFile& file, const std::filesystem::path& folder) {
  return {.folder = folder,
          .pictures = file.integer("output.pictures", {1, 9999}),
          .pixels = file.integer("output.pixels", {16, 8192})};
}

Monitor::Monitor(const Schedule& schedule, OutputSettings output, std::vector<View> views,
                 std::function<double()> total)
    : schedule_(schedule), output_(std::move(output)), views_(std::move(views)), total_(std::move(total)) {
  check_finite();
  std::error_code error;
  std::filesystem::create_directories(output_.folder, error);
  if (error)
    throw std::runtime_error(
        fmt::format("cannot create the output folder '{}': {}", output_.folder.string(), error.message()));
  draw();
}

void Monitor::after_step(std::int64_t step) {
  const std::int64_t steps = schedule_.steps;
  arrive({.step = step, .steps = steps, .time = schedule_.time_after(step), .percent = 100 * step / steps},
         step * output_.pictures / steps > (step - 1) * output_.pictures / steps);
}

void Monitor::after_step(std::int64_t step, double time) {
  const double end = schedule_.time_after(schedule_.steps);
  const auto parts_done = [end](int parts, double at) { return static_cast<std::int64_t>(parts * (at / end)); };
  const std::int64_t steps_left = std::llround((end - time) / (time - now_.time));
  arrive({.step = step, .steps = step + steps_left, .time = time, .percent = parts_done(100, time)},
         parts_done(output_.pictures, time) > parts_done(output_.pictures, now_.time));
}

void Monitor::arrive(const Position& position, bool draws) {
  now_ = position;
  if (draws || now_.step % steps_between_checks == 0) check_finite();
  if (draws) draw();
  progress_.report(now_);
}

void Monitor::check_finite() {
  if (!std::isfinite(total_()))
    throw std::runtime_error(
        fmt::format("the solution is NaN or infinite at step {} (time {:.6g}); it was last checked at step {}",
                    now_.step, now_.time, last_finite_step_));
  last_finite_step_ = now_.step;
}

std::filesystem::path Monitor::picture_path(const View& view, int frame) const {
  return output_.folder / fmt::format("{}_{:04}.png", view.name, frame);
}

void Monitor::draw() {
  for (const View& view : views_)
    write_picture(picture_path(view, frames_), view.slice(output_.pixels), view.scale, output_.pixels);
  ++frames_;
}

void Monitor::print_summary(std::int64_t cells, double uniform_cells) const {
  print_row("steps", fmt::format("{} of {:.6g}, in {:.1f} s", now_.step, now_.time / static_cast<double>(now_.step),
                                 progress_.elapsed_seconds()));
  print_row("cells", fmt::format("{} at the end, {:.3g}% of the finest grid", cells,
                                 100 * static_cast<double>(cells) / uniform_cells));
  for (const View& view : views_)
    print_row(fmt::format("last picture of {}", view.name), picture_path(view, frames_ - 1).string());
}

void print_figure(std::string_view name, double value) { print_row(name, fmt::format("{:.6g}", value)); }

}  // namespace support
