// Chooses how a GPU thread reads each field: from registers, from shared memory, or through the block table.
#pragma once

#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

/// For each field of `function`, the C++ type of a reader for each of `component_groups`. Empty if it is written.
std::vector<std::vector<std::string>> choose_cuda_readers(const Function& function);

}  // namespace amrcc
