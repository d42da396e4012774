#include "frontend/copies.hpp"

#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include "frontend/device_code.hpp"
#include "frontend/reached.hpp"
#include "frontend/stage_signatures.hpp"
#include "frontend/vector_maths.hpp"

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

TokenLog::Edits inline_edits(const TokenLog& tokens, const Outline& outline) {
  TokenLog::Edits edits;
  for (const Section& section : outline.sections())
    for (const Decl* declaration : section.declarations)
      if (needs_inline(*declaration))
        if (const auto start = start_of_specifiers(tokens, *cast<DeclaratorDecl>(declaration)))
          edits[*start].before = "inline ";
  return edits;
}

/// Adds `pragma` to each loop of constant length, with its turns in place of any braces.
TokenLog::Edits unrolled(TokenLog::Edits edits, const TokenLog& tokens, const UnrollCounts& loops, const char* pragma) {
  for (const auto& [place, turns] : loops)
    if (const auto keyword = tokens.find(place); keyword && turns > 1)
      edits[*keyword].before = fmt::format("_Pragma(\"{}\") ", fmt::format(fmt::runtime(pragma), turns));
  return edits;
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

std::vector<Snippet> host_code(const TokenLog& tokens, const Outline& outline, const TokenLog::Edits& edits) {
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

std::string private_prefix(const TokenLog& tokens) {
  std::string prefix = "amr_";
  for (std::size_t number = 0; number < tokens.size(); ++number)
    if (const IdentifierInfo* name = tokens[number].is(tok::identifier) ? tokens[number].getIdentifierInfo() : nullptr)
      if (name->getName().starts_with(prefix))
        prefix += name->getName().substr(prefix.size()).starts_with("x") ? "y" : "x";
  return prefix;
}

CodeCopy copy_reached(const TokenLog& tokens, const Outline& outline, std::span<const FunctionDecl* const> roots,
                      const TokenLog::Edits& edits) {
  const std::vector<Need> reached = find_reached(outline, roots);
  CodeCopy code;
  std::set<std::string> overloaded;
  for (std::size_t number = 0; number < reached.size(); ++number) {
    if (reached[number] == Need::none) continue;
    const Section& section = outline.sections()[number];
    const Decl& declaration = *section.declarations.front();
    declare_named_namespace(declaration, tokens, code.snippets);
    find_overloaded_names(declaration, tokens, overloaded);
    const FunctionDecl* function = declaration.getAsFunction();
    const auto body = reached[number] == Need::declaration && function->doesThisDeclarationHaveABody()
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

}  // namespace

std::optional<std::size_t> start_of_specifiers(const TokenLog& tokens, const DeclaratorDecl& declaration) {
  // A specialisation's start is its `template <>`, which must stay in front.
  std::optional<std::size_t> start = tokens.find(declaration.getInnerLocStart());
  while (start && tokens[*start].is(tok::kw_template)) *start += 3;
  return start;
}

void replace_name(const TokenLog& tokens, const CallExpr& call, const std::string& name, TokenLog::Edits& edits) {
  const auto* callee = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (callee == nullptr) return;
  const auto first = tokens.find(callee->getBeginLoc());
  const auto last = tokens.find(callee->getEndLoc());
  for (std::size_t token = first.value_or(tokens.size()); last && token <= *last; ++token)
    edits[token].replacement = token == *last ? " " + name : "";
}

void copy_user_code(const TokenLog& tokens, const Outline& outline, std::span<const FunctionDecl* const> declarations,
                    const UnrollCounts& loops, KernelFile& file) {
  TokenLog::Edits edits = inline_edits(tokens, outline);
  file.system_includes = tokens.system_includes();
  file.private_prefix = private_prefix(tokens);
  file.host_code = host_code(tokens, outline, edits);
  file.plain_code = copy_reached(tokens, outline, declarations, edits);

  std::vector<Uses> uses;
  for (const FunctionDecl* declaration : declarations) uses.push_back(find_uses(*declaration, tokens));
  open_stages(tokens, uses, file, edits);
  TokenLog::Edits cpu_edits = unrolled(edits, tokens, loops, "GCC unroll {}");
  use_vector_maths(tokens, uses, cpu_edits);
  file.cpu_code = copy_reached(tokens, outline, declarations, cpu_edits);

  std::vector<const FunctionDecl*> on_gpu;
  std::vector<Uses> gpu_uses;
  for (std::size_t number = 0; number < declarations.size(); ++number) {
    if (const auto obstacle = find_gpu_obstacle(uses[number])) {
      const SourceManager& sources = declarations[number]->getASTContext().getSourceManager();
      file.functions[number].gpu_obstacle = {sources.getExpansionLoc(obstacle->place).printToString(sources),
                                             obstacle->text};
      continue;
    }
    on_gpu.push_back(declarations[number]);
    gpu_uses.push_back(std::move(uses[number]));
  }
  // Given a count, nvcc would unroll an inner loop before it knows its bounds, and keep a loop for the remainder.
  TokenLog::Edits gpu_edits = unrolled(edits, tokens, loops, "unroll");
  make_device_code(tokens, outline, gpu_uses, gpu_edits, file);
  file.cuda_code = copy_reached(tokens, outline, on_gpu, gpu_edits);
}

}  // namespace amrcc
