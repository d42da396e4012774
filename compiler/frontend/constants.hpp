#pragma once

#include "frontend/outline.hpp"
#include "frontend/value_types.hpp"

namespace amrcc {

/// Lists what a host in another language can use besides the functions: enumerations, constants of plain types, and the
/// aliases of the types that are described already.
void describe_constants(const Outline& outline, ValueTypes& types, KernelFile& file);

}  // namespace amrcc
