#include "analysis/observers/promotions.hpp"

#include <iterator>
#include <utility>

namespace amrcc {

using namespace clang;

namespace {

bool is_float(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Float); }
bool is_wider_than_float(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::Double) || type->isSpecificBuiltinType(BuiltinType::LongDouble);
}

/// Whether an explicit cast made this arithmetic double. The depth keeps the time linear in a long sum.
bool asks_for_double(const Expr& expression, int depth = 32) {
  const Expr* bare = expression.IgnoreParens();
  if (depth == 0 || !is_wider_than_float(bare->getType())) return false;
  if (const auto* both = dyn_cast<BinaryOperator>(bare))
    return asks_for_double(*both->getLHS(), depth - 1) || asks_for_double(*both->getRHS(), depth - 1);
  if (const auto* one = dyn_cast<UnaryOperator>(bare)) return asks_for_double(*one->getSubExpr(), depth - 1);
  return isa<ExplicitCastExpr>(bare);
}

bool computes_in_float(const FunctionDecl& declaration) {
  const auto has_field_of = [&](bool (*is_wanted)(QualType)) {
    return llvm::any_of(declaration.parameters(), [&](const ParmVarDecl* parameter) {
      const auto field = as_library_class(parameter->getType().getNonReferenceType()->getAsCXXRecordDecl());
      return field && !field->element.isNull() && is_wanted(array_shape(field->element).scalar);
    });
  };
  return has_field_of(is_float) && !has_field_of(is_wider_than_float) &&
         !is_wider_than_float(array_shape(declaration.getReturnType()).scalar);
}

}  // namespace

Promotions::Promotions(const Evaluation& evaluation, Warnings& warnings)
    : Observer(evaluation), warnings_(&warnings), computes_in_float_(computes_in_float(evaluation.declaration())) {}

/// `double{x}` is a cast too.
void Promotions::on_expression(const Expr& expression) {
  const auto* cast = dyn_cast<ExplicitCastExpr>(&expression);
  if (cast == nullptr || !is_real(cast->getType())) return;
  if (const auto* braces = dyn_cast<InitListExpr>(cast->getSubExpr()))
    excused_.insert(braces->inits().begin(), braces->inits().end());
}

/// Where the user has cast one operand to double, the other is meant to follow.
void Promotions::on_operator(const BinaryOperator& operation) {
  if (!computes_in_float_) return;
  const Expr* left = operation.getLHS();
  const Expr* right = operation.getRHS();
  for (const auto& [operand, other] : {std::pair(left, right), std::pair(right, left)})
    if (is_float(operand->IgnoreImpCasts()->getType()) && asks_for_double(*other))
      excused_.insert(operand == left && operation.isAssignmentOp() ? &operation : operand);
}

/// A variadic function takes no float.
void Promotions::on_external_call(const FunctionDecl& function, const CallExpr& call) {
  if (function.isVariadic()) excused_.insert(call.arg_begin(), call.arg_end());
}

void Promotions::on_operands(const BinaryOperator& operation, const Cell& left, const Cell& /*right*/) {
  if (const auto* compound = dyn_cast<CompoundAssignOperator>(&operation))
    check(operation, left, operation.getLHS()->getType(), compound->getComputationResultType());
}

void Promotions::on_cast(const CastExpr& cast, const Cell& operand) {
  if (cast.getCastKind() == CK_FloatingCast) check(cast, operand, cast.getSubExpr()->getType(), cast.getType());
}

void Promotions::check(const Expr& expression, const Cell& value, QualType from, QualType to) {
  if (!computes_in_float_ || at->initialises_constant() || !at->is_reached() || !is_float(from) ||
      !is_wider_than_float(to) || as_real(value).is_constant || excused_.contains(&expression))
    return;
  const SourceLocation place = expression.getExprLoc();
  if (at->in_library(at->frames().back().function->getLocation())) {
    // The library's own casts count if it hands the user a double, as std::pow(x, 2) does.
    auto entry = at->frames().rbegin();
    while (std::next(entry) != at->frames().rend() && at->in_library(std::next(entry)->function->getLocation()))
      ++entry;
    if (!is_wider_than_float(entry->function->getReturnType())) return;
  } else if (const auto* implied = dyn_cast<ImplicitCastExpr>(&expression);
             isa<ExplicitCastExpr>(expression) || (implied != nullptr && implied->isPartOfExplicitCast())) {
    return;
  }
  if (warnings_->has_one_at(at->users_place(place))) return;
  warnings_->add(at->remark(
      place, "a float is promoted to double here, in a kernel whose fields are float",
      {{SourceLocation(),
        "make the other numbers float, as in 0.5f, std::pow(x, 2.0f) or static_cast<float>(dt); or cast this "
        "one to double if you mean it"}}));
}

}  // namespace amrcc
