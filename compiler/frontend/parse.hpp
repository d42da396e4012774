#pragma once

#include <optional>
#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

struct ParseResult {
  bool succeeded = false;
  /// Missing after an error, even one that Clang's -verify expected.
  std::optional<KernelFile> file;
};

/// Parses and describes a kernel file, with Clang's `flags`. Checks its copy, and prints its diagnostics.
ParseResult parse(const std::string& path, const std::vector<std::string>& flags);

}  // namespace amrcc
