#include "analysis/interpreter/cell_layout.hpp"

#include <clang/AST/APValue.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

Cell exact_cell(const llvm::APSInt& value) {
  if (value.getBitWidth() > 64) return Unknown{};
  return Interval::exactly(value.isSigned() ? Wide{value.getSExtValue()} : Wide{value.getZExtValue()});
}

Cell exact_cell(const llvm::APFloat& value) {
  const llvm::fltSemantics* format = &value.getSemantics();
  if (format != &llvm::APFloat::IEEEsingle() && format != &llvm::APFloat::IEEEdouble()) return Real::unbounded(true);
  return Real::constant(value.convertToDouble());
}

bool CellLayout::is_opaque(const CXXRecordDecl& record) {
  return !record.hasDefinition() || record.isUnion() || as_library_class(&record);
}

std::int64_t CellLayout::size(QualType type) const {
  if (const auto* array = context_->getAsConstantArrayType(type))
    return std::max<std::int64_t>(1, array->getSExtSize() * size(array->getElementType()));
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr) return 1;
  if (const auto found = sizes_.find(record); found != sizes_.end()) return found->second;
  std::int64_t cells = 0;
  if (!is_opaque(*record)) {
    for (const CXXBaseSpecifier& base : record->bases()) cells += size(base.getType());
    for (const FieldDecl* field : record->fields()) cells += size(field->getType());
  }
  return sizes_[record] = std::max<std::int64_t>(cells, 1);
}

std::int64_t CellLayout::offset(const FieldDecl& field) const {
  const auto& record = *cast<CXXRecordDecl>(field.getParent());
  std::int64_t cells = offset(record, QualType());
  for (const FieldDecl* earlier : record.fields()) {
    if (earlier == &field) break;
    cells += size(earlier->getType());
  }
  return cells;
}

std::int64_t CellLayout::offset(const CXXRecordDecl& derived, QualType base) const {
  std::int64_t cells = 0;
  for (const CXXBaseSpecifier& earlier : derived.bases()) {
    if (!base.isNull() && context_->hasSameUnqualifiedType(earlier.getType(), base)) break;
    cells += size(earlier.getType());
  }
  return cells;
}

std::optional<std::int64_t> CellLayout::find_part(QualType whole, std::int64_t cell, QualType wanted) const {
  if (cell == 0 && context_->hasSameUnqualifiedType(whole, wanted)) return 0;
  const auto within = [&](QualType part, std::int64_t first_cell, CharUnits first_byte) -> std::optional<std::int64_t> {
    if (cell < first_cell || cell >= first_cell + size(part)) return std::nullopt;
    const auto byte = find_part(part, cell - first_cell, wanted);
    return byte ? std::optional(*byte + first_byte.getQuantity()) : std::nullopt;
  };
  if (const auto* array = context_->getAsConstantArrayType(whole)) {
    const QualType element = array->getElementType();
    const std::int64_t number = cell / size(element);
    return within(element, number * size(element), number * context_->getTypeSizeInChars(element));
  }
  const CXXRecordDecl* record = whole->getAsCXXRecordDecl();
  if (record == nullptr || is_opaque(*record)) return std::nullopt;
  for (const CXXBaseSpecifier& base : record->bases())
    if (const auto byte =
            within(base.getType(), offset(*record, base.getType()),
                   context_->getASTRecordLayout(record).getBaseClassOffset(base.getType()->getAsCXXRecordDecl())))
      return byte;
  for (const FieldDecl* field : record->fields())
    if (const auto byte = field->isBitField() ? std::nullopt
                                              : within(field->getType(), offset(*field),
                                                       context_->toCharUnitsFromBits(context_->getFieldOffset(field))))
      return byte;
  return std::nullopt;
}

std::optional<Interval> CellLayout::range(QualType type) const {
  if (!type->isIntegralOrEnumerationType() || context_->getIntWidth(type) > 64) return std::nullopt;
  return Interval::of_bits(context_->getIntWidth(type), type->isSignedIntegerOrEnumerationType());
}

Value CellLayout::zero(QualType type) const {
  Value cells;
  append(nullptr, type, cells);
  return cells;
}

Value CellLayout::from_constant(const APValue& constant, QualType type) const {
  Value cells;
  append(&constant, type, cells);
  return cells;
}

/// A null `constant` stands for zero.
void CellLayout::append(const APValue* constant, QualType type, Value& cells) const {
  const std::size_t end = cells.size() + size(type);
  const auto* array = context_->getAsConstantArrayType(type);
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (array != nullptr && (constant == nullptr || constant->isArray())) {
    for (std::uint64_t i = 0; i < array->getZExtSize(); ++i) {
      const APValue* element = nullptr;
      if (constant != nullptr)
        element = i < constant->getArrayInitializedElts() ? &constant->getArrayInitializedElt(i)
                                                          : &constant->getArrayFiller();
      append(element, array->getElementType(), cells);
    }
  } else if (record != nullptr && !is_opaque(*record) && (constant == nullptr || constant->isStruct())) {
    append_members(constant, *record, cells);
  } else if (constant == nullptr) {
    if (range(type)) cells.emplace_back(Interval::exactly(0));
    if (is_real(type)) cells.emplace_back(Real::constant(0));
    if (type->isPointerType()) cells.push_back(pointer_to(Address::null_object));
  } else if (constant->isInt()) {
    cells.push_back(exact_cell(constant->getInt()));
  } else if (constant->isFloat()) {
    cells.push_back(exact_cell(constant->getFloat()));
  } else if (constant->isLValue() && type->isFunctionPointerType()) {
    if (const auto* function = dyn_cast_or_null<FunctionDecl>(constant->getLValueBase().dyn_cast<const ValueDecl*>()))
      cells.emplace_back(function);
  }
  cells.resize(end);
}

void CellLayout::append_members(const APValue* constant, const CXXRecordDecl& record, Value& cells) const {
  unsigned number = 0;
  for (const CXXBaseSpecifier& base : record.bases())
    append(constant != nullptr ? &constant->getStructBase(number++) : nullptr, base.getType(), cells);
  for (const FieldDecl* field : record.fields())
    append(constant != nullptr ? &constant->getStructField(field->getFieldIndex()) : nullptr, field->getType(), cells);
}

}  // namespace amrcc
