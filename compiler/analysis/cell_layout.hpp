#pragma once

#include <cstdint>
#include <optional>

#include <clang/AST/Type.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/DenseMap.h>

#include "analysis/cell.hpp"

namespace clang {
class APValue;
class FieldDecl;
}  // namespace clang

namespace amrcc {

/// Lays C++ types out in cells: bases and then members, or element after element. A union, and each of the library's
/// classes, is one cell.
class CellLayout {
 public:
  explicit CellLayout(const clang::ASTContext& context) : context_(&context) {}

  /// At least 1.
  std::int64_t size(clang::QualType type);
  std::int64_t offset(const clang::FieldDecl& field);
  std::int64_t offset(const clang::CXXRecordDecl& derived, clang::QualType base);
  /// Whether the members of this class have no cells of their own.
  static bool is_opaque(const clang::CXXRecordDecl& record);

  /// The values of an integer or enumeration of up to 64 bits.
  [[nodiscard]] std::optional<Interval> range(clang::QualType type) const;

  Value zero(clang::QualType type);
  Value from_constant(const clang::APValue& constant, clang::QualType type);

 private:
  void append(const clang::APValue* constant, clang::QualType type, Value& cells);
  void append_members(const clang::APValue* constant, const clang::CXXRecordDecl& record, Value& cells);

  const clang::ASTContext* context_;
  llvm::DenseMap<const clang::CXXRecordDecl*, std::int64_t> sizes_;
};

Cell exact_cell(const llvm::APSInt& value);
Cell exact_cell(const llvm::APFloat& value);

/// Whether a Real can stand for a value of this type.
bool is_real(clang::QualType type);

}  // namespace amrcc
