// What Clang's interface spells differently from version 19 to 22.
#pragma once

#include <string>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/Version.h>

namespace amrcc {

inline unsigned bit_width(const clang::FieldDecl& field) {
#if CLANG_VERSION_MAJOR >= 20
  return field.getBitWidthValue();
#else
  return field.getBitWidthValue(field.getASTContext());
#endif
}

/// A diagnostic at the same place. It refers to `text`.
inline clang::Diagnostic with_text(const clang::Diagnostic& other, const std::string& text) {
#if CLANG_VERSION_MAJOR >= 20
  static const clang::DiagnosticStorage no_arguments{};
  return {other.getDiags(), other.getLocation(), other.getID(), no_arguments, text};
#else
  return {other.getDiags(), text};
#endif
}

inline void print_canonically(clang::PrintingPolicy& policy) {
#if CLANG_VERSION_MAJOR >= 21
  policy.PrintAsCanonical = true;
#else
  policy.PrintCanonicalTypes = true;
#endif
}

inline clang::QualType type_of(const clang::TagDecl& tag) {
#if CLANG_VERSION_MAJOR >= 22
  return tag.getASTContext().getCanonicalTagType(&tag);
#else
  return tag.getASTContext().getTagDeclType(&tag);
#endif
}

inline const clang::NamedDecl* target_of(const clang::UsingType& type) {
#if CLANG_VERSION_MAJOR >= 22
  return type.getDecl()->getTargetDecl();
#else
  return type.getFoundDecl()->getTargetDecl();
#endif
}

/// Whether it is a leading `::`.
inline bool is_global(clang::NestedNameSpecifierLoc qualifier) {
#if CLANG_VERSION_MAJOR >= 22
  return qualifier && qualifier.getNestedNameSpecifier().getKind() == clang::NestedNameSpecifier::Kind::Global;
#else
  return qualifier && qualifier.getNestedNameSpecifier()->getKind() == clang::NestedNameSpecifier::Global;
#endif
}

}  // namespace amrcc
