#include "halo/job_stock.hpp"

#include <algorithm>
#include <array>
#include <mutex>

namespace amr::detail {
namespace {

constexpr std::size_t least_stocked = (std::size_t{1} << 20) / sizeof(Job);
constexpr std::size_t most_stocked = 8 * least_stocked;

struct Stock {
  std::mutex mutex;
  std::array<std::vector<Job>, 2> lists;  ///< for a regrid's own copies, and for the halos after it
};

/// Never destroyed, since a static field may outlive it otherwise.
Stock& stock() {
  static auto* const only = new Stock;
  return *only;
}

}  // namespace

void ReturnToStock::operator()(std::vector<Job>* jobs) const noexcept {
  const std::unique_ptr<std::vector<Job>> dropped(jobs);
  if (jobs->capacity() < least_stocked || jobs->capacity() > most_stocked) return;
  const std::scoped_lock lock(stock().mutex);
  std::vector<Job>& shortest = *std::ranges::min_element(stock().lists, {}, &std::vector<Job>::capacity);
  if (shortest.capacity() < jobs->capacity()) shortest.swap(*jobs);
}

StockedJobs with_room(const std::vector<Job>& jobs, std::size_t capacity) {
  StockedJobs copy(new std::vector<Job>);
  if (capacity >= least_stocked) {
    const std::scoped_lock lock(stock().mutex);
    std::vector<Job>& longest = *std::ranges::max_element(stock().lists, {}, &std::vector<Job>::capacity);
    if (longest.capacity() >= capacity) longest.swap(*copy);
  }
  copy->clear();
  copy->reserve(capacity);
  copy->assign(jobs.begin(), jobs.end());
  return copy;
}

}  // namespace amr::detail
