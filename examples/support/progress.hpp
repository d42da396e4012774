#pragma once

#include <chrono>
#include <cstdint>

#include "support/schedule.hpp"

namespace support {

/// Tells standard error how far a run is: one rewritten line on a terminal, and otherwise a line for each tenth.
class Progress {
 public:
  explicit Progress(const Schedule& schedule);
  Progress(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress& operator=(Progress&&) = delete;
  /// Ends an unfinished line, so that an error message starts its own.
  ~Progress();

  void report(std::int64_t step);
  [[nodiscard]] double elapsed_seconds() const;

 private:
  using Clock = std::chrono::steady_clock;

  Schedule schedule_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_at_ = start_;
  std::int64_t shown_step_ = 0;
  double seconds_per_step_ = 0;
};

}  // namespace support
