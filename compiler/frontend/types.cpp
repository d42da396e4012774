#include "frontend/types.hpp"

#include <algorithm>

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

namespace amrcc {

using namespace clang;

std::optional<LibraryClass> as_library_class(const CXXRecordDecl* record) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record);
  if (instance == nullptr) return std::nullopt;
  const auto* scope = dyn_cast<NamespaceDecl>(instance->getDeclContext());
  if (scope == nullptr || scope->getName() != "amr" || !scope->getParent()->isTranslationUnit()) return std::nullopt;
  const auto kind = llvm::StringSwitch<Parameter::Kind>(instance->getName())
                        .Case("In", Parameter::Kind::in)
                        .Case("Out", Parameter::Kind::out)
                        .Case("InOut", Parameter::Kind::in_out)
                        .Case("Point", Parameter::Kind::point)
                        .Case("Child", Parameter::Kind::child)
                        .Default(Parameter::Kind::value);
  if (kind == Parameter::Kind::value) return std::nullopt;
  const auto arguments = instance->getTemplateArgs().asArray();
  return LibraryClass{kind, arguments.size() == 2 ? arguments.front().getAsType() : QualType(),
                      static_cast<int>(arguments.back().getAsIntegral().getExtValue())};
}

bool is_std_array(const CXXRecordDecl* record) {
  return isa_and_nonnull<ClassTemplateSpecializationDecl>(record) && record->isInStdNamespace() &&
         record->getName() == "array";
}

ArrayShape array_shape(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!is_std_array(record)) return {type, 1};
  const auto& arguments = cast<ClassTemplateSpecializationDecl>(record)->getTemplateArgs();
  return {arguments[0].getAsType(), static_cast<int>(arguments[1].getAsIntegral().getExtValue())};
}

bool holds_pointer(QualType type) {
  const Type* element = type->getBaseElementTypeUnsafe();
  if (element->isPointerType() || element->isReferenceType() || element->isMemberFunctionPointerType()) return true;
  const CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return false;
  return std::ranges::any_of(record->bases(), [](const auto& base) { return holds_pointer(base.getType()); }) ||
         std::any_of(record->field_begin(), record->field_end(),
                     [](const FieldDecl* field) { return holds_pointer(field->getType()); });
}

}  // namespace amrcc
