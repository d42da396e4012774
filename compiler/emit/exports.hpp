#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// What Python needs in order to call a kernel file.
struct Exports {
  /// JSON with its inputs, types, constants and functions, which python/amrcc/_library.py reads.
  std::string description;
  /// Defines `amr_exports` of <amr/detail/exports.hpp>. It names private members, so it needs -fno-access-control.
  std::string source;
};

/// `path` is where the source will be saved.
Exports emit_exports(const KernelFile& file, const std::string& path);

}  // namespace amrcc
