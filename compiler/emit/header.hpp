#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// The header that the host includes, to be saved at `path`: the user's code, and an overload of each function.
std::string emit_header(const KernelFile& file, const std::string& path);

}  // namespace amrcc
