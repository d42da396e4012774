#include "frontend/constants.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include "frontend/clang_versions.hpp"
#include "frontend/signatures.hpp"
#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

namespace {

bool is_plain_constant(const VarDecl& variable) {
  const QualType type = variable.getType();
  if (variable.getKind() != Decl::Var || variable.isTemplated() || !variable.isFileVarDecl() ||
      variable.isStaticDataMember() || !variable.hasInit() || !type.isConstQualified())
    return false;
  const TagDecl* tag = type->getAsTagDecl();
  return type.isTriviallyCopyableType(variable.getASTContext()) && !holds_pointer(type) &&
         find_packed_by_pragma(type) == nullptr && (tag == nullptr || tag->hasNameForLinkage());
}

}  // namespace

void describe_constants(const Outline& outline, ValueTypes& types, KernelFile& file) {
  const auto add = [&](std::vector<TypedName>& names, const NamedDecl& declaration, QualType type) {
    names.push_back({spell_name(declaration), types.add(type, declaration.getASTContext())});
  };
  for (const Section& section : outline.sections())
    for (const Decl* declaration : section.declarations) {
      if (const auto* variable = dyn_cast<VarDecl>(declaration); variable != nullptr && is_plain_constant(*variable))
        add(file.constants, *variable, variable->getType());
      if (const auto* alias = dyn_cast<TypedefNameDecl>(declaration);
          alias != nullptr && types.has(alias->getUnderlyingType()))
        add(file.aliases, *alias, alias->getUnderlyingType());
      const auto* enumeration = dyn_cast<EnumDecl>(declaration);
      if (enumeration == nullptr || !enumeration->isCompleteDefinition() || enumeration->isTemplated()) continue;
      types.add(type_of(*enumeration), enumeration->getASTContext());
      if (!enumeration->isScoped())
        for (const EnumConstantDecl* each : enumeration->enumerators())
          add(file.constants, *each, type_of(*enumeration));
    }
}

}  // namespace amrcc
