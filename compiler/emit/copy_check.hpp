#pragma once

#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

/// Compiles the kernels' copy of the user's code with the user's `flags`, and prints an error if it does not compile or
/// if a function means something else there. Returns whether the copy is faithful. Requires the uses and the plain
/// copy, and must come before `lower_to_kernels`.
bool check_copy(const KernelFile& file, const std::vector<std::string>& flags);

}  // namespace amrcc
