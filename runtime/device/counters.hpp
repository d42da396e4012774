#pragma once

#include <cstdint>

#include <amr/device.hpp>

namespace amr::detail {

/// Adds one to a member of `cuda_counters()`.
void count(std::int64_t CudaCounters::* counter, std::int64_t amount = 1);

}  // namespace amr::detail
