#pragma once

#include <vector>

#include <clang/AST/Type.h>

#include "description.hpp"
#include "frontend/outline.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// The definitions of the functions with attributes, and the explicit instantiations of such templates. Warns of a
/// template that has none.
std::vector<const clang::FunctionDecl*> find_functions(const Outline& outline, const TokenLog& tokens);

/// All of a function but its footprints and its symbol. Throws a Refusal if its signature does not suit its role.
Function describe_signature(const clang::FunctionDecl& declaration, Role role, const TokenLog& tokens);

/// With its namespaces, but no leading `::`, since the copies of the user's types lie in an unnamed namespace.
std::string spell_type(clang::QualType type, const clang::ASTContext& context);
/// The same, with its template arguments.
std::string spell_name(const clang::FunctionDecl& function);

}  // namespace amrcc
