#pragma once

#include <span>
#include <string>

#include "description.hpp"
#include "frontend/token_edits.hpp"

namespace amrcc {

struct Facts;
struct Source;

/// All that the passes and the driver know of a back end.
struct BackEnd {
  /// Its option, its value of `amr::Device`, and its namespace in `amr::detail`.
  const char* name;
  const char* option_help;  ///< null for the host's, which is always written and has no option
  const char* suffix;       ///< of its source file
  bool needs_flags_file;    ///< whether its compiler reads the preprocessor's flags from NAME.amr.flags
  /// Adds its own edits to those that all back ends share, and copies the user's code into `target`. It notes in `file`
  /// each function that it cannot run.
  void (*rewrite)(const Source& source, const Facts& facts, TokenEdits edits, KernelFile& file, Target& target);
  /// Its source file, which will be saved at `path`.
  std::string (*emit)(const KernelFile& file, const Target& target, const std::string& path);
};

/// The host's comes first.
std::span<const BackEnd> all_back_ends();
/// Requires that there is one of this name.
const BackEnd& find_back_end(const std::string& name);

}  // namespace amrcc
