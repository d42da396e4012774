#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "frontend/source.hpp"

namespace amrcc {

/// Where Clang is told that it lies, and from where it looks for the C++ library, as in a conda environment. No such
/// file need exist.
std::string clang_path();

/// All flags with which Clang reads kernel code: amrcc's own, and then the user's.
std::vector<std::string> clang_flags(const std::vector<std::string>& flags);

/// Parses a kernel file with the user's `flags`, and hands it to `examine` unless it has an error. Prints all
/// diagnostics, and returns whether they let the build go on. Under Clang's -verify, errors that were expected do.
bool parse(const std::string& path, const std::vector<std::string>& flags, llvm::function_ref<void(Source&)> examine);

}  // namespace amrcc
