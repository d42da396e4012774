// Chooses how a GPU thread reads each field: from registers, from shared memory, or through the block table.
#pragma once

#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

/// The Reads of all its fields.
int halo_count(const Function& function);

struct CudaReaders {
  /// For each field, the C++ type of a reader for each of `component_groups`. Empty if it is written.
  std::vector<std::vector<std::string>> own;
  /// The same for stages.
  std::vector<std::vector<std::string>> roaming;
  /// For each stage, the sum of the edges for which it fits in shared memory.
  std::vector<int> stage_edges;
};

CudaReaders choose_cuda_readers(const Function& function);

}  // namespace amrcc
