// The interpreter's expressions, apart from operators and calls.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analysis/interpreter/interpreter.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// The expression whose value `expression` only passes on.
const Expr* wrapped(const Expr& expression) {
  if (const auto* e = dyn_cast<ParenExpr>(&expression)) return e->getSubExpr();
  if (const auto* e = dyn_cast<FullExpr>(&expression)) return e->getSubExpr();
  if (const auto* e = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression)) return e->getReplacement();
  if (const auto* e = dyn_cast<CXXDefaultArgExpr>(&expression)) return e->getExpr();
  if (const auto* e = dyn_cast<CXXDefaultInitExpr>(&expression)) return e->getExpr();
  if (const auto* e = dyn_cast<CXXRewrittenBinaryOperator>(&expression)) return e->getSemanticForm();
  if (const auto* e = dyn_cast<InitListExpr>(&expression); e != nullptr && e->isTransparent()) return e->getInit(0);
  return nullptr;
}

}  // namespace

void Interpreter::count_step(SourceLocation place) {
  if (++steps_ > most_steps)
    refuse(
        place,
        fmt::format("'{}' is too large to analyse: with its loops and calls unrolled, it has more than {} operations",
                    function_->name, most_steps),
        "split it into several kernels, or nest its loops and calls less deeply");
  if (work_ > most_work)
    refuse(place,
           fmt::format("'{}' is too large to analyse: it branches too often over too much data", function_->name),
           "make its arrays smaller, or split it into several kernels");
}

Value Interpreter::evaluate(const Expr& expression) {
  const SourceLocation place = expression.getExprLoc();
  count_step(place);
  const QualType type = expression.getType();
  if (!state_.reached()) return expression.isGLValue() ? Value(1) : unknown(type, place);
  notify(&Observer::on_expression, expression);
  if (const auto* folded = dyn_cast<ConstantExpr>(&expression);
      folded != nullptr && folded->hasAPValueResult() && expression.isPRValue())
    return layout_.from_constant(folded->getAPValueResult(), type);
  if (const Expr* inner = wrapped(expression)) return evaluate(*inner);
  return evaluate_kind(expression);
}

/// Arguments and operands, whose order the C++ compiler chooses. If one changes a cell that another uses, nothing is
/// known of that cell in any of them, or after them.
std::vector<Value> Interpreter::evaluate_all(llvm::ArrayRef<const Expr*> expressions) {
  const int first_temporary = next_object_;
  notify(&Observer::on_stretch_start);
  ++open_operands_;
  std::vector<Value> values;
  llvm::SmallVector<std::pair<std::size_t, std::size_t>> marks{{reads_.size(), changes_.size()}};
  for (const Expr* expression : expressions) {
    values.push_back(evaluate(*expression));
    marks.emplace_back(reads_.size(), changes_.size());
  }

  std::set<std::pair<Address, std::int64_t>> contested;
  for (std::size_t part = 0; expressions.size() > 1 && part < expressions.size(); ++part)
    for (std::size_t number = marks[part].second; number < marks[part + 1].second; ++number) {
      const Touch change = changes_[number];
      if (change.first.object >= first_temporary) continue;
      const auto overlaps = [&](const Touch& other) {
        count_step(expressions[part]->getExprLoc());
        return other.first.object == change.first.object &&
               (other.first.offset == Address::anywhere || (other.first.offset < change.first.offset + change.count &&
                                                            change.first.offset < other.first.offset + other.count));
      };
      const auto among = [&](const std::vector<Touch>& touches, std::size_t first, std::size_t last) {
        return std::any_of(touches.begin() + first, touches.begin() + last, overlaps);
      };
      if (among(reads_, marks.front().first, marks[part].first) ||
          among(reads_, marks[part + 1].first, marks.back().first) ||
          among(changes_, marks[part + 1].second, marks.back().second))
        contested.emplace(change.first, change.count);
    }
  notify(&Observer::on_stretch_end, !contested.empty());
  for (std::size_t part = 0; !contested.empty() && part <= expressions.size(); ++part) {
    for (const auto& [first, count] : contested) store(Pointer{{first}}, Value(count));
    if (part < expressions.size()) values[part] = evaluate(*expressions[part]);
  }
  if (--open_operands_ == 0) {
    reads_.clear();
    changes_.clear();
  }
  return values;
}

Value Interpreter::evaluate_kind(const Expr& expression) {
  const SourceLocation place = expression.getExprLoc();
  const QualType type = expression.getType();
  if (const auto* e = dyn_cast<CastExpr>(&expression)) return conversion(*e);
  if (const auto* e = dyn_cast<DeclRefExpr>(&expression)) return name(*e);
  if (const auto* e = dyn_cast<BinaryOperator>(&expression)) return binary(*e);
  if (const auto* e = dyn_cast<UnaryOperator>(&expression)) return unary(*e);
  if (const auto* e = dyn_cast<CallExpr>(&expression)) return call(*e);
  if (const auto* e = dyn_cast<MemberExpr>(&expression)) return member_access(*e);
  if (const auto* e = dyn_cast<ArraySubscriptExpr>(&expression)) return subscript(*e);
  if (const auto* e = dyn_cast<ConditionalOperator>(&expression)) return choice(*e);
  if (const auto* e = dyn_cast<CXXConstructExpr>(&expression)) return construct(*e);
  if (const auto* e = dyn_cast<CXXInheritedCtorInitExpr>(&expression)) return construct_inherited(*e);
  if (const auto* e = dyn_cast<MaterializeTemporaryExpr>(&expression)) {
    notify(&Observer::on_local, e, e->getType(), e->getExprLoc());
    return {create(evaluate(*e->getSubExpr()))};
  }
  if (const auto* e = dyn_cast<InitListExpr>(&expression)) return aggregate(*e, e->inits(), e->getArrayFiller());
  if (const auto* e = dyn_cast<CXXParenListInitExpr>(&expression))
    return aggregate(*e, e->getInitExprs(), e->getArrayFiller());
  if (const auto* e = dyn_cast<LambdaExpr>(&expression))
    return aggregate(*e, {e->capture_init_begin(), e->capture_init_end()}, nullptr);
  if (const auto* e = dyn_cast<CompoundLiteralExpr>(&expression); e != nullptr && e->isPRValue())
    return evaluate(*e->getInitializer());
  if (const auto* e = dyn_cast<ArrayInitLoopExpr>(&expression); e != nullptr && type.isTriviallyCopyableType(*context_))
    return load(scalar(*e->getCommonExpr()->getSourceExpr()), type, place);
  if (const auto* e = dyn_cast<CXXStdInitializerListExpr>(&expression)) {
    // A start, and then a length or an end.
    const QualType array = e->getSubExpr()->getType();
    const Cell start = scalar(*e->getSubExpr());
    if (std::next(type->getAsRecordDecl()->field_begin())->getType()->isPointerType())
      return {start, moved(start, layout_.size(array))};
    return {start, Interval::exactly(context_->getAsConstantArrayType(array)->getSExtSize())};
  }
  if (isa<CXXThisExpr>(expression)) return {frame().self};
  if (isa<CXXNullPtrLiteralExpr>(expression)) return {pointer_to(Address::null_object)};
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression)) {
    unknown(type, place);
    return layout_.zero(type);
  }
  if (const auto* e = dyn_cast<FloatingLiteral>(&expression)) return {exact_cell(e->getValue())};
  if (isa<ImaginaryLiteral, StringLiteral, PredefinedExpr>(expression))
    return expression.isGLValue() ? Value{create(Value(1))} : unknown(type, place);
  if (Expr::EvalResult folded;
      !isa<StmtExpr, BinaryConditionalOperator>(expression) && expression.EvaluateAsInt(folded, *context_))
    return {exact_cell(folded.Val.getInt())};
  refuse(place,
         fmt::format("amrcc does not support this kind of expression ({}) in a kernel", expression.getStmtClassName()),
         "write it in standard C++, with operators and calls");
}

Value Interpreter::name(const DeclRefExpr& expression) {
  const ValueDecl& declaration = *expression.getDecl();
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) return {function};
  if (const auto* enumerator = dyn_cast<EnumConstantDecl>(&declaration)) return {exact_cell(enumerator->getInitVal())};
  return {variable(declaration, expression.getLocation())};
}

Value Interpreter::member_access(const MemberExpr& expression) {
  const Cell object = scalar(*expression.getBase());
  const ValueDecl& declaration = *expression.getMemberDecl();
  if (const auto* field = dyn_cast<FieldDecl>(&declaration)) {
    const Cell place = member(object, *field);
    return field->getType()->isReferenceType() ? load(place, field->getType(), expression.getExprLoc()) : Value{place};
  }
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) return {function};
  if (const auto* enumerator = dyn_cast<EnumConstantDecl>(&declaration)) return {exact_cell(enumerator->getInitVal())};
  return {variable(declaration, expression.getMemberLoc())};
}

Value Interpreter::subscript(const ArraySubscriptExpr& expression) {
  const Expr& base = *expression.getBase();
  if (!base.getType()->isPointerType())
    refuse(base.getExprLoc(), "amrcc does not support vector types in a kernel",
           "use a std::array: it is the loop over points that vectorises");
  const bool may_be_address = addressed_ == &expression || !expression.getType()->isScalarType();
  const Cell first = scalar(base);
  const auto* array = context_->getAsConstantArrayType(base.IgnoreParenImpCasts()->getType());
  const Interval index = array != nullptr && std::holds_alternative<Pointer>(first)
                             ? index_within(*expression.getIdx(), array->getSExtSize(), first, may_be_address)
                             : integer(*expression.getIdx());
  if (array == nullptr) notify(&Observer::on_pointer_index, expression, index);
  return {element(first, index, layout_.size(expression.getType()))};
}

Value Interpreter::conversion(const CastExpr& expression) {
  const Expr& operand = *expression.getSubExpr();
  const QualType type = expression.getType();
  Value value = evaluate(operand);
  notify(&Observer::on_cast, expression, value.front());
  switch (expression.getCastKind()) {
    case CK_LValueToRValue:
      return load(value.front(), type, operand.getExprLoc());
    case CK_NoOp:
    case CK_ArrayToPointerDecay:
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_UserDefinedConversion:
    case CK_ConstructorConversion:
      return value;
    case CK_FloatingCast:
    case CK_IntegralToFloating:
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
      return {convert(value.front(), operand.getType(), type)};
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
      return {base_conversion(expression, value.front())};
    case CK_BitCast:
    case CK_LValueBitCast:
      return {blurred(value.front())};
    case CK_LValueToRValueBitCast:
      load(value.front(), operand.getType(), operand.getExprLoc());
      break;
    case CK_NullToPointer:
      return {pointer_to(Address::null_object)};
    case CK_FloatingToIntegral:
      if (Expr::EvalResult folded; expression.EvaluateAsInt(folded, *context_))
        return {exact_cell(folded.Val.getInt())};
      return {convert(value.front(), operand.getType(), type)};
    default:
      break;
  }
  return expression.isGLValue() ? Value(1) : unknown(type, expression.getExprLoc());
}

/// Between arithmetic types.
Cell Interpreter::convert(const Cell& value, QualType from, QualType to) {
  const auto range = layout_.range(to);
  if (is_real(to) && is_real(from)) return std::holds_alternative<Given>(value) ? Unknown{} : value;
  if (is_real(to) && layout_.range(from)) {
    const Real real = Real::from_integer(as_interval(value, from));
    return tracking_ == Tracking::flows && !real.is_bounded() && !real.is_constant ? Flow{} : real_cell(real);
  }
  if (range && is_real(from) && !to->isBooleanType())
    if (const auto whole = as_real(value).truncated(); whole && range->contains(*whole)) return *whole;
  if (!range || !layout_.range(from)) return Unknown{};
  const Interval known = as_interval(value, from);
  const bool widens = context_->getIntWidth(to) > context_->getIntWidth(from);
  if (!to->isBooleanType()) return wrap_lazily(widens ? known : unwrapped(value, known), *range);
  return Interval{known.contains(0) ? 0 : 1, known == Interval::exactly(0) ? 0 : 1};
}

Cell Interpreter::base_conversion(const CastExpr& expression, Cell pointer) {
  const bool downwards = expression.getCastKind() == CK_BaseToDerived;
  QualType derived = downwards ? expression.getType() : expression.getSubExpr()->getType();
  if (derived->isPointerType()) derived = derived->getPointeeType();
  std::int64_t offset = 0;
  for (const CXXBaseSpecifier* base : expression.path()) {
    if (base->isVirtual())
      refuse(expression.getExprLoc(), "a kernel cannot use a virtual base class", "inherit without 'virtual'");
    offset += layout_.offset(*derived->getAsCXXRecordDecl(), base->getType());
    derived = base->getType();
  }
  return moved(std::move(pointer), downwards ? -offset : offset);
}

/// An array, a struct or a closure, from its parts in order.
Value Interpreter::aggregate(const Expr& expression, llvm::ArrayRef<Expr*> parts, const Expr* filler) {
  const QualType type = expression.getType();
  const SourceLocation place = expression.getExprLoc();
  Value any = unknown(type, place);
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (parts.empty() && filler == nullptr) return layout_.zero(type);
  if (parts.size() == 1 && isa<StringLiteral>(parts[0]->IgnoreParens())) return any;
  const auto has_bits = [](const FieldDecl* field) { return field->isBitField(); };
  if (type->isAnyComplexType() ||
      (record != nullptr && (record->isUnion() || llvm::any_of(record->fields(), has_bits)))) {
    for (const Expr* part : parts) evaluate(*part);
    return any;
  }

  // It is built in place, since a default initialiser may use the members before it.
  const int number = next_object_;
  const Cell object = create(any);
  std::int64_t offset = 0;
  const auto append = [&](const Expr& part) {
    const Cell self = frame().self;
    if (isa<CXXDefaultInitExpr>(part)) frame().self = object;
    const Value value = isa<StringLiteral>(part) ? unknown(part.getType(), place) : evaluate(part);
    frame().self = self;
    store(moved(object, offset), value);
    offset += std::ssize(value);
  };
  for (const Expr* part : parts) append(*part);
  while (filler != nullptr && offset < std::ssize(any)) append(*filler);
  Value value = load(object, type, place);
  state_.destroy(number);
  return value;
}

Value Interpreter::choice(const ConditionalOperator& expression) {
  auto [taken, not_taken] = branch(*expression.getCond());
  const int open = taken.reached() && not_taken.reached() ? 1 : 0;
  open_branches_ += open;
  state_ = std::move(taken);
  Value first = evaluate(*expression.getTrueExpr());
  const State after_first = std::exchange(state_, std::move(not_taken));
  Value second = evaluate(*expression.getFalseExpr());
  open_branches_ -= open;
  const bool second_reached = state_.reached();
  state_.join(after_first);
  if (!after_first.reached()) return second;
  return second_reached ? join(std::move(first), second) : first;
}

}  // namespace amrcc
