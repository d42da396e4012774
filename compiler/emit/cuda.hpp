#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// The CUDA kernels of every function that a GPU can run, and for each of the others the reason. `path` is where the
/// text will be saved.
std::string emit_cuda(const KernelFile& file, const Target& target, const std::string& path);

}  // namespace amrcc
