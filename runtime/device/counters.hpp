#pragma once

#include <cstdint>

#include <amr/device.hpp>

namespace amr::detail {

/// Adds one to a member of `cuda_counters()`.
void count(std::int64_t CudaCounters::* counter);

}  // namespace amr::detail
