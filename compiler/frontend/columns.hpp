// What the signature of a function on a layered mesh may hold: fields on the surface, and a carried value.
#pragma once

#include <span>

#include "description.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// Gives the function the dimensions of its parameters, and marks its fields on the surface. Throws a Refusal if they
/// do not fit together.
void settle_dimensions(const clang::FunctionDecl& declaration, Function& function);

/// Lists the numbers of its first parameter. Throws a Refusal if that cannot be carried.
void describe_carried(const clang::FunctionDecl& declaration, std::span<const ValueType> types, Function& function);

}  // namespace amrcc
