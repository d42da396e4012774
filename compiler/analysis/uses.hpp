#pragma once

#include <span>
#include <vector>

#include "analysis/facts.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Follows every call in the text of each function, whether or not it can happen, and into the library too. So it finds
/// the helpers and constants that must be made device code, and the declarations that a copy needs. It also traces what
/// each function means, for `check_copy`. Requires that no function was refused.
void find_uses(const Source& source, Facts& facts, KernelFile& file);

/// The calls that one place in the text stands for. In a template, they may lead to different functions.
using Meanings = std::vector<const clang::CallExpr*>;
std::vector<Meanings> calls_by_place(std::span<const Uses> uses);

}  // namespace amrcc
