#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// The source file for the CPU, to be saved at `path`: a private copy of the user's code, and the loops around it.
std::string emit_cpu(const KernelFile& file, const Target& target, const std::string& path);

}  // namespace amrcc
