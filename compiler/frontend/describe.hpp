#pragma once

#include "description.hpp"
#include "frontend/token_log.hpp"

namespace clang {
class ASTContext;
}

namespace amrcc {

/// Runs the passes from a parsed file to its description, and reports what they refuse through Clang's diagnostics.
/// Requires that the parse had no error. Leaves the path, the dependencies and the symbols unset.
KernelFile describe(clang::ASTContext& context, const TokenLog& tokens);

}  // namespace amrcc
