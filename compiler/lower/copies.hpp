#pragma once

#include <optional>
#include <string>

#include "analysis/facts.hpp"
#include "description.hpp"
#include "frontend/source.hpp"

namespace clang {
class DeclaratorDecl;
}

namespace amrcc {

/// Makes the two copies of the user's code that no back end changes: the whole kernel file for the header, and what the
/// functions reach for `check_copy`. Adds to `edits` the `inline` that every copy needs. Requires the uses.
void copy_user_code(const Source& source, const Facts& facts, TokenEdits& edits, KernelFile& file);

// The rest serves the back ends' rewriting.

CodeCopy copy_reached(const Source& source, const Reached& reached, const TokenEdits& edits);

/// Puts a pragma, whose text is made from the number of turns, before each loop of constant length.
void unroll_loops(const TokenLog& tokens, const UnrollCounts& loops, std::string (*pragma)(int turns),
                  TokenEdits& edits);

/// The token before which a specifier such as `inline` goes.
std::optional<std::size_t> start_of_specifiers(const TokenLog& tokens, const clang::DeclaratorDecl& declaration);

/// Makes `call` call `name`, unless it goes through a pointer.
void replace_name(const TokenLog& tokens, const clang::CallExpr& call, const std::string& name, TokenEdits& edits);

}  // namespace amrcc
