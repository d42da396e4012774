#include "lower/cpu_code.hpp"

#include <vector>

#include <clang/AST/Expr.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/DenseSet.h>

#include "analysis/device_library.hpp"
#include "analysis/uses.hpp"
#include "lower/copies.hpp"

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

/// Leads the calls of exp, log and the like to amr/detail/math.hpp, whose versions vectorise. So too those of std::min,
/// max and clamp whose result is only copied.
void use_vector_maths(const TokenLog& tokens, std::span<const Uses> uses, TokenEdits& edits) {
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

}  // namespace

void rewrite_for_cpu(const Source& source, const Facts& facts, TokenEdits edits, KernelFile& /*file*/, Target& target) {
  unroll_loops(*source.tokens, facts.loops, [](int turns) { return fmt::format("GCC unroll {}", turns); }, edits);
  use_vector_maths(*source.tokens, facts.uses, edits);
  target.code = copy_reached(source, facts.reached, edits);
}

}  // namespace amrcc
