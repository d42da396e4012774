#pragma once

#include <span>

#include "frontend/token_log.hpp"
#include "frontend/uses.hpp"

namespace amrcc {

/// Leads the calls of exp, log and the like to amr/detail/math.hpp, whose versions vectorise.
void use_vector_maths(const TokenLog& tokens, std::span<const Uses> uses, TokenLog::Edits& edits);

}  // namespace amrcc
