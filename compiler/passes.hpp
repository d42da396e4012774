#pragma once

#include <optional>

#include "description.hpp"
#include "request.hpp"

namespace amrcc {

struct PassResult {
  bool succeeded = false;
  /// Ready for the emitters. It is missing after an error, even one that Clang's -verify expected.
  std::optional<KernelFile> file;
};

/// Parses the kernel file and runs every pass. Prints their diagnostics, and the report and the dump that are asked
/// for. Throws if the dump names no pass.
PassResult run_passes(const Request& request);

}  // namespace amrcc
