#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/footprints.hpp"
#include "description.hpp"
#include "frontend/outline.hpp"
#include "frontend/token_log.hpp"

namespace clang {
class CallExpr;
class DeclaratorDecl;
}  // namespace clang

namespace amrcc {

/// Fills in all of `file` that is text of the user's: the host's copy, the CPU's, and the GPU's. `declarations` are
/// those of `file.functions`, and each that a GPU cannot run is told why.
void copy_user_code(const TokenLog& tokens, const Outline& outline,
                    std::span<const clang::FunctionDecl* const> declarations, const UnrollCounts& loops,
                    KernelFile& file);

/// The token before which a specifier such as `inline` goes.
std::optional<std::size_t> start_of_specifiers(const TokenLog& tokens, const clang::DeclaratorDecl& declaration);

/// Makes `call` call `name`, unless it goes through a pointer.
void replace_name(const TokenLog& tokens, const clang::CallExpr& call, const std::string& name, TokenLog::Edits& edits);

}  // namespace amrcc
