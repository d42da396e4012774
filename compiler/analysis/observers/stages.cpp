#include "analysis/observers/stages.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <amr/detail/stages.hpp>

#include "analysis/observers/field_uses.hpp"
#include "analysis/observers/stage_arguments.hpp"
#include "frontend/attributes.hpp"
#include "frontend/stage_signatures.hpp"

namespace amrcc {

using namespace clang;

namespace {

using amr::detail::Index;

bool is_mutable_reference(QualType type) {
  return type->isLValueReferenceType() && !type.getNonReferenceType().isConstQualified();
}

/// Whether two uses of one function can be told apart by the numbers of their keys that are constants.
bool differ(const Stage& a, const Stage& b) {
  return !std::ranges::equal(a.key, b.key, [](const auto& x, const auto& y) { return !x || !y || *x == *y; });
}

/// Its number in a `StageKey`, if that is a constant.
std::optional<std::int64_t> key_of(const StageArgument& argument) {
  if (const auto* integer = std::get_if<StageArgument::Integer>(&argument.origin)) return integer->value;
  const auto* shifted = std::get_if<StageArgument::Shifted>(&argument.origin);
  if (shifted == nullptr || !shifted->field) return std::nullopt;
  return amr::detail::key_of_field(*shifted->field, shifted->shift);
}

/// Why a stage cannot be computed with this argument at other points.
std::optional<Refusal> object_to(const Evaluation& at, const StageArgument& argument, const ParmVarDecl& parameter,
                                 SourceLocation place) {
  const bool varies = std::holds_alternative<StageArgument::Varying>(argument.origin);
  if (is_mutable_reference(parameter.getType())) {
    // Only an accessor that is not shifted has a name that can be bound to it.
    const auto* shifted = std::get_if<StageArgument::Shifted>(&argument.origin);
    const bool is_accessor = as_library_class(parameter.getType()->getPointeeCXXRecordDecl()).has_value();
    if (!is_accessor || (shifted != nullptr && shifted->shift != Index{}))
      return at.remark(place, "it may change this argument",
                       {{parameter.getLocation(), "take it by value, or by const reference"}});
  }
  if (!varies) return std::nullopt;
  return at.remark(place, "this argument may differ from point to point",
                   {{SourceLocation(),
                     "pass only constants, the kernel's own arguments unchanged, and each amr::In or amr::Point at a "
                     "constant shift, and compute the rest inside the function"}});
}

}  // namespace

void Stages::on_call(const FunctionDecl& function, const CallExpr& call, std::span<const Value> arguments) {
  const HelperRole role = helper_role(function);
  if (role == HelperRole::none) return;
  if (!tracks_arguments_) throw NeedArguments{};
  if (role == HelperRole::flux && (open_ || function_->role == Role::red_black || !runs_on_cells(function_->role)))
    at->refuse(call.getExprLoc(),
               "an [[amr::flux]] cannot be called from a stage, a flux, a red-black sweep, a boundary function, a "
               "prolongation or a restriction",
               "move its body to a plain helper, and call that from both");
  if (open_) open_->group->inner.insert(describe_stage(function).definition);
  if (!at->is_reached() || open_ || !runs_on_cells(function_->role)) return;

  open_ = join_group(function, call, arguments);
  open_->group->may_be_skipped |= !at->is_certain();
  if (!open_->group->obstacle) open_->referred = referred_values(*open_);
  hazards_->collect_into(&open_->group->hazards);
}

void Stages::on_return(const FunctionDecl& /*function*/, const CallExpr& call) {
  if (!open_ || open_->depth != at->frames().size()) return;
  hazards_->collect_into(nullptr);
  if (Group& group = *open_->group; !group.obstacle && at->is_reached() && referred_values(*open_) != open_->referred)
    group.obstacle =
        at->remark(call.getExprLoc(), "it changes an argument", {{SourceLocation(), "take its arguments by value"}});
  open_.reset();
}

std::vector<Value> Stages::referred_values(const OpenCall& call) const {
  std::vector<Value> values;
  for (unsigned number = 0; const ParmVarDecl* parameter : call.group->function->parameters()) {
    const Value& argument = call.arguments[number++];
    if (is_mutable_reference(parameter->getType()))
      values.push_back(at->peek(argument.front(), parameter->getType().getNonReferenceType()));
  }
  return values;
}

Stages::OpenCall Stages::join_group(const FunctionDecl& function, const CallExpr& call,
                                    std::span<const Value> arguments) {
  Group own{.stage = describe_stage(function), .function = &function, .place = call.getExprLoc()};
  const auto value_of = [&](unsigned number) {
    const QualType type = function.getParamDecl(number)->getType();
    return type->isReferenceType() ? at->peek(arguments[number].front(), type.getNonReferenceType())
                                   : arguments[number];
  };
  const Index origin = fixed_shift(value_of(first_input(function)).front()).value_or(Index{});
  for (unsigned number = 0; number < function.getNumParams(); ++number) {
    const ParmVarDecl& parameter = *function.getParamDecl(number);
    const Expr& written = *call.getArg(number);
    const StageArgument& argument =
        own.stage.arguments.emplace_back(describe_stage_argument(*at, parameter, value_of(number), written, origin));
    if (!parameter.getName().empty()) own.stage.key.push_back(key_of(argument));
    if (const auto* shifted = std::get_if<StageArgument::Shifted>(&argument.origin);
        shifted != nullptr && shifted->field)
      own.stage.fields.insert(*shifted->field);
    if (!own.obstacle) own.obstacle = object_to(*at, argument, parameter, written.getBeginLoc());
  }
  for (const std::int64_t argument : integer_template_arguments(function)) own.stage.key.emplace_back(argument);

  auto group = std::ranges::find_if(groups_, [&](const Group& other) {
    return other.stage.name == own.stage.name && other.stage.arguments == own.stage.arguments;
  });
  if (group == groups_.end()) group = groups_.insert(groups_.end(), std::move(own));
  group->offsets.insert(origin);
  return {&*group, origin, at->frames().size(), {arguments.begin(), arguments.end()}, {}};
}

void Stages::on_component_read(const FieldRead& read, int component) {
  if (!open_) return;
  Offsets relative{};
  for (int axis = 0; axis < function_->parameters[read.field].dimensions; ++axis)
    relative[axis] = {read.offsets[axis].lower - open_->origin[axis], read.offsets[axis].upper - open_->origin[axis]};
  std::vector<ComponentUse>& uses = open_->group->stage.reads[read.field];
  uses.resize(function_->parameters[read.field].components.size());
  include(uses[component], relative);
}

/// Says why the calls cannot share their results, if they cannot.
void Stages::check(Group& group) const {
  const auto object = [&](const std::string& text, const char* fix) {
    if (!group.obstacle) group.obstacle = Refusal{{group.place, text}, {{group.place, fix}}};
  };
  for (const Group& other : groups_)
    if (&other != &group && other.stage.definition == group.stage.definition && !other.obstacle &&
        !differ(other.stage, group.stage))
      object("two of its uses cannot be told apart, because they have the same fields and the same constant integers",
             "give each use a function of its own");
  // A loop whose end amrcc does not see may add calls that are never made.
  for (const Index& call : group.offsets)
    for (const auto& [field, uses] : group.stage.reads)
      for (const ComponentUse& use : uses)
        for (int axis = 0; use.read && !function_->stated_reach && axis < 3; ++axis)
          if (std::max(-call[axis] - use.read->lower[axis], call[axis] + use.read->upper[axis]) >
              amr::detail::max_reach)
            object("its calls may lie too far from the point", "call it in a loop of constant length");
  if (helper_role(*group.function) != HelperRole::flux) return;
  for (int axis = 0; axis < function_->dimensions; ++axis) {
    Index next{};
    next[axis] = 1;
    if (group.offsets == std::set{Index{}, next}) group.stage.flux_axis = axis;
  }
  if (group.stage.flux_axis < 0)
    object("its calls are not exactly those for the cell's two faces along one axis",
           "call it at the point, and shifted by 1 along the axis, with the other arguments alike");
}

/// Returns whether the calls can share their results in spite of their hazards, and refuses a flux that cannot.
bool Stages::defuse(Group& group) {
  std::size_t box = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::ranges::minmax(group.offsets, {}, [&](const auto& at) { return at[axis]; });
    box *= most[axis] - least[axis] + 1;
  }
  const bool is_always_called = !group.may_be_skipped && box == group.offsets.size();
  if (helper_role(*group.function) != HelperRole::flux) {
    const bool is_harmless = !group.hazards.fatal && !group.hazards.has_guards && group.hazards.divisors.empty();
    return is_harmless || (is_always_called && !group.hazards.has_unproved_offset);
  }
  if (is_always_called) return true;
  if (group.hazards.fatal) {
    Refusal refusal = *group.hazards.fatal;
    refusal.error.text =
        fmt::format("'{}' cannot be a flux here: {}", group.function->getNameAsString(), refusal.error.text);
    throw refusal;
  }
  group.stage.divisors = group.hazards.divisors;
  group.stage.defers_checks = group.hazards.has_guards;
  return true;
}

void Stages::on_finish() {
  for (Group& group : groups_) check(group);
  std::set<std::uint32_t> plain;
  for (Group& group : groups_) {
    if (!group.obstacle) continue;
    Refusal obstacle = *group.obstacle;
    const bool is_flux = helper_role(*group.function) == HelperRole::flux;
    obstacle.error.text =
        fmt::format("'{}' {}: {}", group.function->getNameAsString(),
                    is_flux ? "cannot be a flux here" : "is recomputed at each call", obstacle.error.text);
    if (is_flux) throw obstacle;
    warnings_->add(std::move(obstacle));
    plain.insert(group.stage.definition);
  }
  for (Group& group : groups_) {
    if (!group.obstacle && !defuse(group)) plain.insert(group.stage.definition);
    if (!group.hazards.has_guards || helper_role(*group.function) != HelperRole::flux) continue;
    // If any kernel of the file defers the checks of this flux, its body runs at each call in all of them.
    plain.insert(group.inner.begin(), group.inner.end());
  }
  // A function whose results are never shared is best called as it is.
  for (const Group& group : groups_)
    if (std::ranges::none_of(groups_, [&](const Group& other) {
          return other.stage.definition == group.stage.definition && other.offsets.size() > 1;
        }))
      plain.insert(group.stage.definition);

  // Its accessors would lead the stages inside it to results that were not computed.
  for (std::size_t before = 0; std::exchange(before, plain.size()) != plain.size();)
    for (const Group& group : groups_)
      if (plain.contains(group.stage.definition)) plain.insert(group.inner.begin(), group.inner.end());

  for (Group& group : groups_)
    if (!plain.contains(group.stage.definition)) adopt(group);
}

/// It is computed at every point of the box of its calls, so the footprints grow to that.
void Stages::adopt(Group& group) {
  Stage& stage = group.stage;
  stage.calls.lower = stage.calls.upper = *group.offsets.begin();
  for (const Index& offset : group.offsets)
    for (int axis = 0; axis < 3; ++axis) {
      stage.calls.lower[axis] = std::min(stage.calls.lower[axis], offset[axis]);
      stage.calls.upper[axis] = std::max(stage.calls.upper[axis], offset[axis]);
    }
  const Interval allowed{-amr::detail::max_reach, amr::detail::max_reach};
  for (const auto& [field, uses] : stage.reads)
    for (std::size_t component = 0; component < uses.size(); ++component)
      for (const Index& offset : uses[component].offsets) {
        Offsets box{};
        for (int axis = 0; axis < function_->parameters[field].dimensions; ++axis)
          box[axis] =
              intersection({offset[axis] + stage.calls.lower[axis], offset[axis] + stage.calls.upper[axis]}, allowed);
        include(function_->parameters[field].components[component], box);
      }
  function_->stages.push_back(std::move(stage));
}

}  // namespace amrcc
