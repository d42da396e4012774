#include "lower/copies.hpp"

#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/xxhash.h>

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

void add_inline(const TokenLog& tokens, const Outline& outline, TokenEdits& edits) {
  for (const Section& section : outline.sections())
    for (const Decl* declaration : section.declarations)
      if (needs_inline(*declaration))
        if (const auto start = start_of_specifiers(tokens, *cast<DeclaratorDecl>(declaration)))
          edits[*start].before = "inline ";
}

bool extends_library(const DeclContext& context, const Decl& declaration, const TokenLog& tokens) {
  for (const DeclContext* scope : {&context, declaration.getDeclContext()})
    for (; !scope->isTranslationUnit(); scope = scope->getParent())
      if (const auto* space = dyn_cast<NamespaceDecl>(scope);
          space != nullptr && !space->isAnonymousNamespace() && !tokens.find(space->getFirstDecl()->getLocation()))
        return true;
  return false;
}

/// Two kernel files may hold the same helper, and one source may include both of their headers.
Snippet guarded_by_content(Snippet snippet, const std::string& spelling) {
  const std::uint64_t hash = llvm::xxHash64(fmt::format("{} {}", fmt::join(snippet.scope, " "), spelling));
  snippet.text =
      fmt::format("#ifndef AMR_DETAIL_HAS_{0:016X}\n#define AMR_DETAIL_HAS_{0:016X}\n{1}\n#endif", hash, snippet.text);
  return snippet;
}

std::vector<Snippet> host_code(const TokenLog& tokens, const Outline& outline, const TokenEdits& edits) {
  std::vector<Snippet> snippets;
  auto directive = tokens.directives().begin();
  const auto add_directives_up_to = [&](std::size_t position) {
    for (; directive != tokens.directives().end() && directive->position <= position; ++directive)
      snippets.push_back({{}, directive->text});
  };
  for (const Section& section : outline.sections()) {
    if (!tokens.in_kernel_file(section.first)) continue;
    add_directives_up_to(section.first);
    snippets.push_back(guarded_by_content({scope_of(*section.context), tokens.copy(section.first, section.last, edits)},
                                          tokens.spell(section.first, section.last)));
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

}  // namespace

std::optional<std::size_t> start_of_specifiers(const TokenLog& tokens, const DeclaratorDecl& declaration) {
  // A specialisation's start is its `template <>`, which must stay in front.
  std::optional<std::size_t> start = tokens.find(declaration.getInnerLocStart());
  while (start && tokens[*start].is(tok::kw_template)) *start += 3;
  // So must a member's attributes, with which it starts in newer versions of Clang.
  while (start && tokens[*start].isOneOf(tok::l_square, tok::kw_alignas)) {
    if (tokens[*start].is(tok::kw_alignas)) ++*start;
    int depth = 0;
    do {
      const Token& token = tokens[(*start)++];
      depth += token.isOneOf(tok::l_square, tok::l_paren) ? 1 : (token.isOneOf(tok::r_square, tok::r_paren) ? -1 : 0);
    } while (depth > 0);
  }
  return start;
}

void replace_name(const TokenLog& tokens, const CallExpr& call, const std::string& name, TokenEdits& edits) {
  const auto* callee = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (callee == nullptr) return;
  const auto first = tokens.find(callee->getBeginLoc());
  const auto last = tokens.find(callee->getEndLoc());
  for (std::size_t token = first.value_or(tokens.size()); last && token <= *last; ++token)
    edits[token].replacement = token == *last ? " " + name : "";
}

CodeCopy copy_reached(const Source& source, const Reached& reached, const TokenEdits& edits) {
  const TokenLog& tokens = *source.tokens;
  CodeCopy code;
  std::set<std::string> overloaded;
  for (std::size_t number = 0; number < reached.sections.size(); ++number) {
    if (reached.sections[number] == Reached::Need::none) continue;
    const Section& section = source.outline.sections()[number];
    const Decl& declaration = *section.declarations.front();
    declare_named_namespace(declaration, tokens, code.snippets);
    find_overloaded_names(declaration, tokens, overloaded);
    const FunctionDecl* function = declaration.getAsFunction();
    const auto body = reached.sections[number] == Reached::Need::declaration && function->doesThisDeclarationHaveABody()
                          ? tokens.find(function->getBody()->getBeginLoc())
                          : std::nullopt;
    code.snippets.push_back(
        {scope_of(*section.context),
         body ? tokens.copy(section.first, *body - 1, edits) + "\n;" : tokens.copy(section.first, section.last, edits),
         extends_library(*section.context, declaration, tokens)});
  }
  code.overloaded_names.assign(overloaded.begin(), overloaded.end());
  return code;
}

void unroll_loops(const TokenLog& tokens, const UnrollCounts& loops, std::string (*pragma)(int turns),
                  TokenEdits& edits) {
  for (const auto& [place, turns] : loops)
    if (const auto keyword = tokens.find(place); keyword && turns > 1)
      edits[*keyword].before = fmt::format("_Pragma(\"{}\") ", pragma(turns));
}

void copy_user_code(const Source& source, const Facts& facts, TokenEdits& edits, KernelFile& file) {
  add_inline(*source.tokens, source.outline, edits);
  file.host_code = host_code(*source.tokens, source.outline, edits);
  file.plain_code = copy_reached(source, facts.reached, edits);
}

}  // namespace amrcc
