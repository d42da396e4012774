#include "device/cpu/crowding.hpp"

#include <algorithm>

namespace amr::detail {
namespace {

/// Longer than waking the threads takes, and shorter than a time slice.
constexpr std::chrono::microseconds least_stall{500};
/// Stalls count once they take half of such a time, which a stray interrupt does not.
constexpr std::chrono::milliseconds stall_window{50};
constexpr std::chrono::seconds until_retry{1};

}  // namespace

int Crowding::threads(int wanted, Clock::time_point now) {
  if (most_ > 0 && now - limited_at_ > until_retry) {
    most_ = 2 * most_ < wanted ? 2 * most_ : 0;
    limited_at_ = now;
  }
  return most_ > 0 ? std::min(most_, wanted) : wanted;
}

void Crowding::note(int threads, Clock::time_point start, Clock::time_point end, Clock::duration busy) {
  if (start - counting_since_ > stall_window) {
    counting_since_ = start;
    lost_ = {};
  }
  if (const Clock::duration stall = end - start - busy; stall > std::max<Clock::duration>(least_stall, busy))
    lost_ += stall;
  if (lost_ < stall_window / 2) return;
  most_ = std::max(1, threads / 2);
  limited_at_ = counting_since_ = end;
  lost_ = {};
}

}  // namespace amr::detail
