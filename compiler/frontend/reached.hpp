#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "frontend/outline.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// `declaration` is for a function that is never called, but that a concept or a trait may find.
enum class Need : std::uint8_t { none, declaration, whole };

/// For each section, what a copy of `roots` needs of it in order to compile, and to mean the same.
std::vector<Need> find_reached(const Outline& outline, std::span<const clang::FunctionDecl* const> roots);

}  // namespace amrcc
