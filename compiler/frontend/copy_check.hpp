#pragma once

#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

/// Compiles the kernels' copy of the user's code with Clang's `flags`, and prints an error if it does not compile or
/// if a function means something else there. Returns whether the copy is faithful. Requires a file that is not lowered.
bool check_copy(const KernelFile& file, std::vector<std::string> flags);

}  // namespace amrcc
