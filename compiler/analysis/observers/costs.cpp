#include "analysis/observers/costs.hpp"

#include <algorithm>

#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

#include "analysis/device_library.hpp"
#include "frontend/attributes.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// Longer loops cost more to compile than vectorising gains.
constexpr int most_unrolled_turns = 32;
constexpr std::int64_t most_unrolled_steps = 10'000;

bool is_among(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name) || (name.ends_with("f") && llvm::is_contained(names, name.drop_back()));
}

}  // namespace

void Costs::count(int flops, bool is_slow) {
  if (at->initialises_constant()) return;
  function_->flops += flops;
  if (llvm::any_of(at->frames(), [](const auto& frame) { return helper_role(*frame.function) != HelperRole::none; }))
    function_->cost_of_stage_calls += is_slow ? 10 * flops : flops;
}

void Costs::block_vectorisation(SourceLocation place, std::string cause) {
  if (at->initialises_constant()) return;
  const PresumedLoc where = at->context().getSourceManager().getPresumedLoc(at->users_place(place));
  if (where.isValid()) function_->obstacles.insert({where.getFilename(), where.getLine(), std::move(cause)});
}

void Costs::on_stretch_start() { flops_before_.push_back(function_->flops); }

void Costs::on_stretch_end(bool is_redundant) {
  if (is_redundant) function_->flops = flops_before_.back();
  flops_before_.pop_back();
}

void Costs::on_real_operation(Arithmetic operation, QualType type) {
  const int complex_flops = operation == Arithmetic::multiply ? 6 : (operation == Arithmetic::divide ? 11 : 2);
  count(type->isAnyComplexType() ? complex_flops : 1, operation == Arithmetic::divide);
}

void Costs::on_read(const FieldRead& read) {
  if (!read.happens() || !read.varies()) return;
  const auto& choices = read.accessor->choices;
  block_vectorisation(read.place, read.field == choices.front().field && read.field == choices.back().field
                                      ? fmt::format("an offset of '{}' that is chosen at run time",
                                                    function_->parameters[read.field].name)
                                      : "a field that is chosen at run time");
}

void Costs::on_external_run(const FunctionDecl& function, const CallExpr& call, bool is_constant) {
  if (!at->is_reached() || is_constant) return;
  const std::string name = bare_name(function);
  const bool is_mathematics =
      llvm::any_of(call.arguments(), [](const Expr* argument) { return argument->getType()->isFloatingType(); }) &&
      !function.isVariadic();
  if (is_among(name, {"fabs",        "copysign",      "isnan",       "isinf",       "isinf_sign",     "isfinite",
                      "isnormal",    "signbit",       "fpclassify",  "isgreater",   "isgreaterequal", "isless",
                      "islessequal", "islessgreater", "isunordered", "unreachable", "memcpy",         "memmove",
                      "memset",      "abs",           "labs",        "llabs"}))
    return;
  if (is_mathematics) count(is_among(name, {"fma"}) ? 2 : 1, !is_among(name, {"fma", "fmin", "fmax"}));
  // Those of amr/detail/math.hpp, and those that are a few instructions.
  if (has_vector_version(name) ||
      is_among(name, {"sqrt", "fma", "floor", "ceil", "trunc", "round", "rint", "nearbyint"}))
    return;
  const SourceLocation place = call.getExprLoc();
  if (is_mathematics)
    block_vectorisation(place, fmt::format("a call of '{}', which has no vector form", name));
  else if (function.isNoReturn())
    block_vectorisation(place, "a check that may stop the program");
  else if (function.getBuiltinID() != 0 && at->context().BuiltinInfo.isPredefinedLibFunction(function.getBuiltinID()))
    block_vectorisation(place, fmt::format("a call of '{}'", name));
}

void Costs::on_loop_end(const LoopSummary& loop) {
  const SourceLocation place = loop.statement->getBeginLoc();
  const bool has_constant_length = loop.is_counted && loop.has_condition;
  const bool unrolls = has_constant_length && loop.turns <= most_unrolled_turns && loop.steps <= most_unrolled_steps;
  if (!loop.is_counted && !at->initialises_constant()) function_->flops_may_be_more = true;
  if (!unrolls && (loop.turns > 1 || !loop.is_counted))
    block_vectorisation(place, has_constant_length || (loop.is_long && !loop.may_break)
                                   ? "a loop that is too long to unroll"
                                   : "a loop whose length is not constant");
  int& turns = loops_->try_emplace(place, 1).first->second;
  turns = unrolls && turns > 0 ? std::max(turns, loop.turns) : 0;
}

}  // namespace amrcc
