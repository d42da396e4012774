#include "frontend/outline.hpp"

#include <algorithm>

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Stmt.h>

namespace amrcc {

using namespace clang;

Outline::Outline(const TranslationUnitDecl& unit, const TokenLog& tokens) : tokens_(&tokens) {
  add_members(unit);
  std::ranges::sort(sections_, {}, &Section::first);
}

void Outline::add_members(const DeclContext& context) {
  for (const Decl* declaration : context.decls()) {
    // A template that is made by an `auto` parameter has no start.
    const SourceLocation begin = declaration->getBeginLoc();
    const auto start = tokens_->find(begin.isValid() ? begin : declaration->getLocation());
    const auto* variable = dyn_cast<VarDecl>(declaration);
    const bool instantiated = variable != nullptr && isTemplateInstantiation(variable->getTemplateSpecializationKind());
    if (!start || declaration->isImplicit() || instantiated || isa<EmptyDecl, BindingDecl>(declaration)) continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      add_members(*cast<DeclContext>(declaration));
    else
      add(*declaration, *start);
  }
}

void Outline::add(const Decl& declaration, std::size_t start) {
  // Clang's range leaves out leading attributes and some specifiers.
  std::size_t first = start;
  while (first > 0 && !(*tokens_)[first - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace)) --first;
  if (sections_.empty() || sections_.back().first != first)
    sections_.push_back({first, first, declaration.getLexicalDeclContext(), {}});
  Section& section = sections_.back();
  section.declarations.push_back(&declaration);
  section.last = end_of(declaration, first);
}

std::size_t Outline::end_of(const Decl& declaration, std::size_t first) const {
  const FunctionDecl* function = declaration.getAsFunction();
  if (function != nullptr && function->doesThisDeclarationHaveABody() && !function->isDefaulted())
    if (const auto brace = tokens_->find(function->getBody()->getEndLoc())) return *brace;
  std::size_t last = first;
  for (int depth = 0; last + 1 < tokens_->size() && (depth > 0 || !(*tokens_)[last].is(tok::semi)); ++last)
    depth += ((*tokens_)[last].is(tok::l_brace) ? 1 : 0) - ((*tokens_)[last].is(tok::r_brace) ? 1 : 0);
  return last;
}

std::optional<std::size_t> Outline::find(const Decl& declaration) const {
  const auto token = tokens_->find(declaration.getLocation());
  if (!token) return std::nullopt;
  const auto after = std::ranges::upper_bound(sections_, *token, {}, &Section::first);
  if (after == sections_.begin() || std::prev(after)->last < *token) return std::nullopt;
  return after - sections_.begin() - 1;
}

Scope scope_of(const DeclContext& context) {
  if (context.isTranslationUnit()) return {};
  Scope scope = scope_of(*context.getLexicalParent());
  if (const auto* space = dyn_cast<NamespaceDecl>(&context))
    scope.push_back((space->isInline() ? "inline namespace" : "namespace") +
                    (space->isAnonymousNamespace() ? "" : " " + space->getNameAsString()));
  else if (const auto* linkage = dyn_cast<LinkageSpecDecl>(&context); linkage != nullptr && linkage->hasBraces())
    scope.emplace_back(linkage->getLanguage() == LinkageSpecLanguageIDs::C ? "extern \"C\"" : "extern \"C++\"");
  return scope;
}

}  // namespace amrcc
