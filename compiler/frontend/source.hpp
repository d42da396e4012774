#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "frontend/diagnostics.hpp"
#include "frontend/outline.hpp"
#include "frontend/token_log.hpp"

namespace clang {
class CompilerInstance;
}

namespace amrcc {

/// A kernel file as Clang has parsed it, without an error. It lives only as long as the parse.
struct Source {
  const clang::CompilerInstance* compiler;
  const TokenLog* tokens;
  Outline outline;
  llvm::ArrayRef<std::string> all_files;  ///< that were read
  llvm::ArrayRef<std::string> own_files;  ///< those of them that are no library's, starting with the kernel file
  /// The declaration of each of `KernelFile::functions`.
  std::vector<const clang::FunctionDecl*> functions{};
  Diagnostics diagnostics{};
};

}  // namespace amrcc
