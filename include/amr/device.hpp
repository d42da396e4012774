#pragma once

#include <cstdint>

namespace amr {

/// Where the data live and the kernels run. `automatic` obeys the variable AMR_DEVICE if it is set, and otherwise takes
/// a GPU if there is one.
enum class Device : std::uint8_t { automatic, cpu, cuda };

/// What this process has asked of its GPU so far.
struct CudaCounters {
  std::int64_t launches = 0;  ///< each kernel of a replayed graph too
  std::int64_t allocations = 0;
  std::int64_t copies_to_device = 0;
  std::int64_t copies_to_host = 0;
  std::int64_t synchronizations = 0;  ///< the times that the host waited, which it does for every copy to the host
  std::int64_t bytes_to_host = 0;
  std::int64_t graphs_recorded = 0;
  std::int64_t graphs_replayed = 0;
};

CudaCounters cuda_counters();

}  // namespace amr
