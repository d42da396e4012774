#include "frontend/types.hpp"

#include <climits>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>

namespace amrcc {

using namespace clang;

namespace {

/// The type itself, and those of its elements, bases and members at any depth, each once.
llvm::SmallSetVector<const Type*, 8> types_within(QualType type) {
  llvm::SmallSetVector<const Type*, 8> types;
  const auto add = [&](QualType part) { types.insert(part.getCanonicalType()->getBaseElementTypeUnsafe()); };
  add(type);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t number = 0; number < types.size(); ++number) {
    const CXXRecordDecl* record = types[number]->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) continue;
    for (const CXXBaseSpecifier& base : record->bases()) add(base.getType());
    for (const FieldDecl* field : record->fields()) add(field->getType());
  }
  return types;
}

/// Null unless it is an instance of a template that is declared right in the namespace `amr`.
const ClassTemplateSpecializationDecl* as_template_of_amr(const CXXRecordDecl* record) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record);
  const auto* scope = instance != nullptr ? dyn_cast<NamespaceDecl>(instance->getDeclContext()) : nullptr;
  return scope != nullptr && scope->getName() == "amr" && scope->getParent()->isTranslationUnit() ? instance : nullptr;
}

}  // namespace

std::optional<LibraryClass> as_library_class(const CXXRecordDecl* record) {
  const auto* instance = as_template_of_amr(record);
  if (instance == nullptr) return std::nullopt;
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

std::optional<LibraryClass> as_particle_class(const CXXRecordDecl* record) {
  const auto* instance = as_template_of_amr(record);
  if (instance == nullptr || !llvm::is_contained({"Particle", "Sample", "Deposit"}, instance->getName()))
    return std::nullopt;
  const auto arguments = instance->getTemplateArgs().asArray();
  if (arguments.size() == 1) return LibraryClass{Parameter::Kind::particle, arguments.front().getAsType(), 0};
  return LibraryClass{instance->getName() == "Sample" ? Parameter::Kind::sample : Parameter::Kind::deposit,
                      arguments.front().getAsType(), static_cast<int>(arguments.back().getAsIntegral().getExtValue())};
}

bool is_std_array(const CXXRecordDecl* record) {
  return isa_and_nonnull<ClassTemplateSpecializationDecl>(record) && record->isInStdNamespace() &&
         record->getName() == "array";
}

ArrayShape array_shape(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!is_std_array(record)) return {type, 1};
  const auto& arguments = cast<ClassTemplateSpecializationDecl>(record)->getTemplateArgs();
  return {arguments[0].getAsType(), static_cast<int>(arguments[1].getAsIntegral().getLimitedValue(INT_MAX))};
}

bool is_real(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::Float) || type->isSpecificBuiltinType(BuiltinType::Double);
}

QualType entry_of_table(const CXXRecordDecl* record) {
  const auto* instance = as_template_of_amr(record);
  return instance != nullptr && instance->getName() == "Table" ? instance->getTemplateArgs()[0].getAsType()
                                                               : QualType();
}

std::string bare_name(const FunctionDecl& function) {
  const std::string name = function.getNameAsString();
  llvm::StringRef bare = name;
  bare.consume_front("__builtin_");
  return bare.str();
}

bool holds_pointer(QualType type) {
  return llvm::any_of(types_within(type), [](const Type* part) {
    return part->isPointerType() || part->isReferenceType() || part->isMemberFunctionPointerType();
  });
}

const CXXRecordDecl* find_packed_by_pragma(QualType type) {
  for (const Type* part : types_within(type)) {
    const CXXRecordDecl* record = part->getAsCXXRecordDecl();
    const auto* pack = record != nullptr ? record->getAttr<MaxFieldAlignmentAttr>() : nullptr;
    if (pack == nullptr || record->hasAttr<PackedAttr>()) continue;
    const ASTContext& context = record->getASTContext();
    const auto is_moved = [&](const auto& member) {
      return context.getTypeAlign(member.getType()) > pack->getAlignment();
    };
    if (!context.getSourceManager().isInSystemHeader(record->getLocation()) &&
        (llvm::any_of(record->bases(), is_moved) || llvm::any_of(llvm::make_pointee_range(record->fields()), is_moved)))
      return record;
  }
  return nullptr;
}

}  // namespace amrcc
