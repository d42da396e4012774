// The interpreter's start, and its knowledge of In, Out, InOut, Point and Child.
#include "analysis/interpreter/interpreter.hpp"
#include "frontend/clang_versions.hpp"

namespace amrcc {

using namespace clang;

namespace {

bool gives_accessor(const MethodCall& call) { return llvm::is_contained({"shifted", "shifted_along"}, call.name()); }
bool steps_along_axis(const MethodCall& call) { return llvm::is_contained({"along", "shifted_along"}, call.name()); }

}  // namespace

Interpreter::Interpreter(const FunctionDecl& declaration, const Function& function, Tracking tracking)
    : Evaluation(declaration, function),
      next_object_(static_cast<int>(function.parameters.size())),
      tracking_(tracking) {}

void Interpreter::run(std::vector<Observer*> observers) {
  observers_ = std::move(observers);
  std::vector<Value> arguments;
  for (int number = 0; number < std::ssize(function_->parameters); ++number) {
    const Parameter& parameter = function_->parameters[number];
    const ParmVarDecl& declared = *declaration_->getParamDecl(number);
    Value value = unknown(declared.getType().getNonReferenceType(), declared.getLocation());
    const bool is_carried = number == 0 && marches(function_->role);
    for (std::int64_t cell = 0; tracking_ == Tracking::arguments && !is_carried && cell < std::ssize(value); ++cell)
      value[cell] = Given{number, cell};
    if (tracking_ == Tracking::flows && parameter.kind == Parameter::Kind::value)
      name_arguments(number, declared.getType().getNonReferenceType(), value);
    if (parameter.kind == Parameter::Kind::in ||
        (tracking_ == Tracking::arguments && parameter.kind == Parameter::Kind::point))
      value = {Accessor{{{number, {}}}}};
    if (parameter.is_written()) value = {pointer_to(number)};
    arguments.push_back(declared.getType()->isReferenceType() ? Value{create(std::move(value))} : std::move(value));
  }
  invoke(*declaration_, Unknown{}, std::move(arguments), declaration_->getLocation());
  notify(&Observer::on_finish);
}

Value Interpreter::call_library(const LibraryClass& type, const MethodCall& call, const Expr& expression) {
  const SourceLocation place = expression.getExprLoc();
  if (type.kind == Parameter::Kind::in) {
    Accessor shifted = shift(call, place);
    if (gives_accessor(call)) return {std::move(shifted)};
    read_fields(shifted, std::nullopt, call, place);
    return from_mesh(unknown(expression.getType(), place), shifted);
  }
  if (tracking_ == Tracking::arguments && type.kind == Parameter::Kind::point && gives_accessor(call))
    return {shift(call, place)};
  const Cell object = scalar(*call.object);
  if (type.element.isNull()) return call_point(call, expression);
  return load(object, type_of(*call.method->getParent()), place);
}

Value Interpreter::call_point(const MethodCall& call, const Expr& expression) {
  const std::vector<Value> values = evaluate_all(call.arguments);
  for (unsigned i = 0; state_.reached() && i < values.size(); ++i)
    if (const Expr* argument = call.arguments[i]; call.method->getParamDecl(i)->getName() == "axis")
      notify(&Observer::on_axis,
             AxisUse{argument, as_interval(values[i].front(), argument->getType()), nullptr, argument->getExprLoc()});
  notify(&Observer::on_point_query, call, values);
  if (call.name() == "side") return {Interval{-1, 1}};
  return from_mesh(unknown(expression.getType(), expression.getExprLoc()));
}

Accessor Interpreter::shift(const MethodCall& call, SourceLocation place) {
  const Cell object = scalar(*call.object);
  notify(&Observer::on_shift, call);
  const std::vector<Value> values = evaluate_all(call.arguments);
  if (!state_.reached()) return {};
  const Cell self = load(object, type_of(*call.method->getParent()), place).front();
  const auto* accessor = std::get_if<Accessor>(&self);
  if (accessor == nullptr)
    refuse(place, "cannot tell which field is read here",
           "keep the amr::In in a variable, a struct or an array, and not in a union or behind a cast");

  Offsets given{};
  for (std::size_t i = 0; i < values.size(); ++i) given[i] = as_interval(values[i].front(), context_->IntTy);
  std::vector<Offsets> steps;
  if (steps_along_axis(call)) {
    const Interval axes = given[0];
    const AxisUse use{call.arguments[0], axes, accessor, place};
    notify(&Observer::on_axis, use);
    for (int axis = 0; axis < use.dimensions(*function_); ++axis)
      if (axes.contains(axis)) steps.emplace_back()[axis] = given[1];
  } else {
    steps.push_back(given);
  }

  Accessor shifted;
  for (const auto& [field, before] : accessor->choices)
    for (const Offsets& step : steps) {
      Accessor::Choice choice{field, {}};
      for (int axis = 0; axis < function_->dimensions; ++axis)
        choice.shift[axis] = wrap({before[axis].lower + step[axis].lower, before[axis].upper + step[axis].upper},
                                  Interval::of_bits(32, true));
      shifted.add(choice);
    }
  return shifted;
}

/// A stated reach is taken on trust here, since what goes beyond it is stopped at run time.
void Interpreter::read_fields(const Accessor& accessor, const std::optional<Interval>& components,
                              const MethodCall& call, SourceLocation place) {
  const std::optional<int> reach = function_->stated_reach;
  for (const auto& [field, found] : accessor.choices) {
    FieldRead read{&call, place, &accessor, field, found, found};
    for (int axis = 0; reach && axis < function_->dimensions; ++axis)
      read.offsets[axis] = intersection(found[axis], intersection(allowed_offsets(function_->role), {-*reach, *reach}));
    notify(&Observer::on_read, read);
    if (!read.happens()) continue;
    std::int64_t points = 1;
    for (const Interval& range : read.offsets) points *= static_cast<std::int64_t>(range.upper - range.lower) + 1;
    for (int component = 0; component < std::ssize(function_->parameters[field].components); ++component) {
      ++work_;
      if (components && !components->contains(component)) continue;
      notify(&Observer::on_component_read, read, component);
      work_ += 16 * points;
      if (work_ > most_work) count_step(place);
    }
  }
}

}  // namespace amrcc
