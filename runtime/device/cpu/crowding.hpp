#pragma once

#include <chrono>

namespace amr::detail {

/// Chooses how many threads share work. Where other programs want the same cores, OpenMP's threads spin for those that
/// are not running, and each parallel region then takes a time slice. So their number is halved while that goes on.
class Crowding {
 public:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] int threads(int wanted, Clock::time_point now);
  /// Of a parallel region, in which no thread worked for longer than `busy`.
  void note(int threads, Clock::time_point start, Clock::time_point end, Clock::duration busy);

 private:
  int most_ = 0;  ///< 0 for no limit
  Clock::time_point limited_at_{};
  Clock::time_point counting_since_{};
  Clock::duration lost_{};
};

}  // namespace amr::detail
