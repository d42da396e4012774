// The interpreter's built-in operators and conditions.
#include <clang/Basic/Builtins.h>

#include "analysis/interpreter/interpreter.hpp"

namespace amrcc {

using namespace clang;

namespace {

std::optional<Arithmetic> arithmetic_of(BinaryOperatorKind kind) {
  using enum Arithmetic;
  constexpr std::array<std::pair<BinaryOperatorKind, Arithmetic>, 10> known{{{BO_Add, add},
                                                                             {BO_Sub, subtract},
                                                                             {BO_Mul, multiply},
                                                                             {BO_Div, divide},
                                                                             {BO_Rem, remainder},
                                                                             {BO_Shl, shift_left},
                                                                             {BO_Shr, shift_right},
                                                                             {BO_And, bit_and},
                                                                             {BO_Or, bit_or},
                                                                             {BO_Xor, bit_xor}}};
  for (const auto& [spelt, operation] : known)
    if (spelt == kind) return operation;
  return std::nullopt;
}

/// Requires a comparison.
Relation relation_of(BinaryOperatorKind kind) {
  switch (kind) {
    case BO_LT:
      return Relation::less;
    case BO_LE:
      return Relation::less_equal;
    case BO_GT:
      return Relation::greater;
    case BO_GE:
      return Relation::greater_equal;
    case BO_EQ:
      return Relation::equal;
    default:
      return Relation::not_equal;
  }
}

bool is_comparison(const BinaryOperator& expression) {
  return expression.isRelationalOp() || expression.isEqualityOp();
}

/// How many cells `a` lies after `b`, if both are known and in one object.
std::optional<std::int64_t> distance(const Cell& a, const Cell& b) {
  const auto* x = std::get_if<Pointer>(&a);
  const auto* y = std::get_if<Pointer>(&b);
  if (x == nullptr || y == nullptr || x->targets.size() != 1 || y->targets.size() != 1) return std::nullopt;
  const Address p = x->targets.front();
  const Address q = y->targets.front();
  if (p.object != q.object || p.offset == Address::anywhere || q.offset == Address::anywhere) return std::nullopt;
  return p.offset - q.offset;
}

}  // namespace

Value Interpreter::unary(const UnaryOperator& expression) {
  const Expr& operand = *expression.getSubExpr();
  const QualType type = expression.getType();
  if (expression.getOpcode() == UO_LNot) return {truth(expression)};
  if (expression.getOpcode() == UO_Extension) return evaluate(operand);
  if (expression.getOpcode() == UO_AddrOf) addressed_ = operand.IgnoreParens();
  const Cell value = scalar(operand);
  if (expression.isIncrementDecrementOp()) {
    Value before = load(value, type, operand.getExprLoc());
    const BinaryOperatorKind kind = expression.isIncrementOp() ? BO_Add : BO_Sub;
    const Cell one = is_real(type) ? Cell(Real::constant(1)) : Interval::exactly(1);
    assign(value, {arithmetic(kind, before.front(), type, one, context_->IntTy, type)}, operand.getExprLoc());
    return expression.isPrefix() ? Value{value} : before;
  }
  switch (expression.getOpcode()) {
    case UO_Minus:
      if (std::holds_alternative<Flow>(value)) return {value};
      if (type->isFloatingType()) return {real_cell(apply(Arithmetic::subtract, Real::constant(0), as_real(value)))};
      return {arithmetic(BO_Sub, Interval::exactly(0), type, value, type, type)};
    case UO_Not:
      if (type->isFloatingType()) return {Unknown{}};
      return {arithmetic(BO_Sub, Interval::exactly(-1), type, value, type, type)};
    case UO_Real:
    case UO_Imag:
      // The two parts share a cell.
      if (expression.isGLValue() && operand.getType()->isAnyComplexType()) store(value, {Unknown{}});
      return {expression.isGLValue() ? value : Unknown{}};
    default:
      return {value};
  }
}

Value Interpreter::binary(const BinaryOperator& expression) {
  const Expr& left = *expression.getLHS();
  const Expr& right = *expression.getRHS();
  if (expression.isLogicalOp() || is_comparison(expression)) return {truth(expression)};
  if (expression.isPtrMemOp())
    refuse(expression.getExprLoc(), "amrcc does not support pointers to members in a kernel",
           "name the member, or pass a lambda that does");
  if (expression.isCommaOp()) {
    evaluate(left);
    return evaluate(right);
  }
  notify(&Observer::on_operator, expression);
  if (!expression.isAssignmentOp()) {
    const std::vector<Value> operands = evaluate_all({&left, &right});
    const Cell& a = operands[0].front();
    const Cell& b = operands[1].front();
    notify(&Observer::on_operands, expression, a, b);
    if (expression.getOpcode() == BO_Cmp) return unknown(expression.getType(), expression.getExprLoc());
    return {arithmetic(expression.getOpcode(), a, left.getType(), b, right.getType(), expression.getType())};
  }

  Value value = evaluate(right);
  const Cell place = scalar(left);
  if (const auto* compound = dyn_cast<CompoundAssignOperator>(&expression)) {
    const QualType type = left.getType();
    const QualType common = compound->getComputationResultType();
    const BinaryOperatorKind kind = BinaryOperator::getOpForCompoundAssignment(expression.getOpcode());
    const Cell before = load(place, type, left.getExprLoc()).front();
    notify(&Observer::on_operands, expression, before, value.front());
    if (type->isPointerType())
      value = {arithmetic(kind, before, type, value.front(), right.getType(), type)};
    else
      value = {convert(arithmetic(kind, convert(before, type, common), common, value.front(), right.getType(), common),
                       common, type)};
  }
  assign(place, value, expression.getExprLoc());
  return {place};
}

Cell Interpreter::arithmetic(BinaryOperatorKind kind, const Cell& a, QualType a_type, const Cell& b, QualType b_type,
                             QualType result_type) {
  if (a_type->isPointerType() && b_type->isPointerType()) {
    const auto cells = distance(a, b);
    return cells ? Cell(Interval::exactly(*cells / layout_.size(a_type->getPointeeType()))) : Unknown{};
  }
  if (b_type->isPointerType()) return arithmetic(kind, b, b_type, a, a_type, result_type);
  if (a_type->isPointerType()) {
    const Interval steps = as_interval(b, b_type);
    return element(a, kind == BO_Add ? steps : Interval{-steps.upper, -steps.lower},
                   layout_.size(a_type->getPointeeType()));
  }
  const auto range = layout_.range(result_type);
  const auto operation = arithmetic_of(kind);
  if (operation && result_type->isFloatingType()) return real_arithmetic(*operation, a, b, result_type);
  if (!range || !operation || !layout_.range(b_type)) return Unknown{};
  const Interval x = as_interval(a, a_type);
  const Interval y = as_interval(b, b_type);
  // Sums and products give the same whether their operands wrap first or not.
  const bool is_modular = llvm::is_contained({Arithmetic::add, Arithmetic::subtract, Arithmetic::multiply}, *operation);
  const auto result = is_modular ? apply(*operation, unwrapped(a, x), unwrapped(b, y)) : apply(*operation, x, y);
  return result ? wrap_lazily(*result, *range) : *range;
}

Cell Interpreter::real_arithmetic(Arithmetic operation, const Cell& a, const Cell& b, QualType type) {
  const Real result = apply(operation, as_real(a), as_real(b));
  if (!result.is_constant && state_.reached()) notify(&Observer::on_real_operation, operation, type);
  if (!is_real(type)) return Unknown{};
  if (tracking_ != Tracking::flows || result.is_bounded() || result.is_constant) return real_cell(result);
  const auto x = as_flow(a);
  const auto y = as_flow(b);
  if (!x || !y) return Unknown{};
  if (operation == Arithmetic::divide) return quotient(*x, *y);
  return operation == Arithmetic::multiply ? product(*x, *y) : combined(*x, *y);
}

Cell Interpreter::truth(const Expr& condition) {
  auto [taken, not_taken] = branch(condition);
  const Interval value{not_taken.reached() || !taken.reached() ? 0 : 1, taken.reached() ? 1 : 0};
  state_ = std::move(taken);
  state_.join(not_taken);
  return value;
}

/// Evaluates a condition, and splits the state by its outcome.
Interpreter::Branches Interpreter::branch(const Expr& condition) {
  const Expr& bare = *condition.IgnoreParens();
  if (const auto* negation = dyn_cast<UnaryOperator>(&bare); negation != nullptr && negation->getOpcode() == UO_LNot) {
    auto [taken, not_taken] = branch(*negation->getSubExpr());
    return {std::move(not_taken), std::move(taken)};
  }
  const auto* operation = dyn_cast<BinaryOperator>(&bare);
  if (operation != nullptr && is_comparison(*operation)) return compare(*operation);
  if (operation != nullptr && operation->isLogicalOp()) {
    const bool both = operation->getOpcode() == BO_LAnd;
    Branches first = branch(*operation->getLHS());
    const int open = first.taken.reached() && first.not_taken.reached() ? 1 : 0;
    state_ = std::move(both ? first.taken : first.not_taken);
    open_branches_ += open;
    Branches second = branch(*operation->getRHS());
    open_branches_ -= open;
    (both ? second.not_taken : second.taken).join(both ? first.not_taken : first.taken);
    return second;
  }
  const Interval value = integer(bare);
  return {value != Interval::exactly(0) ? state_ : State::unreached(), value.contains(0) ? state_ : State::unreached()};
}

Interpreter::Branches Interpreter::compare(const BinaryOperator& comparison) {
  const Expr& left = *comparison.getLHS();
  const Expr& right = *comparison.getRHS();
  notify(&Observer::on_operator, comparison);
  const std::vector<Value> operands = evaluate_all({&left, &right});
  const Cell& a = operands[0].front();
  const Cell& b = operands[1].front();
  const auto cells = distance(a, b);
  if (!cells && !layout_.range(left.getType())) return {state_, state_};
  const Interval x = cells ? Interval::exactly(*cells) : as_interval(a, left.getType());
  const Interval y = cells ? Interval::exactly(0) : as_interval(b, right.getType());

  const auto assuming = [&](Relation relation) {
    if (!state_.reached() || satisfying(x, relation, y).is_empty()) return State::unreached();
    State state = state_;
    if ((!x.is_exact() || !y.is_exact()) && !comparison.HasSideEffects(*context_)) {
      narrow(state, left, satisfying(x, relation, y));
      narrow(state, right, satisfying(y, mirrored(relation), x));
    }
    return state;
  };
  const Relation relation = relation_of(comparison.getOpcode());
  return {assuming(relation), assuming(opposite(relation))};
}

/// If `operand` is the value of a local integer or of a member of one, or its magnitude, records that it lies within
/// `values`. Requires that it has no side effects.
void Interpreter::narrow(State& state, const Expr& operand, const Interval& values) {
  const Expr* bare = operand.IgnoreParens();
  // Every conversion on the way must keep the value.
  while (const auto* cast = dyn_cast<ImplicitCastExpr>(bare)) {
    const auto to = layout_.range(cast->getType());
    const auto from = layout_.range(cast->getSubExpr()->getType());
    if (!to || !from || !to->contains(*from)) return;
    bare = cast->getSubExpr()->IgnoreParens();
  }
  if (const auto* call = dyn_cast<CallExpr>(bare); call != nullptr && call->getBuiltinCallee() == Builtin::BIabs)
    return narrow(state, *call->getArg(0), {-values.upper, values.upper});
  const Expr* root = bare;
  while (const auto* part = dyn_cast<MemberExpr>(root)) root = part->getBase()->IgnoreParenImpCasts();
  const auto* named = dyn_cast<DeclRefExpr>(root);
  if (!bare->isGLValue() || !layout_.range(bare->getType()) ||
      !(named != nullptr ? frame().places.contains(named->getDecl()) : isa<CXXThisExpr>(root)))
    return;
  const Cell where = scalar(*bare);
  const auto* place = std::get_if<Pointer>(&where);
  if (place == nullptr || place->targets.size() != 1) return;
  const auto [object, offset] = place->targets.front();
  Value* cells = state.find_to_change(object);
  if (cells == nullptr || offset < 0 || offset >= std::ssize(*cells)) return;
  const Interval left = intersection(as_interval((*cells)[offset], bare->getType()), values);
  if (!left.is_empty()) (*cells)[offset] = left;
}

}  // namespace amrcc
