// What the interpreter notes about speed: operations on reals, promotions to double, and what blocks vectorisation.
#include <algorithm>

#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/core.h>

#include "analysis/interpreter.hpp"
#include "frontend/vector_maths.hpp"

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

bool is_among(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name) || (name.ends_with("f") && llvm::is_contained(names, name.drop_back()));
}

}  // namespace

bool Interpreter::computes_in_float() const {
  const auto has_field_of = [&](bool (*is_wanted)(QualType)) {
    return llvm::any_of(declaration_->parameters(), [&](const ParmVarDecl* parameter) {
      const auto field = as_library_class(parameter->getType().getNonReferenceType()->getAsCXXRecordDecl());
      return field && !field->element.isNull() && is_wanted(array_shape(field->element).scalar);
    });
  };
  return has_field_of(is_float) && !has_field_of(is_wider_than_float) &&
         !is_wider_than_float(array_shape(declaration_->getReturnType()).scalar);
}

void Interpreter::excuse_promotions(const BinaryOperator& expression) {
  if (!computes_in_float_) return;
  const Expr* left = expression.getLHS();
  const Expr* right = expression.getRHS();
  for (const auto& [operand, other] : {std::pair(left, right), std::pair(right, left)})
    if (is_float(operand->IgnoreImpCasts()->getType()) && asks_for_double(*other))
      excused_.insert(operand == left && expression.isAssignmentOp() ? &expression : operand);
}

void Interpreter::check_promotion(const Expr& expression, const Cell& value, QualType from, QualType to) {
  if (!computes_in_float_ || !state_.reached() || !is_float(from) || !is_wider_than_float(to) ||
      as_real(value).is_constant || excused_.contains(&expression))
    return;
  const SourceLocation place = expression.getExprLoc();
  if (in_library(frame().function->getLocation())) {
    // The library's own casts count if it hands the user a double, as std::pow(x, 2) does.
    auto entry = frames_.rbegin();
    while (std::next(entry) != frames_.rend() && in_library(std::next(entry)->function->getLocation())) ++entry;
    if (!is_wider_than_float(entry->function->getReturnType())) return;
  } else if (const auto* implied = dyn_cast<ImplicitCastExpr>(&expression);
             isa<ExplicitCastExpr>(expression) || (implied != nullptr && implied->isPartOfExplicitCast())) {
    return;
  }
  if (warned_.contains(users_place(place))) return;
  warn(remark(place, "a float is promoted to double here, in a kernel whose fields are float",
              {{SourceLocation(),
                "make the other numbers float, as in 0.5f, std::pow(x, 2.0f) or static_cast<float>(dt); or cast this "
                "one to double if you mean it"}}));
}

void Interpreter::count_call(const FunctionDecl& function, const CallExpr& expression, bool is_constant) {
  if (!state_.reached() || is_constant) return;
  const std::string name = bare_name(function);
  const bool is_mathematics =
      llvm::any_of(expression.arguments(),
                   [](const Expr* argument) { return argument->getType()->isFloatingType(); }) &&
      !function.isVariadic();
  if (is_among(name, {"fabs",        "copysign",      "isnan",       "isinf",       "isinf_sign",     "isfinite",
                      "isnormal",    "signbit",       "fpclassify",  "isgreater",   "isgreaterequal", "isless",
                      "islessequal", "islessgreater", "isunordered", "unreachable", "memcpy",         "memmove",
                      "memset",      "abs",           "labs",        "llabs"}))
    return;
  if (is_mathematics) function_->flops += is_among(name, {"fma"}) ? 2 : 1;
  // Those of amr/detail/math.hpp, and those that are a few instructions.
  if (has_vector_version(name) ||
      is_among(name, {"sqrt", "fma", "floor", "ceil", "trunc", "round", "rint", "nearbyint"}))
    return;
  const SourceLocation place = expression.getExprLoc();
  if (is_mathematics)
    block_vectorisation(place, fmt::format("a call of '{}', which has no vector form", name));
  else if (function.isNoReturn())
    block_vectorisation(place, "a check that may stop the program");
  else if (function.getBuiltinID() != 0 && context_->BuiltinInfo.isPredefinedLibFunction(function.getBuiltinID()))
    block_vectorisation(place, fmt::format("a call of '{}'", name));
}

void Interpreter::block_vectorisation(SourceLocation place, std::string cause) {
  const PresumedLoc where = context_->getSourceManager().getPresumedLoc(users_place(place));
  if (where.isValid()) function_->obstacles.insert({where.getFilename(), where.getLine(), std::move(cause)});
}

}  // namespace amrcc
