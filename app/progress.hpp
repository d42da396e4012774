#pragma once

#include <chrono>
#include <cstdint>

namespace amr::app::detail {

/// How far a run has come.
struct Position {
  std::int64_t step;
  std::int64_t steps;  ///< in all; an estimate where their length varies
  double time;
  std::int64_t percent;  ///< 100 only after the last step
};

/// Tells the first rank's standard error how far a run is: one rewritten line on a terminal, and otherwise a line for
/// each tenth.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress& operator=(Progress&&) = delete;
  /// Ends an unfinished line, so that an error message starts its own.
  ~Progress();

  void start_from(std::int64_t step) { first_step_ = shown_.step = step; }
  void report(const Position& position);
  [[nodiscard]] double elapsed_seconds() const;

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_at_ = start_;
  std::int64_t first_step_ = 0;
  Position shown_{};
  double seconds_per_step_ = 0;
};

}  // namespace amr::app::detail
