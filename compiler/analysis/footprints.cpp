// The interpreter's start, and its knowledge of In, Out, InOut, Point and Child.
#include "analysis/footprints.hpp"

#include <algorithm>

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include "analysis/interpreter.hpp"

namespace amrcc {

using namespace clang;

namespace {

using amr::detail::max_reach;

/// A prolongation that read further, or a restriction that read beside its children, could need its own result.
Interval allowed_offsets(Role role) {
  if (role == Role::restrict) return {0, 1};
  return role == Role::prolong ? Interval{-2, 2} : Interval{-max_reach, max_reach};
}

void include(Footprint& footprint, const Offsets& offsets) {
  for (int axis = 0; axis < 3; ++axis) {
    footprint.lower[axis] = std::min(footprint.lower[axis], static_cast<int>(offsets[axis].lower));
    footprint.upper[axis] = std::max(footprint.upper[axis], static_cast<int>(offsets[axis].upper));
  }
  for (int direction = 0; direction < amr::detail::direction_count; ++direction) {
    const auto step = amr::detail::direction_offset(direction);
    const auto enters = [&](int axis) {
      return step[axis] == 0 || (step[axis] < 0 ? offsets[axis].lower < 0 : offsets[axis].upper > 0);
    };
    if (direction != amr::detail::own_direction && enters(0) && enters(1) && enters(2))
      footprint.directions |= 1U << direction;
  }
}

void include(ComponentUse& use, const Offsets& offsets) {
  Footprint footprint = use.read.value_or(Footprint{});
  include(footprint, offsets);
  use.read = footprint;
  for (auto z = static_cast<int>(offsets[2].lower); z <= offsets[2].upper; ++z)
    for (auto y = static_cast<int>(offsets[1].lower); y <= offsets[1].upper; ++y)
      for (auto x = static_cast<int>(offsets[0].lower); x <= offsets[0].upper; ++x) use.offsets.insert({x, y, z});
  use.offset_varies |= !std::ranges::all_of(offsets, &Interval::is_exact);
}

llvm::StringRef name_of(const CXXMethodDecl& method) {
  return method.getIdentifier() != nullptr ? method.getName() : "()";
}

}  // namespace

void infer_footprints(const FunctionDecl& declaration, std::optional<int> stated_reach, Function& function,
                      UnrollCounts& loops) {
  Interpreter(declaration, stated_reach, function, loops).run();
}

Interpreter::Interpreter(const FunctionDecl& declaration, std::optional<int> stated_reach, Function& function,
                         UnrollCounts& loops)
    : declaration_(&declaration),
      context_(&declaration.getASTContext()),
      stated_reach_(stated_reach),
      function_(&function),
      loops_(&loops),
      layout_(*context_),
      next_object_(static_cast<int>(function.parameters.size())) {}

void Interpreter::run() {
  std::vector<Value> arguments;
  for (int number = 0; number < std::ssize(function_->parameters); ++number) {
    const Parameter& parameter = function_->parameters[number];
    const ParmVarDecl& declared = *declaration_->getParamDecl(number);
    Value value = unknown(declared.getType().getNonReferenceType(), declared.getLocation());
    if (parameter.kind == Parameter::Kind::in) value = {Accessor{{{number, {}}}}};
    if (parameter.is_written()) value = {pointer_to(number)};
    arguments.push_back(declared.getType()->isReferenceType() ? Value{create(std::move(value))} : std::move(value));
  }
  invoke(*declaration_, Unknown{}, std::move(arguments), declaration_->getLocation());
}

Value Interpreter::call_library(const LibraryClass& type, const MethodCall& call, const Expr& expression,
                                const std::optional<Interval>& components) {
  const SourceLocation place = expression.getExprLoc();
  const Cell object = scalar(*call.object);
  if (type.element.isNull()) return call_point(call, expression);
  const Cell self = load(object, context_->getRecordType(call.method->getParent()), place).front();
  if (type.kind != Parameter::Kind::in) return {self};

  const std::vector<Offsets> steps = offsets_of(call);
  if (!state_.reached()) return unknown(expression.getType(), place);
  const auto* accessor = std::get_if<Accessor>(&self);
  if (accessor == nullptr) refuse(place, "cannot tell which field is read here");
  Accessor shifted;
  for (const auto& [field, shift] : accessor->choices)
    for (const Offsets& step : steps) {
      Accessor::Choice choice{field, {}};
      for (int axis = 0; axis < function_->dimensions; ++axis)
        choice.shift[axis] = wrap({shift[axis].lower + step[axis].lower, shift[axis].upper + step[axis].upper},
                                  Interval::of_bits(32, true));
      shifted.add(choice);
    }
  if (name_of(*call.method).starts_with("shifted")) return {shifted};
  for (const auto& choice : shifted.choices) {
    record_read(choice, components, call, place);
    if (shifted.choices.size() > 1)
      for (ComponentUse& use : function_->parameters[choice.field].components) use.offset_varies = true;
  }
  return unknown(expression.getType(), place);
}

Value Interpreter::call_point(const MethodCall& call, const Expr& expression) {
  const llvm::StringRef method = name_of(*call.method);
  const std::vector<Value> values = evaluate_all(call.arguments);
  for (unsigned i = 0; i < values.size(); ++i) {
    const Expr& argument = *call.arguments[i];
    const Interval value = as_interval(values[i].front(), argument.getType());
    if (call.method->getParamDecl(i)->getName() == "axis") check_axis(argument, value);
    if (method == "near_level_jump" && value.lower > max_reach)
      refuse(argument.getExprLoc(), fmt::format("near_level_jump looks at most {} cells away", max_reach));
  }
  if (method == "side") return {Interval{-1, 1}};
  return unknown(expression.getType(), expression.getExprLoc());
}

void Interpreter::check_axis(const Expr& axis, const Interval& value) const {
  if (state_.reached() && intersection(value, {0, function_->dimensions - 1}).is_empty())
    refuse(axis.getExprLoc(), fmt::format("there is no axis {} in {} dimensions",
                                          static_cast<std::int64_t>(value.lower), function_->dimensions));
}

/// The boxes by which a method of In may step.
std::vector<Offsets> Interpreter::offsets_of(const MethodCall& call) {
  Offsets given{};
  const std::vector<Value> values = evaluate_all(call.arguments);
  for (std::size_t i = 0; i < values.size(); ++i) given[i] = as_interval(values[i].front(), context_->IntTy);
  if (!name_of(*call.method).ends_with("along")) return {given};
  const Interval axes = given[0];
  const Interval distance = given[1];
  check_axis(*call.arguments[0], axes);
  std::vector<Offsets> steps;
  for (int axis = 0; axis < function_->dimensions; ++axis)
    if (axes.contains(axis)) steps.emplace_back()[axis] = distance;
  return steps;
}

void Interpreter::record_read(const Accessor::Choice& read, const std::optional<Interval>& components,
                              const MethodCall& call, SourceLocation place) {
  const Interval allowed = allowed_offsets(function_->role);
  Offsets offsets = read.shift;
  for (int axis = 0; axis < function_->dimensions; ++axis) {
    if (stated_reach_)
      offsets[axis] = intersection(offsets[axis], intersection(allowed, {-*stated_reach_, *stated_reach_}));
    if (offsets[axis].is_empty() || !allowed.contains(offsets[axis])) refuse_offset(read, axis, call, place);
  }
  auto& uses = function_->parameters[read.field].components;
  for (int component = 0; component < std::ssize(uses); ++component) {
    if (components && !components->contains(component)) continue;
    include(uses[component], offsets);
  }
}

void Interpreter::refuse_offset(const Accessor::Choice& read, int axis, const MethodCall& call,
                                SourceLocation place) const {
  const Interval offset = read.shift[axis];
  const std::string& field = function_->parameters[read.field].name;
  const Interval allowed = allowed_offsets(function_->role);
  const Refusal::Remark advice{declaration_->getBeginLoc(),
                               fmt::format("add [[amr::reach(n)]] to state how far '{}' reads", function_->name)};
  if (!stated_reach_ && offset.upper - offset.lower > 100) {
    std::string spelling;
    if (!call.arguments.empty()) {
      const Expr& argument = *call.arguments[name_of(*call.method) == "along" ? 1 : axis];
      if (!argument.isIntegerConstantExpr(*context_)) {
        place = argument.getBeginLoc();
        spelling = Lexer::getSourceText(CharSourceRange::getTokenRange(argument.getSourceRange()),
                                        context_->getSourceManager(), context_->getLangOpts());
      }
    }
    refuse(place,
           fmt::format("cannot bound the offset {}at which '{}' is read", spelling.empty() ? "" : "'" + spelling + "' ",
                       field),
           {advice});
  }

  std::string limit = fmt::format("a stencil reaches at most {} points", max_reach);
  if (function_->role == Role::prolong) limit = "a prolongation reaches at most 2 coarse points";
  if (function_->role == Role::restrict) limit = "a restriction reads only the children, at offsets 0 and 1";
  if (stated_reach_ && !intersection(offset, allowed).is_empty())
    limit = fmt::format("the stated reach is {}", *stated_reach_);
  const auto furthest = static_cast<std::int64_t>(offset.lower < allowed.lower ? offset.lower : offset.upper);
  refuse(place,
         fmt::format("'{}' {} read at offset {} along axis {}, but {}", field, offset.is_exact() ? "is" : "may be",
                     furthest, axis, limit),
         offset.is_exact() || stated_reach_ ? std::vector<Refusal::Remark>{} : std::vector{advice});
}

bool Interpreter::in_library(SourceLocation place) const {
  return place.isInvalid() || context_->getSourceManager().isInSystemHeader(place);
}

void Interpreter::refuse(SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const {
  constexpr std::size_t longest_chain = 12;
  Refusal refusal{{place, std::move(text)}};
  for (std::size_t depth = frames_.size(); depth-- > 1;) {
    const Frame& called = frames_[depth];
    if (in_library(refusal.error.place))
      refusal.error.place = called.call;
    else if (!in_library(called.call) && refusal.notes.size() < longest_chain)
      refusal.notes.push_back(
          {called.call, fmt::format("in the call of '{}' here", called.function->getNameAsString())});
  }
  if (!function_->template_parameters.empty())
    refusal.notes.push_back(
        {declaration_->getPointOfInstantiation(), fmt::format("in '{}', instantiated here", function_->full_name)});
  for (Refusal::Remark& note : notes) {
    if (in_library(note.place)) note.place = refusal.error.place;
    refusal.notes.push_back(std::move(note));
  }
  throw std::move(refusal);
}

}  // namespace amrcc
