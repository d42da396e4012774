#include "frontend/vector_maths.hpp"

#include <vector>

#include <clang/AST/Expr.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

#include "frontend/copies.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// Empty unless `call` passes plain numbers to one of the library's functions that has a vector version.
llvm::StringRef vector_name(const CallExpr& call, const TokenLog& tokens) {
  const FunctionDecl& callee = *call.getDirectCallee();
  const auto is_number = [](const Expr* argument) {
    return argument->IgnoreUnlessSpelledInSource()->getType()->isBuiltinType();
  };
  if (callee.getIdentifier() == nullptr || tokens.find(callee.getLocation()) ||
      !(callee.isExternC() || callee.isInStdNamespace()) || !llvm::all_of(call.arguments(), is_number))
    return {};
  llvm::StringRef name = callee.getName();
  name.consume_back("f");
  return has_vector_version(name) ? name : "";
}

/// Whether it is std::min, max or clamp of plain numbers, in their own type and order, and no reference to its result
/// is kept.
bool picks_a_number(const CallExpr& call, bool is_copied) {
  const FunctionDecl& callee = *call.getDirectCallee();
  const auto* name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (name == nullptr || name->hasExplicitTemplateArgs() || callee.getIdentifier() == nullptr ||
      !callee.isInStdNamespace())
    return false;
  const llvm::StringRef text = callee.getName();
  const bool is_extremum = text == "min" || text == "max";
  if (!call.getType()->isBuiltinType()) return false;
  if (call.getNumArgs() == 1) return is_extremum && isa<CXXStdInitializerListExpr>(call.getArg(0));
  return is_copied && call.isLValue() && call.getNumArgs() == (is_extremum ? 2 : (text == "clamp" ? 3 : -1U));
}

}  // namespace

bool has_vector_version(llvm::StringRef name) {
  return llvm::is_contained(
      {"cos", "exp", "exp2", "expm1", "fmax", "fmin", "hypot", "log", "log10", "log1p", "log2", "pow", "sin", "tanh"},
      name);
}

void use_vector_maths(const TokenLog& tokens, std::span<const Uses> uses, TokenLog::Edits& edits) {
  llvm::DenseSet<const CallExpr*> copied;
  for (const Uses& each : uses) copied.insert(each.copied.begin(), each.copied.end());
  for (const Meanings& calls : calls_by_place(uses)) {
    const auto picks = [&](const CallExpr* call) { return picks_a_number(*call, copied.contains(call)); };
    if (llvm::all_of(calls, picks))
      replace_name(tokens, *calls.front(), "::amr::detail::math::" + calls.front()->getDirectCallee()->getName().str(),
                   edits);
    if (llvm::any_of(calls, [&](const CallExpr* call) { return vector_name(*call, tokens).empty(); })) continue;
    const CallExpr& call = *calls.front();
    std::string name = "::amr::detail::math::" + vector_name(call, tokens).str();
    // A C function has no overloads, so it converts its arguments.
    if (llvm::all_of(calls, [](const CallExpr* each) { return each->getDirectCallee()->isExternC(); }))
      name += fmt::format("<{}>", fmt::join(std::vector(call.getNumArgs(), call.getType().getAsString()), ", "));
    replace_name(tokens, call, name, edits);
  }
}

}  // namespace amrcc
