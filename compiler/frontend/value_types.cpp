#include "frontend/value_types.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>

#include "frontend/clang_versions.hpp"
#include "frontend/signatures.hpp"
#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// Null unless `type` is a std::complex, or a complex number of C.
QualType part_of_complex(QualType type) {
  if (const auto* complex = type->getAs<ComplexType>()) return complex->getElementType();
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (instance == nullptr || !instance->isInStdNamespace() || instance->getName() != "complex") return {};
  return instance->getTemplateArgs()[0].getAsType();
}

bool uses_this(const Stmt* statement) {
  return statement != nullptr && (isa<CXXThisExpr>(statement) || llvm::any_of(statement->children(), uses_this));
}

/// The initialisers of a template's members are instantiated only where they are used.
bool follows_others(const FieldDecl& field) {
  if (!field.hasInClassInitializer()) return false;
  const CXXRecordDecl* pattern = cast<CXXRecordDecl>(field.getParent())->getTemplateInstantiationPattern();
  if (field.getInClassInitializer() != nullptr || pattern == nullptr) return uses_this(field.getInClassInitializer());
  return uses_this((*std::next(pattern->field_begin(), field.getFieldIndex()))->getInClassInitializer());
}

}  // namespace

std::string comment_on(const Decl& declaration) {
  const ASTContext& context = declaration.getASTContext();
  const RawComment* comment = context.getRawCommentForAnyRedecl(&declaration);
  return comment != nullptr ? comment->getFormattedText(context.getSourceManager(), context.getDiagnostics()) : "";
}

std::size_t ValueTypes::add(QualType type, const ASTContext& context) {
  type = type.getCanonicalType().getUnqualifiedType();
  if (const auto found = places_.find(type.getTypePtr()); found != places_.end()) return found->second;
  ValueType described;
  described.name = spell_type(type, context);
  described.bytes = context.getTypeSizeInChars(type).getQuantity();
  described.alignment = context.getTypeAlignInChars(type).getQuantity();
  const auto repeat = [&](TypeKind kind, QualType element, std::size_t count) {
    described.kind = kind;
    described.element = add(element, context);
    described.count = count;
  };

  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (const auto* enumeration = type->getAs<EnumType>())
    describe_enumeration(*enumeration->getDecl(), described);
  else if (type->isBooleanType())
    described.kind = TypeKind::boolean;
  else if (type->isBuiltinType() && type->isIntegerType())
    described.kind = type->isSignedIntegerType() ? TypeKind::signed_integer : TypeKind::unsigned_integer;
  else if (is_real(type))
    described.kind = TypeKind::real;
  else if (const QualType part = part_of_complex(type); !part.isNull())
    repeat(TypeKind::complex, part, 2);
  else if (const auto* array = context.getAsConstantArrayType(type))
    repeat(TypeKind::array, array->getElementType(), array->getZExtSize());
  else if (const ArrayShape shape = array_shape(type); is_std_array(record) && shape.count > 0)
    repeat(TypeKind::array, shape.scalar, shape.count);
  else if (record != nullptr && !record->isUnion() && record->getNumVBases() == 0)
    describe_members(*record, described);

  types_->push_back(std::move(described));
  return places_[type.getTypePtr()] = types_->size() - 1;
}

void ValueTypes::describe_enumeration(const EnumDecl& enumeration, ValueType& described) {
  described.kind = TypeKind::enumeration;
  described.element = add(enumeration.getIntegerType(), enumeration.getASTContext());
  for (const EnumConstantDecl* each : enumeration.enumerators())
    described.enumerators.emplace_back(each->getNameAsString(), each->getInitVal().extOrTrunc(64).getZExtValue());
}

void ValueTypes::describe_members(const CXXRecordDecl& record, ValueType& described) {
  const ASTContext& context = record.getASTContext();
  const ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  described.kind = TypeKind::record;
  described.is_aggregate = record.isAggregate();
  described.comment = comment_on(record);
  for (const CXXBaseSpecifier& base : record.bases()) {
    const std::uint64_t first_bit = context.toBits(layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()));
    described.members.push_back({"", add(base.getType(), context), first_bit, 0});
  }
  for (const FieldDecl* field : record.fields())
    if (!field->isUnnamedBitField())
      described.members.push_back({field->getNameAsString(), add(field->getType(), context),
                                   layout.getFieldOffset(field->getFieldIndex()),
                                   field->isBitField() ? bit_width(*field) : 0, follows_others(*field)});
}

}  // namespace amrcc
