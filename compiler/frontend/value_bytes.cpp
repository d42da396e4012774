#include "frontend/value_bytes.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

#include "frontend/clang_versions.hpp"

namespace amrcc {

using namespace clang;

namespace {

void mark_bits(std::vector<unsigned char>& masks, std::uint64_t first, std::uint64_t count) {
  for (std::uint64_t bit = first; bit < first + count; ++bit) masks[bit / 8] |= 1U << (bit % 8);
}

/// `first` counts bits.
void mark_value(std::vector<unsigned char>& masks, std::uint64_t first, QualType type, const ASTContext& context) {
  const auto mark_each = [&](QualType part, std::uint64_t count) {
    for (std::uint64_t number = 0; number < count; ++number)
      mark_value(masks, first + (number * context.getTypeSize(part)), part, context);
  };
  if (const auto* array = context.getAsConstantArrayType(type))
    return mark_each(array->getElementType(), array->getZExtSize());
  if (const auto* complex = type->getAs<ComplexType>()) return mark_each(complex->getElementType(), 2);
  if (type->isRealFloatingType())
    return mark_bits(masks, first, llvm::APFloat::getSizeInBits(context.getFloatTypeSemantics(type)));
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr) return mark_bits(masks, first, context.getTypeSize(type));
  if (record->isUnion()) return;
  const ASTRecordLayout& layout = context.getASTRecordLayout(record);
  for (const CXXBaseSpecifier& base : record->bases())
    mark_value(masks, first + context.toBits(layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl())),
               base.getType(), context);
  for (const FieldDecl* field : record->fields()) {
    const std::uint64_t at = first + layout.getFieldOffset(field->getFieldIndex());
    if (!field->isBitField())
      mark_value(masks, at, field->getType(), context);
    else if (!field->isUnnamedBitField())
      mark_bits(masks, at, bit_width(*field));
  }
}

}  // namespace

std::vector<amr::detail::ValueBytes> find_value_bytes(QualType type, const ASTContext& context) {
  constexpr std::size_t largest_object = std::size_t{1} << 24;
  const auto size = static_cast<std::size_t>(context.getTypeSizeInChars(type).getQuantity());
  if (size > largest_object) return {};  // the analysis refuses it
  std::vector<unsigned char> masks(size);
  mark_value(masks, 0, type, context);
  std::vector<amr::detail::ValueBytes> runs;
  for (std::size_t byte = 0; byte < size; ++byte)
    if (masks[byte] != 0 && byte > 0 && masks[byte] == masks[byte - 1])
      ++runs.back().count;
    else if (masks[byte] != 0)
      runs.push_back({byte, 1, masks[byte]});
  return runs;
}

}  // namespace amrcc
