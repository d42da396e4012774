// What the interpreter cannot prove harmless, and what is done about it.
#include <fmt/core.h>

#include "analysis/interpreter.hpp"
#include "frontend/attributes.hpp"

namespace amrcc {

using namespace clang;

void Interpreter::distrust(int parameter, SourceLocation place) {
  if (!state_.reached()) return;
  if (is_transfer(function_->role))
    refuse(place, "amrcc cannot prove this offset or axis in range, and a transfer is not checked as it runs",
           "keep it in range with std::clamp");
  function_->parameters[parameter].is_unproved = true;
  if (in_stage_ != nullptr) in_stage_->has_checks = true;
}

void Interpreter::distrust_all(bool (*is_meant)(const Parameter&), SourceLocation place) {
  for (int number = 0; number < std::ssize(function_->parameters); ++number)
    if (is_meant(function_->parameters[number])) distrust(number, place);
}

void Interpreter::note_hazard(SourceLocation place, const char* what) {
  if (in_stage_ == nullptr || in_stage_->hazard || !state_.reached()) return;
  in_stage_->hazard =
      remark(place, fmt::format("it is computed on every face, also where a branch skips its call, and {}", what),
             {{in_stage_->place, "move the test around this call into the flux"}});
}

void Interpreter::note_division(const BinaryOperator& division, const Cell& divisor) {
  const BinaryOperatorKind kind = division.getOpcode();
  const Expr& right = *division.getRHS();
  if (in_stage_ == nullptr || !state_.reached() || !division.getType()->isIntegerType() ||
      !llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, kind) ||
      !as_interval(divisor, right.getType()).contains(0))
    return;
  if (in_library(frame().function->getLocation())) return note_hazard(division.getExprLoc(), "this may divide by 0");
  in_stage_->stage.divisors.emplace(right.getBeginLoc().getRawEncoding(), right.getEndLoc().getRawEncoding());
}

bool Interpreter::defuse(StageCalls& calls) {
  Stage& stage = calls.stage;
  std::size_t box = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::ranges::minmax(calls.offsets, {}, [&](const auto& at) { return at[axis]; });
    box *= most[axis] - least[axis] + 1;
  }
  const bool is_always_called = !calls.may_be_skipped && box == calls.offsets.size();
  if (helper_role(*calls.function) != HelperRole::flux) {
    const bool is_harmless = !calls.hazard && !calls.has_checks && stage.divisors.empty();
    stage.divisors.clear();
    return is_harmless || (is_always_called && !calls.has_unproved_offset);
  }
  if (is_always_called) {
    stage.divisors.clear();
    return true;
  }
  if (calls.hazard) {
    Refusal refusal = *calls.hazard;
    refusal.error.text =
        fmt::format("'{}' cannot be a flux here: {}", calls.function->getNameAsString(), refusal.error.text);
    throw refusal;
  }
  stage.defers_checks = calls.has_checks;
  return true;
}

/// Inlined helpers may each keep their own room, so all objects count, whether or not they live at the same time.
void Interpreter::count_local(const void* object, QualType type, SourceLocation place) {
  if (type->isReferenceType() || !type->isConstantSizeType() || !locals_.insert(object).second) return;
  local_bytes_ += std::min(context_->getTypeSizeInChars(type).getQuantity(), most_local_bytes + 1);
  if (local_bytes_ > most_local_bytes)
    refuse(place, "a kernel's local objects may take at most 1 MiB in all, or they would overflow a thread's stack",
           "keep so much data in a field or an amr::Table, or make it 'static constexpr'");
}

}  // namespace amrcc
