#pragma once

#include <filesystem>

#include "description.hpp"

namespace amrcc {

/// Gives each function an identifier that no other function of the program has. The path of the generated `header`
/// tells apart one file that is built for two targets. Requires the signatures.
void assign_symbols(KernelFile& file, const std::filesystem::path& header);

}  // namespace amrcc
