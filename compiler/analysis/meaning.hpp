#pragma once

#include <vector>

#include "description.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// Lists the expressions that `root` runs in the user's code, as they were instantiated: each with its kind, its
/// built-in type, and its value if a constant or a trait gives that. It holds no name of a type, so a faithful copy in
/// another namespace gives the same texts.
std::vector<Finding> trace_meaning(const clang::FunctionDecl& root);

}  // namespace amrcc
