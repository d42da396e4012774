// What the declaration of an [[amr::stage]] or [[amr::flux]] says, and how its copy is made to share results.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "description.hpp"
#include "frontend/token_log.hpp"
#include "frontend/uses.hpp"

namespace amrcc {

/// All of a Stage that does not depend on a call. Throws a Refusal if the function cannot be one.
Stage describe_stage(const clang::FunctionDecl& function);

/// The parameter whose shift tells at which point a call is.
unsigned first_input(const clang::FunctionDecl& function);
/// They follow the named parameters in a key.
std::vector<std::int64_t> integer_template_arguments(const clang::FunctionDecl& function);

/// Numbers the functions of the file's stages, and opens the body of each with a look for its result.
void open_stages(const TokenLog& tokens, std::span<const Uses> uses, KernelFile& file, TokenLog::Edits& edits);

}  // namespace amrcc
