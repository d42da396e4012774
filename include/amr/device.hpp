#pragma once

#include <array>
#include <cstdint>

namespace amr {

/// Where the data live and the kernels run. `automatic` follows the environment variable AMR_DEVICE if that is set, and
/// otherwise takes a GPU if there is one.
enum class Device : std::uint8_t { automatic, cpu, cuda, hip, openmp };

/// As AMR_DEVICE spells it.
constexpr const char* device_name(Device device) {
  return std::array{"automatic", "cpu", "cuda", "hip", "openmp"}[static_cast<int>(device)];
}

/// Counts what this process has asked of its GPU, of any kind, since it started.
struct CudaCounters {
  std::int64_t launches = 0;  ///< includes each kernel of a replayed graph
  std::int64_t allocations = 0;
  std::int64_t copies_to_device = 0;
  std::int64_t copies_to_host = 0;
  std::int64_t synchronizations = 0;  ///< how often the host has waited, as it does for every copy to the host
  std::int64_t bytes_to_host = 0;
  std::int64_t graphs_recorded = 0;
  std::int64_t graphs_replayed = 0;
};

CudaCounters cuda_counters();

}  // namespace amr
