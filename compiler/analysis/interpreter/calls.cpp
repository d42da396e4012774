// The interpreter's calls and constructors.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/Builtins.h>
#include <fmt/format.h>

#include "analysis/interpreter/interpreter.hpp"
#include "frontend/clang_versions.hpp"

namespace amrcc {

using namespace clang;

namespace {

llvm::ArrayRef<const Expr*> arguments_of(const CallExpr& call) { return {call.getArgs(), call.getNumArgs()}; }

bool is_named(const FunctionDecl& function, std::initializer_list<llvm::StringRef> names) {
  return function.getIdentifier() != nullptr && llvm::is_contained(names, function.getName());
}

bool copies_memory(const FunctionDecl& function) {
  return function.getMemoryFunctionKind() == Builtin::BImemcpy ||
         function.getMemoryFunctionKind() == Builtin::BImemmove;
}

/// Those of memcpy and memmove are taken before they become void pointers.
std::vector<const Expr*> typed_arguments(const FunctionDecl& function, const CallExpr& call) {
  std::vector<const Expr*> arguments = arguments_of(call);
  for (const Expr*& argument : arguments)
    while (copies_memory(function) && argument->getType()->isVoidPointerType()) {
      const auto* cast = dyn_cast<ImplicitCastExpr>(argument);
      if (cast == nullptr || !llvm::is_contained({CK_BitCast, CK_NoOp}, cast->getCastKind())) break;
      argument = cast->getSubExpr();
    }
  return arguments;
}

/// What is known of a function of reals, by the name of its C form.
Real real_result(llvm::StringRef name, const Real& first, bool is_constant) {
  name.consume_back("f");
  if (!first.is_bounded()) return Real::unbounded(is_constant);
  if (name == "copysign") return either_sign(first);
  if (name == "fabs") return Real::between(0, either_sign(first).upper, is_constant);
  if (llvm::is_contained({"floor", "ceil", "trunc", "round", "rint", "nearbyint", "lround", "lrint"}, name))
    return Real::between(std::floor(first.lower), std::ceil(first.upper), is_constant);
  return Real::unbounded(is_constant);
}

}  // namespace

Value Interpreter::call(const CallExpr& expression) {
  const SourceLocation place = expression.getExprLoc();
  if (const auto method_call = as_method_call(expression)) {
    const auto [method, object, arguments] = *method_call;
    if (const auto type = as_library_class(method->getParent()); type && !method->isTrivial())
      return call_library(*type, *method_call, expression);
    if (is_std_array(method->getParent()) &&
        (method->getOverloadedOperator() == OO_Subscript || is_named(*method, {"at"})))
      return array_element(*object, *arguments[0], addressed_ == &expression);
    if (method->isVirtual())
      refuse(place, fmt::format("a kernel cannot call the virtual function '{}'", method->getNameAsString()),
             "remove 'virtual', and choose between classes with a template parameter or a 'switch'");
    if (method->isTrivial() && method->getOverloadedOperator() == OO_Equal) {
      const Cell source = scalar(*arguments[0]);
      const Cell target = scalar(*object);
      assign(target, load(source, type_of(*method->getParent()), arguments[0]->getExprLoc()), place);
      return {target};
    }
    // The left operand of most operators need not be evaluated first.
    if (isa<CXXOperatorCallExpr>(expression) &&
        !llvm::is_contained({OO_Call, OO_Subscript}, method->getOverloadedOperator())) {
      std::vector<Value> operands = evaluate_all(arguments_of(expression));
      const Cell left = operands.front().front();
      operands.erase(operands.begin());
      return invoke(*method, left, std::move(operands), place);
    }
    const Cell self = scalar(*object);
    return invoke(*method, self, evaluate_all(arguments), place);
  }

  const Cell callee = scalar(*expression.getCallee());
  const auto* function = std::get_if<const FunctionDecl*>(&callee);
  if (function == nullptr)
    refuse(place, "cannot tell which function is called here", "call it by its name, or pass a lambda");
  if (auto value = call_known(**function, expression)) return std::move(*value);
  if (!(*function)->hasBody()) return call_external(**function, expression);
  std::vector<Value> arguments = evaluate_all(arguments_of(expression));
  notify(&Observer::on_call, **function, expression, arguments);
  Value result = invoke(**function, Unknown{}, std::move(arguments), place);
  notify(&Observer::on_return, **function, expression);
  start_at_flux(**function, result);
  return result;
}

/// Library functions whose bodies are missing, or would lose what is known of their arguments.
std::optional<Value> Interpreter::call_known(const FunctionDecl& function, const CallExpr& expression) {
  if (function.getBuiltinID() == 0 && !function.isInStdNamespace()) return std::nullopt;
  const auto arguments = arguments_of(expression);
  if (is_named(function, {"is_constant_evaluated", "__builtin_is_constant_evaluated"}))
    return Value{Interval::exactly(0)};
  if (arguments.size() == 1 && is_named(function, {"move", "forward", "move_if_noexcept", "as_const", "addressof",
                                                   "__addressof", "__builtin_addressof"}))
    return evaluate(*arguments[0]);

  const auto is_integer = [&](const Expr* argument) { return layout_.range(argument->getType()).has_value(); };
  if (arguments.empty() || !std::ranges::all_of(arguments, is_integer) || !is_integer(&expression)) return std::nullopt;
  if (is_named(function, {"abs", "labs", "llabs", "__builtin_abs", "__builtin_labs", "__builtin_llabs"})) {
    const Interval value = integer(*arguments[0]);
    return Value{Interval{std::max({Wide{0}, value.lower, -value.upper}), std::max(-value.lower, value.upper)}};
  }
  if (!is_named(function, {"min", "max", "clamp"}) || !expression.isGLValue()) return std::nullopt;
  std::vector<Interval> values;
  for (const Value& argument : evaluate_all(arguments)) {
    values.push_back(as_interval(load(argument.front(), expression.getType(), expression.getExprLoc()).front(),
                                 expression.getType()));
    if (const auto* source = std::get_if<Pointer>(&argument.front()))
      for (const Address& address : source->targets) copies_.emplace(address.object, next_object_);
  }
  Interval result = values.front();
  if (function.getName() != "min")
    result = {std::max(result.lower, values[1].lower), std::max(result.upper, values[1].upper)};
  if (function.getName() != "max")
    result = {std::min(result.lower, values.back().lower), std::min(result.upper, values.back().upper)};
  return Value{create({result})};
}

/// A function without a body may store anything through the pointers that it is given, and does nothing else.
Value Interpreter::call_external(const FunctionDecl& function, const CallExpr& expression) {
  const SourceLocation place = expression.getExprLoc();
  notify(&Observer::on_external_call, function, expression);
  const std::vector<const Expr*> arguments = typed_arguments(function, expression);
  const std::vector<Value> values = evaluate_all(arguments);
  if (copy_memory(function, arguments, values, place)) return {blurred(values[0].front())};
  bool is_constant = !function.isNoReturn() && !function.isVariadic();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Cell& value = values[i].front();
    const Expr* argument = expression.getArg(i);
    const QualType type = argument->getType();
    const QualType target = argument->isGLValue() ? type : type->getPointeeType();
    if (!target.isNull() && !target.isConstQualified()) forget(value);
    if (!target.isNull() && target.isConstQualified() && function.getMemoryFunctionKind() != 0)
      load(blurred(value), context_->CharTy, place);
    is_constant =
        is_constant && (layout_.range(type) ? as_interval(value, type).is_exact() : as_real(value).is_constant);
  }
  notify(&Observer::on_external_run, function, expression, is_constant);
  if (function.isNoReturn()) state_ = State::unreached();
  if (expression.isGLValue()) return Value(1);
  const Real result =
      real_result(bare_name(function), as_real(values.empty() ? Cell() : values[0].front()), is_constant);
  if (is_real(expression.getType()) && tracking_ == Tracking::flows && !result.is_constant) {
    std::vector<Cell> operands;
    operands.reserve(values.size());
    for (const Value& value : values) operands.push_back(value.front());
    if (bare_name(function).starts_with("fma") && operands.size() == 3)
      operands = {real_arithmetic(Arithmetic::multiply, operands[0], operands[1], expression.getType()), operands[2]};
    const bool keeps_factors = bare_name(function).starts_with("fma") || bare_name(function).starts_with("fmin") ||
                               bare_name(function).starts_with("fabs");
    return {std::accumulate(operands.begin(), operands.end(), Cell(keeps_factors ? Flow::zero() : Flow{}),
                            [](const Cell& a, const Cell& b) { return join(a, b); })};
  }
  if (is_real(expression.getType())) return {real_cell(result)};
  if (layout_.range(expression.getType())) return {convert(result, context_->DoubleTy, expression.getType())};
  return unknown(expression.getType(), place);
}

/// Follows a memcpy or a memmove of whole objects of one type, which is what std::copy becomes.
bool Interpreter::copy_memory(const FunctionDecl& function, llvm::ArrayRef<const Expr*> arguments,
                              const std::vector<Value>& values, SourceLocation place) {
  if (!copies_memory(function)) return false;
  const QualType element = arguments[0]->getType()->getPointeeType();
  const QualType source = arguments[1]->getType()->getPointeeType();
  const Interval bytes = as_interval(values[2].front(), arguments[2]->getType());
  if (element.isNull() || source.isNull() || element->isIncompleteType() ||
      !context_->hasSameUnqualifiedType(element, source) || !bytes.is_exact())
    return false;
  const std::int64_t size = context_->getTypeSizeInChars(element).getQuantity();
  if (size == 0 || bytes.lower == 0 || bytes.lower % size != 0 || bytes.lower / size > most_numbers) return false;
  const llvm::APInt count(64, static_cast<std::uint64_t>(bytes.lower / size));
  const QualType whole = context_->getConstantArrayType(element, count, nullptr, ArraySizeModifier::Normal, 0);
  assign(values[0].front(), load(values[1].front(), whole, place), place);
  return true;
}

/// `u(1, 0)[k]` reads only component `k`.
Value Interpreter::array_element(const Expr& array, const Expr& index, bool takes_address) {
  const QualType type = array.getType()->isPointerType() ? array.getType()->getPointeeType() : array.getType();
  const auto [scalar_type, count] = array_shape(type);
  const Expr& bare = *array.IgnoreImplicit()->IgnoreParens();
  if (const auto read = as_method_call(bare))
    if (const auto field = as_library_class(read->method->getParent()); field && field->kind == Parameter::Kind::in) {
      const Accessor reads = shift(*read, bare.getExprLoc());
      const Interval components = index_within(index, count, Unknown{}, false);
      read_fields(reads, components, *read, bare.getExprLoc());
      return {element(create(from_mesh(unknown(type, bare.getExprLoc()), reads)), components, 1)};
    }
  const Cell first = scalar(array);
  const Interval elements = std::holds_alternative<Pointer>(first)
                                ? index_within(index, count, first, takes_address || !scalar_type->isScalarType())
                                : integer(index);
  return {element(first, elements, layout_.size(scalar_type))};
}

Value Interpreter::invoke(const FunctionDecl& function, Cell self, std::vector<Value> arguments, SourceLocation place) {
  const QualType result_type = function.getReturnType();
  if (!state_.reached()) return unknown(result_type, place);
  const FunctionDecl* definition = nullptr;
  const Stmt* body = function.getBody(definition);
  const std::string name = function.getNameAsString();
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function);
      method != nullptr && method->getParent()->isLambda() && !isLambdaCallOperator(method))
    refuse(place, "amrcc cannot follow a lambda that is converted to a function pointer", "pass it as 'auto'");
  if (body == nullptr)
    refuse(place, fmt::format("a kernel cannot call '{}', whose body is not visible", name),
           {{function.getLocation(), "define it in this file or in a header"}});
  notify(&Observer::on_entry, *definition, place);
  if (frames_.size() >= deepest_call)
    refuse(place, fmt::format("a kernel's calls may be at most {} deep", deepest_call),
           "write the recursion of templates as a loop, or as a fold expression");

  const int first_local = next_object_;
  frames_.push_back({.function = definition, .call = place, .self = self});
  if (isLambdaCallOperator(definition)) {
    llvm::DenseMap<const ValueDecl*, FieldDecl*> captures;
    FieldDecl* captured_this = nullptr;
    cast<CXXMethodDecl>(definition)->getParent()->getCaptureFields(captures, captured_this);
    const auto captured = [&](const FieldDecl& field, bool indirect) {
      return indirect ? load(member(self, field), field.getType(), place).front() : member(self, field);
    };
    for (const auto& [variable, field] : captures)
      frame().places[variable] = captured(*field, field->getType()->isReferenceType());
    if (captured_this != nullptr) frame().self = captured(*captured_this, captured_this->getType()->isPointerType());
  }
  for (unsigned i = 0; i < definition->getNumParams(); ++i) {
    const ParmVarDecl* parameter = definition->getParamDecl(i);
    notify(&Observer::on_local, parameter, parameter->getType(), place);
    frame().places[parameter] =
        parameter->getType()->isReferenceType() ? arguments[i].front() : create(std::move(arguments[i]));
  }
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition)) initialise_members(*constructor);
  execute(body);

  if (state_.reached() && !result_type->isVoidType() && !frame().returned.reached())
    refuse(body->getEndLoc(), fmt::format("{} ends without returning a value", title_of(function)), "add a 'return'");
  Value result = frame().returned.reached() ? std::move(frame().result) : unknown(result_type, place);
  state_.join(frame().returned);
  state_.destroy_from(first_local);
  frames_.pop_back();
  return result;
}

void Interpreter::initialise_members(const CXXConstructorDecl& constructor) {
  for (const CXXCtorInitializer* initialiser : constructor.inits()) {
    const Value value = evaluate(*initialiser->getInit());
    const Cell self = frame().self;
    if (initialiser->isMemberInitializer())
      store(member(self, *initialiser->getMember()), value);
    else if (initialiser->isDelegatingInitializer())
      store(self, value);
    else if (initialiser->isBaseInitializer() && !initialiser->isBaseVirtual())
      store(moved(self, layout_.offset(*constructor.getParent(), QualType(initialiser->getBaseClass(), 0))), value);
    else
      forget(self);
  }
}

Value Interpreter::construct(const CXXConstructExpr& expression) {
  const CXXConstructorDecl& constructor = *expression.getConstructor();
  const QualType type = expression.getType();
  const SourceLocation place = expression.getExprLoc();
  Value value = unknown(type, place);
  if (expression.requiresZeroInitialization()) value = layout_.zero(type);
  if (constructor.isTrivial())
    return expression.getNumArgs() == 0 ? value
                                        : load(scalar(*expression.getArg(0)), type, expression.getArg(0)->getExprLoc());

  const int number = next_object_;
  const std::int64_t size = std::ssize(value);
  const Cell object = create(std::move(value));
  for (std::int64_t offset = 0; offset < size; offset += layout_.size(context_->getBaseElementType(type)))
    invoke(constructor, moved(object, offset), evaluate_all({expression.getArgs(), expression.getNumArgs()}), place);
  value = load(object, type, place);
  state_.destroy(number);
  return value;
}

/// Passes the parameters of the running constructor on to that of its base.
Value Interpreter::construct_inherited(const CXXInheritedCtorInitExpr& expression) {
  const SourceLocation place = frame().call;
  std::vector<Value> arguments;
  for (const ParmVarDecl* parameter : frame().function->parameters()) {
    const Cell where = frame().places[parameter];
    arguments.push_back(parameter->getType()->isReferenceType() ? Value{where}
                                                                : load(where, parameter->getType(), place));
  }
  const int number = next_object_;
  const Cell object = create(unknown(expression.getType(), place));
  invoke(*expression.getConstructor(), object, std::move(arguments), place);
  Value value = load(object, expression.getType(), place);
  state_.destroy(number);
  return value;
}

}  // namespace amrcc
