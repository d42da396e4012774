#pragma once

#include <span>
#include <vector>

#include "frontend/outline.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// For each section, whether a copy of `roots` needs it in order to compile, and to mean the same.
std::vector<bool> find_reached(const Outline& outline, std::span<const clang::FunctionDecl* const> roots);

}  // namespace amrcc
