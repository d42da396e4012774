#include "device/cpu/caching.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>

namespace amr::detail {
namespace {

/// Below this, the next kernel would find the results in the last cache.
constexpr std::int64_t least_bytes = std::int64_t{32} << 20;
/// In a row, so that each way meets the caches as it leaves them. The very first also touches new memory.
constexpr int launches_each = 3;
/// The trial does not see what the next kernel loses.
constexpr double least_gain = 1.05;

}  // namespace

bool CachingChoices::is_open(const KernelInfo& kernel, std::int64_t cells) {
  const std::int64_t bytes = cells * kernel.bytes_per_point;
  const bool is_large = bytes_for_each_thread == 0
                            ? bytes >= least_bytes
                            : std::cmp_greater(bytes / omp_get_max_threads(), bytes_for_each_thread);
  return is_large && std::ranges::count(kernel.fields, Access::out, &FieldUse::access) > 0;
}

CachingChoices::Trials& CachingChoices::trials_of(const KernelInfo& kernel, std::int64_t cells) {
  return trials_[{&kernel, std::bit_width(static_cast<std::uint64_t>(cells))}];
}

Caching CachingChoices::choose(const KernelInfo& kernel, std::int64_t cells) {
  const std::scoped_lock lock(mutex_);
  const auto [count, seconds] = trials_of(kernel, cells);
  const bool passes = count < 2 * launches_each ? count >= launches_each : seconds[1] * least_gain < seconds[0];
  return passes ? Caching::past : Caching::through;
}

void CachingChoices::record(const KernelInfo& kernel, std::int64_t cells, Caching caching, double seconds) {
  const std::scoped_lock lock(mutex_);
  Trials& trials = trials_of(kernel, cells);
  if (trials.count == 2 * launches_each) return;
  ++trials.count;
  double& least = trials.least_seconds_a_cell[caching == Caching::past ? 1 : 0];
  least = std::min(least, seconds / static_cast<double>(cells));
}

}  // namespace amr::detail
