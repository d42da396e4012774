#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "request.hpp"

namespace amrcc {

/// Runs the passes and saves the files. Returns false after printing diagnostics, and throws if a file cannot be
/// written. In both cases no output is left half written.
bool compile(const Request& request);

/// Throws for a number that is no edge of a block.
EdgeSet edge_set(const std::vector<int>& edges);

/// The include paths and definitions among the flags in a file, which has one to a line.
std::vector<std::string> read_preprocessor_flags(const std::filesystem::path& path);

}  // namespace amrcc
