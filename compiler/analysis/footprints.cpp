// The interpreter's start, and its knowledge of In, Out, InOut, Point and Child.
#include "analysis/footprints.hpp"

#include <algorithm>

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/format.h>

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

/// A range of offsets that is wider than this comes from a type, and not from the user's numbers.
constexpr int widest_bound = 100;

void extend(Footprint& footprint, const Offsets& offsets) {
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

/// An offset other than the centre whose sum is even.
std::optional<amr::detail::Index> first_of_own_colour(const Offsets& offsets) {
  ComponentUse use;
  include(use, offsets);
  for (const auto& offset : use.offsets)
    if (offset != amr::detail::Index{} && (offset[0] + offset[1] + offset[2]) % 2 == 0) return offset;
  return std::nullopt;
}

llvm::StringRef name_of(const CXXMethodDecl& method) {
  return method.getIdentifier() != nullptr ? method.getName() : "()";
}

/// Whether a point's index or position enters the expression through sums, products and local variables alone.
bool grows_with_position(const Expr& expression, int depth = 16) {
  const Expr* bare = expression.IgnoreParenCasts()->IgnoreImplicit();
  const auto grows = [&](const Expr* part) {
    return part != nullptr && depth > 0 && grows_with_position(*part, depth - 1);
  };
  if (const auto* e = dyn_cast<BinaryOperator>(bare))
    return (e->isAdditiveOp() || e->getOpcode() == BO_Mul) ? grows(e->getLHS()) != grows(e->getRHS())
                                                           : e->getOpcode() == BO_Div && grows(e->getLHS());
  if (const auto* e = dyn_cast<UnaryOperator>(bare)) return e->getOpcode() == UO_Minus && grows(e->getSubExpr());
  if (const auto* e = dyn_cast<CXXOperatorCallExpr>(bare))
    return e->getOperator() == OO_Subscript && grows(e->getArg(0));
  if (const auto* e = dyn_cast<DeclRefExpr>(bare))
    return isa<VarDecl>(e->getDecl()) && grows(cast<VarDecl>(e->getDecl())->getInit());
  const auto* call = dyn_cast<CXXMemberCallExpr>(bare);
  return call != nullptr && as_library_class(call->getRecordDecl()) &&
         llvm::is_contained({"index", "position"}, name_of(*call->getMethodDecl()));
}

}  // namespace

void include(ComponentUse& use, const Offsets& offsets) {
  Footprint footprint = use.read.value_or(Footprint{});
  extend(footprint, offsets);
  use.read = footprint;
  for (auto z = static_cast<int>(offsets[2].lower); z <= offsets[2].upper; ++z)
    for (auto y = static_cast<int>(offsets[1].lower); y <= offsets[1].upper; ++y)
      for (auto x = static_cast<int>(offsets[0].lower); x <= offsets[0].upper; ++x) use.offsets.insert({x, y, z});
}

std::vector<Warning> infer_footprints(const FunctionDecl& declaration, std::optional<int> stated_reach,
                                      Function& function, UnrollCounts& loops) {
  const Function signature = function;
  try {
    return Interpreter(declaration, stated_reach, function, loops, false).run();
  } catch (const Interpreter::StagesFound&) {
    function = signature;
    return Interpreter(declaration, stated_reach, function, loops, true).run();
  }
}

Interpreter::Interpreter(const FunctionDecl& declaration, std::optional<int> stated_reach, Function& function,
                         UnrollCounts& loops, bool tracks_arguments)
    : declaration_(&declaration),
      context_(&declaration.getASTContext()),
      stated_reach_(stated_reach),
      function_(&function),
      loops_(&loops),
      layout_(*context_),
      next_object_(static_cast<int>(function.parameters.size())),
      tracks_arguments_(tracks_arguments) {}

std::vector<Warning> Interpreter::run() {
  std::vector<Value> arguments;
  for (int number = 0; number < std::ssize(function_->parameters); ++number) {
    const Parameter& parameter = function_->parameters[number];
    const ParmVarDecl& declared = *declaration_->getParamDecl(number);
    Value value = unknown(declared.getType().getNonReferenceType(), declared.getLocation());
    for (std::int64_t cell = 0; tracks_arguments_ && cell < std::ssize(value); ++cell)
      value[cell] = Given{number, cell};
    if (parameter.kind == Parameter::Kind::in || (tracks_arguments_ && parameter.kind == Parameter::Kind::point))
      value = {Accessor{{{number, {}}}}};
    if (parameter.is_written()) value = {pointer_to(number)};
    arguments.push_back(declared.getType()->isReferenceType() ? Value{create(std::move(value))} : std::move(value));
  }
  invoke(*declaration_, Unknown{}, std::move(arguments), declaration_->getLocation());
  finish_stages();
  return std::move(warnings_);
}

Value Interpreter::call_library(const LibraryClass& type, const MethodCall& call, const Expr& expression) {
  const SourceLocation place = expression.getExprLoc();
  if (type.kind == Parameter::Kind::in) {
    Accessor shifted = shift(call, place);
    if (name_of(*call.method).starts_with("shifted")) return {std::move(shifted)};
    record_reads(shifted, std::nullopt, call, place);
    return unknown(expression.getType(), place);
  }
  if (tracks_arguments_ && type.kind == Parameter::Kind::point && name_of(*call.method).starts_with("shifted"))
    return {shift(call, place)};
  const Cell object = scalar(*call.object);
  if (type.element.isNull()) return call_point(call, expression);
  return load(object, context_->getRecordType(call.method->getParent()), place);
}

Accessor Interpreter::shift(const MethodCall& call, SourceLocation place) {
  const Cell object = scalar(*call.object);
  bool is_proved = true;
  const std::vector<Offsets> steps = offsets_of(call, is_proved);
  if (!state_.reached()) return {};
  const Cell self = load(object, context_->getRecordType(call.method->getParent()), place).front();
  const auto* accessor = std::get_if<Accessor>(&self);
  if (accessor == nullptr)
    refuse(place, "cannot tell which field is read here",
           "keep the amr::In in a variable, a struct or an array, and not in a union or behind a cast");
  for (const Accessor::Choice& choice : accessor->choices)
    if (!is_proved) distrust(choice.field, place);
  Accessor shifted;
  for (const auto& [field, shift] : accessor->choices)
    for (const Offsets& step : steps) {
      Accessor::Choice choice{field, {}};
      for (int axis = 0; axis < function_->dimensions; ++axis)
        choice.shift[axis] = wrap({shift[axis].lower + step[axis].lower, shift[axis].upper + step[axis].upper},
                                  Interval::of_bits(32, true));
      shifted.add(choice);
    }
  return shifted;
}

Value Interpreter::call_point(const MethodCall& call, const Expr& expression) {
  const llvm::StringRef method = name_of(*call.method);
  const std::vector<Value> values = evaluate_all(call.arguments);
  for (unsigned i = 0; i < values.size(); ++i) {
    const Expr& argument = *call.arguments[i];
    const Interval value = as_interval(values[i].front(), argument.getType());
    if (call.method->getParamDecl(i)->getName() == "axis" && !check_axis(argument, value))
      distrust_all(
          [](const Parameter& each) {
            return each.kind == Parameter::Kind::point || each.kind == Parameter::Kind::child;
          },
          argument.getExprLoc());
    if (method == "near_level_jump" && value.lower > max_reach)
      refuse(argument.getExprLoc(), fmt::format("near_level_jump looks at most {} cells away", max_reach),
             "ask about a smaller distance");
  }
  if (method == "side") return {Interval{-1, 1}};
  return unknown(expression.getType(), expression.getExprLoc());
}

bool Interpreter::check_axis(const Expr& axis, const Interval& value) {
  const Interval axes{0, function_->dimensions - 1};
  if (!state_.reached() || axes.contains(value)) return true;
  if (!intersection(value, axes).is_empty()) return false;
  if (loop_that_may_have_ended() != nullptr && !axis.isIntegerConstantExpr(*context_)) return false;
  refuse(axis.getExprLoc(),
         fmt::format("there is no axis {} in {} dimensions", static_cast<std::int64_t>(value.lower),
                     function_->dimensions),
         function_->dimensions == 2 ? "the axes are 0 and 1" : "the axes are 0, 1 and 2");
}

/// The boxes by which a method of In may step.
std::vector<Offsets> Interpreter::offsets_of(const MethodCall& call, bool& is_proved) {
  for (const Expr* argument : call.arguments)
    if (const auto* cut = dyn_cast<ImplicitCastExpr>(argument);
        cut != nullptr && cut->getCastKind() == CK_FloatingToIntegral)
      if (llvm::APFloat real(0.0); cut->getSubExpr()->EvaluateAsFloat(real, *context_) && !real.isInteger())
        refuse(argument->getExprLoc(), "an offset is a whole number of points",
               "for a value between points, average its neighbours, or keep it in a field on the faces");
  Offsets given{};
  const std::vector<Value> values = evaluate_all(call.arguments);
  for (std::size_t i = 0; i < values.size(); ++i) given[i] = as_interval(values[i].front(), context_->IntTy);
  if (!name_of(*call.method).ends_with("along")) return {given};
  const Interval axes = given[0];
  const Interval distance = given[1];
  is_proved = check_axis(*call.arguments[0], axes);
  std::vector<Offsets> steps;
  for (int axis = 0; axis < function_->dimensions; ++axis)
    if (axes.contains(axis)) steps.emplace_back()[axis] = distance;
  return steps;
}

void Interpreter::record_reads(const Accessor& reads, const std::optional<Interval>& components, const MethodCall& call,
                               SourceLocation place) {
  const bool is_chosen = reads.choices.size() > 1;
  for (const Accessor::Choice& read : reads.choices) {
    const auto offsets = checked_offsets(read, call, place);
    if (!offsets) continue;
    Parameter& field = function_->parameters[read.field];
    const bool varies = is_chosen || !std::ranges::all_of(*offsets, &Interval::is_exact);
    if (varies)
      block_vectorisation(place, read.field == reads.choices.front().field && read.field == reads.choices.back().field
                                     ? fmt::format("an offset of '{}' that is chosen at run time", field.name)
                                     : "a field that is chosen at run time");
    if (function_->role == Role::red_black && read.field == 0)
      if (const auto offset = first_of_own_colour(*offsets))
        refuse(
            place,
            fmt::format("'{}' may be read at ({}), which has the point's own colour and changes in the same half sweep",
                        field.name, fmt::join(offset->begin(), offset->begin() + function_->dimensions, ", ")),
            {{declaration_->getBeginLoc(),
              "read only offsets whose sum is odd, or use an [[amr::kernel]] with a second field"}});
    std::int64_t points = 1;
    for (const Interval& range : *offsets) points *= static_cast<std::int64_t>(range.upper - range.lower) + 1;
    for (int component = 0; component < std::ssize(field.components); ++component) {
      ++work_;
      if (components && !components->contains(component)) continue;
      include(field.components[component], *offsets);
      field.components[component].offset_varies |= varies;
      if (tracks_arguments_) record_stage_read(read.field, component, *offsets);
      work_ += 16 * points;
      if (work_ > most_work) count_step(place);
    }
  }
}

/// Within the stated reach. Gives nothing if that reach shows that the read does not happen.
std::optional<Offsets> Interpreter::checked_offsets(const Accessor::Choice& read, const MethodCall& call,
                                                    SourceLocation place) {
  const Interval allowed = allowed_offsets(function_->role);
  Offsets offsets = read.shift;
  for (int axis = 0; axis < function_->dimensions; ++axis) {
    const Interval found = offsets[axis];
    if (stated_reach_) offsets[axis] = intersection(found, intersection(allowed, {-*stated_reach_, *stated_reach_}));
    if (offsets[axis] == found && allowed.contains(found)) continue;
    const bool is_bounded = found.upper - found.lower <= widest_bound;
    const auto is_written_out = [&](const Expr* argument) {
      const auto value = argument->getIntegerConstantExpr(*context_);
      return value && exact_cell(*value) == Cell(found);
    };
    Jumps* loop = llvm::any_of(call.arguments, is_written_out) ? nullptr : loop_that_may_have_ended();
    if (!stated_reach_ && !is_bounded) refuse_unbounded(read, axis, call, place);
    if (!stated_reach_ || (offsets[axis].is_empty() && loop == nullptr))
      throw beyond_limit(read, axis, loop == nullptr && (found.is_exact() || intersection(found, allowed).is_empty()),
                         place);
    distrust(read.field, place);
    if (in_stage_ != nullptr) in_stage_->has_unproved_offset = true;
    if (offsets[axis].is_empty()) {
      if (!loop->read_beyond) loop->read_beyond = beyond_limit(read, axis, false, place);
      return std::nullopt;
    }
    if ((is_bounded || *stated_reach_ > allowed.upper) && !warned_.contains(users_place(place))) {
      Accessor::Choice promised = read;
      if (!is_bounded) promised.shift[axis] = intersection(found, {-*stated_reach_, *stated_reach_});
      if (promised.shift[axis] != offsets[axis]) warn(beyond_limit(promised, axis, false, place));
    }
  }
  return offsets;
}

void Interpreter::refuse_unbounded(const Accessor::Choice& read, int axis, const MethodCall& call,
                                   SourceLocation place) const {
  std::string spelling;
  Refusal::Remark fix{declaration_->getBeginLoc(),
                      fmt::format("add [[amr::reach(n)]] to state how far '{}' reads", function_->name)};
  if (!call.arguments.empty()) {
    const Expr& argument = *call.arguments[name_of(*call.method) == "along" ? 1 : axis];
    if (!argument.isIntegerConstantExpr(*context_)) {
      place = argument.getBeginLoc();
      if (grows_with_position(argument))
        fix = {place,
               "an offset counts from the point, and this one grows with the point's position. For values that lie far "
               "away, take a slice or an array on the host, and pass it as an amr::Table"};
      spelling = Lexer::getSourceText(CharSourceRange::getTokenRange(argument.getSourceRange()),
                                      context_->getSourceManager(), context_->getLangOpts());
    }
  }
  refuse(place,
         fmt::format("cannot bound the offset {}at which '{}' is read", spelling.empty() ? "" : "'" + spelling + "' ",
                     function_->parameters[read.field].name),
         {std::move(fix)});
}

/// Unless it `is_sure`, the offset may only be one that the analysis could not rule out.
Refusal Interpreter::beyond_limit(const Accessor::Choice& read, int axis, bool is_sure, SourceLocation place) const {
  const Interval offset = read.shift[axis];
  Interval allowed = allowed_offsets(function_->role);
  std::string limit = fmt::format("a stencil reaches at most {} points", max_reach);
  Refusal::Remark fix{SourceLocation(), "split the stencil into two kernels, with a field between them"};
  if (function_->role == Role::prolong) {
    limit = "a prolongation reaches at most 2 coarse points";
    fix.text = "interpolate from the offsets -2 to 2";
  } else if (function_->role == Role::restrict) {
    limit = "a restriction reads only the children, at offsets 0 and 1";
    fix.text = "count offsets from the lowest child, and smooth the field with a kernel if it needs more";
  }
  if (stated_reach_ &&
      (allowed.contains(offset) || (!is_sure && allowed.contains({-*stated_reach_, *stated_reach_})))) {
    allowed = {-*stated_reach_, *stated_reach_};
    limit = fmt::format("the stated reach is {}", *stated_reach_);
    fix = {declaration_->getBeginLoc(), is_sure ? "raise the reach, or leave it out for amrcc to find"
                                                : "raise the reach, or keep the offset within it with std::clamp"};
  } else if (!stated_reach_ && !is_sure) {
    fix = {declaration_->getBeginLoc(),
           fmt::format("add [[amr::reach(n)]] to state how far '{}' reads", function_->name)};
  }
  const auto furthest = static_cast<std::int64_t>(offset.lower < allowed.lower ? offset.lower : offset.upper);
  return remark(place,
                fmt::format("'{}' {} read at offset {} along axis {}, but {}", function_->parameters[read.field].name,
                            is_sure && offset.is_exact() ? "is" : "may be", furthest, axis, limit),
                {std::move(fix)});
}

}  // namespace amrcc
