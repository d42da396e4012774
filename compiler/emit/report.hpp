#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// For each function: a picture of its footprints, its bytes and flops per point, and what blocks its vectorisation.
std::string emit_report(const KernelFile& file);

}  // namespace amrcc
