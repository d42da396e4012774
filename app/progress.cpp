#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <string>

#include <amr/ranks.hpp>

namespace amr::app::detail {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds redraw_interval{0.2};
/// An adaptive run's speed changes with its mesh, so the estimate forgets what is older than this.
constexpr Seconds memory{3};

std::string as_clock(double seconds) {
  const long long whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && shown_.step > first_step_ && shown_.percent < 100) std::fputc('\n', stderr);
}

void Progress::report(const Position& position) {
  if (amr::rank() != 0) return;
  const auto [step, steps, time, percent] = position;
  const Clock::time_point now = Clock::now();
  const Seconds waited = now - shown_at_;
  const bool is_last = percent == 100;
  const bool enters_a_tenth = percent / 10 > shown_.percent / 10;
  if (!is_last && !(on_terminal_ ? waited >= redraw_interval : enters_a_tenth)) return;

  const double recent = waited.count() / static_cast<double>(step - shown_.step);
  seconds_per_step_ =
      shown_.step == first_step_ ? recent : std::lerp(recent, seconds_per_step_, std::exp(-waited / memory));
  shown_at_ = now;
  shown_ = position;

  const std::string line = fmt::format("{:3}%  step {} of {}  time {:.4g}  {} left", percent, step, steps, time,
                                       as_clock(seconds_per_step_ * static_cast<double>(steps - step)));
  if (on_terminal_)
    fmt::print(stderr, "\r{}\033[K{}", line, is_last ? "\n" : "");
  else
    fmt::print(stderr, "{}\n", line);
}

double Progress::elapsed_seconds() const { return Seconds(Clock::now() - start_).count(); }

}  // namespace amr::app::detail
