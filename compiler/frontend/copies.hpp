#pragma once

#include <vector>

#include "analysis/footprints.hpp"
#include "description.hpp"
#include "frontend/outline.hpp"

namespace amrcc {

/// Makes the two rewritten copies of the user's code, and all else in `file` that they need in order to compile.
void copy_user_code(const TokenLog& tokens, const Outline& outline, const std::vector<bool>& reached,
                    const UnrollCounts& loops, KernelFile& file);

}  // namespace amrcc
