#include "frontend/copies.hpp"

#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <fmt/core.h>

namespace amrcc {

using namespace clang;

namespace {

/// Whether a second copy of the declaration would clash with it at link time, or draw a warning if unused.
bool needs_inline(const Decl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return function->isThisDeclarationADefinition() && !function->isInlined() && !function->isDeleted() &&
           !function->isMain() && !function->isTemplated();
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable != nullptr && !isa<DecompositionDecl>(variable) && !variable->isInline() &&
         !variable->isTemplated() && variable->isThisDeclarationADefinition() == VarDecl::Definition &&
         (variable->isExternallyVisible() || !variable->getType().isConstant(variable->getASTContext()));
}

TokenLog::Insertions inline_insertions(const TokenLog& tokens, const Outline& outline) {
  TokenLog::Insertions insertions;
  for (const Section& section : outline.sections())
    for (const Decl* declaration : section.declarations) {
      if (!needs_inline(*declaration)) continue;
      // A specialisation's start is its `template <>`, which must stay in front.
      const auto& declarator = *cast<DeclaratorDecl>(declaration);
      std::optional<std::size_t> start = tokens.find(declarator.getInnerLocStart());
      while (start && tokens[*start].is(tok::kw_template)) *start += 3;
      if (start) insertions[*start] = "inline ";
    }
  return insertions;
}

bool extends_library(const DeclContext& context, const Decl& declaration, const TokenLog& tokens) {
  for (const DeclContext* scope : {&context, declaration.getDeclContext()})
    for (; !scope->isTranslationUnit(); scope = scope->getParent())
      if (const auto* space = dyn_cast<NamespaceDecl>(scope);
          space != nullptr && !space->isAnonymousNamespace() && !tokens.find(space->getFirstDecl()->getLocation()))
        return true;
  return false;
}

std::vector<Snippet> host_code(const TokenLog& tokens, const Outline& outline, const TokenLog::Insertions& insertions) {
  std::vector<Snippet> snippets;
  auto directive = tokens.directives().begin();
  const auto add_directives_up_to = [&](std::size_t position) {
    for (; directive != tokens.directives().end() && directive->position <= position; ++directive)
      snippets.push_back({{}, directive->text});
  };
  for (const Section& section : outline.sections()) {
    if (!tokens.in_kernel_file(section.first)) continue;
    add_directives_up_to(section.first);
    snippets.push_back({scope_of(*section.context), tokens.copy(section.first, section.last, insertions)});
  }
  add_directives_up_to(tokens.size());
  return snippets;
}

/// A using-directive or an alias needs its namespace to exist, even if nothing in it is reached.
void declare_named_namespace(const Decl& declaration, const TokenLog& tokens, std::vector<Snippet>& snippets) {
  const NamespaceDecl* space = nullptr;
  if (const auto* directive = dyn_cast<UsingDirectiveDecl>(&declaration)) space = directive->getNominatedNamespace();
  if (const auto* alias = dyn_cast<NamespaceAliasDecl>(&declaration)) space = alias->getNamespace();
  if (space != nullptr) snippets.push_back({scope_of(*space), "", extends_library(*space, *space, tokens)});
}

void find_overloaded_names(const Decl& declaration, const TokenLog& tokens, std::set<std::string>& names) {
  const FunctionDecl* function = declaration.getAsFunction();
  if (function == nullptr || !function->getDeclContext()->getRedeclContext()->isTranslationUnit()) return;
  const TranslationUnitDecl* unit = declaration.getTranslationUnitDecl();
  std::vector<const DeclContext*> visible{unit};
  for (const UsingDirectiveDecl* directive : unit->using_directives())
    visible.push_back(directive->getNominatedNamespace());
  for (const DeclContext* context : visible)
    for (const NamedDecl* other : context->lookup(function->getDeclName())) {
      const FunctionDecl* overload = other->getUnderlyingDecl()->getAsFunction();
      if (overload == nullptr || overload->isImplicit() || tokens.find(other->getLocation())) continue;
      const auto* space = dyn_cast<NamespaceDecl>(context);
      names.insert((space != nullptr ? "::" + space->getQualifiedNameAsString() : "") +
                   "::" + function->getNameAsString());
    }
}

std::string private_prefix(const TokenLog& tokens) {
  std::string prefix = "amr_";
  for (std::size_t number = 0; number < tokens.size(); ++number)
    if (const IdentifierInfo* name = tokens[number].is(tok::identifier) ? tokens[number].getIdentifierInfo() : nullptr)
      if (name->getName().starts_with(prefix))
        prefix += name->getName().substr(prefix.size()).starts_with("x") ? "y" : "x";
  return prefix;
}

}  // namespace

void copy_user_code(const TokenLog& tokens, const Outline& outline, const std::vector<bool>& reached,
                    const UnrollCounts& loops, KernelFile& file) {
  TokenLog::Insertions insertions = inline_insertions(tokens, outline);
  file.host_code = host_code(tokens, outline, insertions);

  for (const auto& [place, turns] : loops)
    if (const auto keyword = tokens.find(place); keyword && turns > 1)
      insertions[*keyword] = fmt::format("_Pragma(\"GCC unroll {}\") ", turns);
  std::set<std::string> overloaded;
  for (std::size_t number = 0; number < reached.size(); ++number) {
    if (!reached[number]) continue;
    const Section& section = outline.sections()[number];
    const Decl& declaration = *section.declarations.front();
    declare_named_namespace(declaration, tokens, file.kernel_code);
    find_overloaded_names(declaration, tokens, overloaded);
    file.kernel_code.push_back({scope_of(*section.context), tokens.copy(section.first, section.last, insertions),
                                extends_library(*section.context, declaration, tokens)});
  }
  file.overloaded_names.assign(overloaded.begin(), overloaded.end());
  file.system_includes = tokens.system_includes();
  file.private_prefix = private_prefix(tokens);
}

}  // namespace amrcc
