#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// The source file for the CPU, to be saved at `path`: a private copy of the user's code, the loops around it, and the
/// description of each function for the runtime.
std::string emit_cpu(const KernelFile& file, const Target& target, const std::string& path);

}  // namespace amrcc
