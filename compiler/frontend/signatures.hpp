#pragma once

#include <string>

#include <clang/AST/Type.h>

#include "description.hpp"
#include "frontend/source.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// Finds the functions with attributes and the explicit instantiations of such templates, and adds each to `source` and
/// to `file`, with its role, parameters and result. It refuses and leaves out one whose attributes do not fit together
/// or whose signature does not suit its role, and warns of a template that has no instantiation. `with_constants` also
/// lists the other names at namespace scope.
void describe_signatures(Source& source, bool with_constants, KernelFile& file);

/// With its namespaces, but no leading `::`, since the copies of the user's types lie in an unnamed namespace.
std::string spell_type(clang::QualType type, const clang::ASTContext& context);
/// The same, with the template arguments of a function.
std::string spell_name(const clang::NamedDecl& declaration);

}  // namespace amrcc
