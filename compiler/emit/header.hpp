#pragma once

#include <string>

#include "emit/text.hpp"

namespace amrcc {

/// Declares the description of each function, and copies the user's file.
void emit_host_code(SourceWriter& out, const KernelFile& file);

/// The header that the host includes, to be saved at `path`: the user's code, and an overload of each function.
std::string emit_header(const KernelFile& file, const std::string& path);

}  // namespace amrcc
