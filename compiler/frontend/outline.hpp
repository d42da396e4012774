#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "description.hpp"
#include "frontend/token_log.hpp"

namespace clang {
class Decl;
class DeclContext;
class TranslationUnitDecl;
}  // namespace clang

namespace amrcc {

/// The tokens of one declaration at namespace scope. It may declare several names, as in `struct A {} a, b;`.
struct Section {
  std::size_t first;
  std::size_t last;
  const clang::DeclContext* context;  ///< in which it is written
  std::vector<const clang::Decl*> declarations;
};

/// The user's code, cut into sections. Explicit instantiations of functions have none.
class Outline {
 public:
  Outline(const clang::TranslationUnitDecl& unit, const TokenLog& tokens);

  /// In the order of the source.
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  /// The number of the section in which `declaration` is written, at any depth.
  [[nodiscard]] std::optional<std::size_t> find(const clang::Decl& declaration) const;

 private:
  void add_members(const clang::DeclContext& context);
  void add(const clang::Decl& declaration, std::size_t start);
  [[nodiscard]] std::size_t end_of(const clang::Decl& declaration, std::size_t first) const;

  const TokenLog* tokens_;
  std::vector<Section> sections_;
};

Scope scope_of(const clang::DeclContext& context);

}  // namespace amrcc
