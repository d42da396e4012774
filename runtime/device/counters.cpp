#include "device/counters.hpp"

#include <mutex>

namespace amr {
namespace {

constinit std::mutex guard;
constinit CudaCounters counters;

}  // namespace

void detail::count(std::int64_t CudaCounters::* counter, std::int64_t amount) {
  const std::lock_guard lock(guard);
  counters.*counter += amount;
}

CudaCounters cuda_counters() {
  const std::lock_guard lock(guard);
  return counters;
}

}  // namespace amr
