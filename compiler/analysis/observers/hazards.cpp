#include "analysis/observers/hazards.hpp"

#include <fmt/format.h>

namespace amrcc {

using namespace clang;

void Hazards::guard(Parameter& parameter, SourceLocation place) {
  if (prolongs_or_restricts(function_->role))
    at->refuse(place,
               "amrcc cannot prove that this offset or axis is in range, and a prolongation or a restriction is not "
               "checked as it runs",
               "keep it in range with std::clamp");
  parameter.is_unproved = true;
  if (stage_ != nullptr) stage_->has_guards = true;
}

void Hazards::note_fatal(SourceLocation place, const char* what) {
  if (stage_ == nullptr || stage_->fatal || !at->is_reached()) return;
  stage_->fatal =
      at->remark(place, fmt::format("it is computed on every face, also where a branch skips its call, and {}", what),
                 {{stage_->call, "move the test around this call into the flux"}});
}

/// The length of a table is known only at run time, and the interpreter does not tell tables apart.
void Hazards::on_expression(const Expr& expression) {
  const auto call = as_method_call(expression);
  if (!call || call->method->getOverloadedOperator() != OO_Subscript ||
      entry_of_table(call->method->getParent()).isNull())
    return;
  for (Parameter& parameter : function_->parameters)
    if (parameter.entry_bytes > 0) guard(parameter, expression.getExprLoc());
}

void Hazards::on_axis(const AxisUse& use) {
  if (Interval{0, use.dimensions(*function_) - 1}.contains(use.value)) return;
  if (use.shifted != nullptr) {
    for (const Accessor::Choice& choice : use.shifted->choices) guard(function_->parameters[choice.field], use.place);
    return;
  }
  for (Parameter& parameter : function_->parameters)
    if (parameter.kind == Parameter::Kind::point || parameter.kind == Parameter::Kind::child)
      guard(parameter, use.place);
}

void Hazards::on_read(const FieldRead& read) {
  if (read.offsets == read.found) return;
  guard(function_->parameters[read.field], read.place);
  if (stage_ != nullptr) stage_->has_unproved_offset = true;
}

void Hazards::on_operands(const BinaryOperator& operation, const Cell& /*left*/, const Cell& right) {
  const Expr& divisor = *operation.getRHS();
  if (stage_ == nullptr || !at->is_reached() || !operation.getType()->isIntegerType() ||
      !llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, operation.getOpcode()) ||
      !at->as_interval(right, divisor.getType()).contains(0))
    return;
  if (at->in_library(at->frames().back().function->getLocation()))
    return note_fatal(operation.getExprLoc(), "this may divide by 0");
  stage_->divisors.insert({divisor.getBeginLoc().getRawEncoding(), divisor.getEndLoc().getRawEncoding()});
}

void Hazards::on_index(const IndexUse& use) {
  if (use.within != use.value) note_fatal(use.index->getExprLoc(), "this index may be out of range");
}

void Hazards::on_pointer_index(const Expr& subscript, const Interval& index) {
  if (!index.is_exact() && !at->in_library(subscript.getExprLoc()))
    note_fatal(subscript.getExprLoc(), "this index may be out of range");
}

void Hazards::on_external_run(const FunctionDecl& function, const CallExpr& call, bool /*is_constant*/) {
  if (function.isNoReturn()) note_fatal(call.getExprLoc(), "this may stop the program");
}

void Hazards::on_loop_end(const LoopSummary& loop) {
  if (!loop.is_counted && !loop.has_increment) note_fatal(loop.statement->getBeginLoc(), "this loop may not end");
}

}  // namespace amrcc
