#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <clang/AST/Type.h>
#include <llvm/ADT/DenseMap.h>

#include "description.hpp"

namespace amrcc {

/// The text of its documentation comment, if it has one.
std::string comment_on(const clang::Decl& declaration);

/// Describes the types of arguments, each once however often it occurs.
class ValueTypes {
 public:
  explicit ValueTypes(std::vector<ValueType>& types) : types_(&types) {}

  /// Adds a complete type and all its parts to the list, and returns its place there.
  std::size_t add(clang::QualType type, const clang::ASTContext& context);
  [[nodiscard]] bool has(clang::QualType type) const { return places_.contains(type.getCanonicalType().getTypePtr()); }
  [[nodiscard]] const std::vector<ValueType>& all() const { return *types_; }

 private:
  void describe_enumeration(const clang::EnumDecl& enumeration, ValueType& described);
  void describe_members(const clang::CXXRecordDecl& record, ValueType& described);

  std::vector<ValueType>* types_;
  llvm::DenseMap<const clang::Type*, std::size_t> places_;
};

}  // namespace amrcc
