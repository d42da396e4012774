// What the declaration of an [[amr::stage]] or [[amr::flux]] says.
#pragma once

#include <cstdint>
#include <vector>

#include "description.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// All of a Stage that does not depend on a call. Throws a Refusal if the function cannot be one.
Stage describe_stage(const clang::FunctionDecl& function);

/// The parameter whose shift tells at which point a call is.
unsigned first_input(const clang::FunctionDecl& function);
/// Its definition or, for an instantiation, that of its template.
const clang::FunctionDecl& as_written(const clang::FunctionDecl& function);
/// The positions of the named template parameters that are integers. They follow the named parameters in a key.
std::vector<unsigned> integer_template_parameters(const clang::FunctionDecl& written);
/// The values of those in an instantiation.
std::vector<std::int64_t> integer_template_arguments(const clang::FunctionDecl& function);

}  // namespace amrcc
