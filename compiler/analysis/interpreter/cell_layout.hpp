#pragma once

#include <cstdint>
#include <optional>

#include <clang/AST/Type.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/DenseMap.h>

#include "analysis/interpreter/cell.hpp"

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
  [[nodiscard]] std::int64_t size(clang::QualType type) const;
  [[nodiscard]] std::int64_t offset(const clang::FieldDecl& field) const;
  [[nodiscard]] std::int64_t offset(const clang::CXXRecordDecl& derived, clang::QualType base) const;
  /// The byte at which an object of type `wanted` lies, `cell` cells into one of type `whole`.
  [[nodiscard]] std::optional<std::int64_t> find_part(clang::QualType whole, std::int64_t cell,
                                                      clang::QualType wanted) const;
  /// Whether the members of this class have no cells of their own.
  static bool is_opaque(const clang::CXXRecordDecl& record);

  /// The values of an integer or enumeration of up to 64 bits.
  [[nodiscard]] std::optional<Interval> range(clang::QualType type) const;

  [[nodiscard]] Value zero(clang::QualType type) const;
  [[nodiscard]] Value from_constant(const clang::APValue& constant, clang::QualType type) const;

 private:
  void append(const clang::APValue* constant, clang::QualType type, Value& cells) const;
  void append_members(const clang::APValue* constant, const clang::CXXRecordDecl& record, Value& cells) const;

  const clang::ASTContext* context_;
  mutable llvm::DenseMap<const clang::CXXRecordDecl*, std::int64_t> sizes_;
};

Cell exact_cell(const llvm::APSInt& value);
Cell exact_cell(const llvm::APFloat& value);

}  // namespace amrcc
