#pragma once

#include <span>

#include "analysis/facts.hpp"
#include "frontend/outline.hpp"

namespace amrcc {

/// Finds the sections that a copy of `roots` needs.
Reached find_reached(const Outline& outline, std::span<const clang::FunctionDecl* const> roots);

}  // namespace amrcc
