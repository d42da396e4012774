#pragma once

#include <span>

#include "frontend/token_log.hpp"
#include "frontend/uses.hpp"

namespace amrcc {

/// Whether amr/detail/math.hpp has the function of <cmath> with this name.
bool has_vector_version(llvm::StringRef name);

/// Leads the calls of exp, log and the like to amr/detail/math.hpp, whose versions vectorise. So too
/// those of std::min, max and clamp whose result is only copied.
void use_vector_maths(const TokenLog& tokens, std::span<const Uses> uses, TokenLog::Edits& edits);

}  // namespace amrcc
