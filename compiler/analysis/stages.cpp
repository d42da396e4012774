// The interpreter's knowledge of [[amr::stage]] and [[amr::flux]]: which calls compute one thing at several points.
#include <algorithm>

#include <clang/AST/RecordLayout.h>
#include <fmt/format.h>
#include <amr/detail/stages.hpp>

#include "analysis/interpreter.hpp"
#include "frontend/attributes.hpp"
#include "frontend/signatures.hpp"
#include "frontend/stage_signatures.hpp"

namespace amrcc {

using namespace clang;

namespace {

using amr::detail::Index;

/// A shift that is the same at every point.
std::optional<Accessor::Choice> fixed_choice(const Cell& cell) {
  const auto* accessor = std::get_if<Accessor>(&cell);
  if (accessor == nullptr || accessor->choices.size() != 1 ||
      !std::ranges::all_of(accessor->choices.front().shift, &Interval::is_exact))
    return std::nullopt;
  return accessor->choices.front();
}

Index shift_from(const Accessor::Choice& choice, const Index& origin) {
  const auto along = [&](int axis) { return static_cast<int>(choice.shift[axis].lower) - origin[axis]; };
  return {along(0), along(1), along(2)};
}

/// The byte at which an object of type `wanted` lies, `cell` cells into one of type `whole`.
std::optional<std::int64_t> find_part(const ASTContext& context, CellLayout& layout, QualType whole, std::int64_t cell,
                                      QualType wanted) {
  if (cell == 0 && context.hasSameUnqualifiedType(whole, wanted)) return 0;
  const auto within = [&](QualType part, std::int64_t first_cell, CharUnits first_byte) -> std::optional<std::int64_t> {
    if (cell < first_cell || cell >= first_cell + layout.size(part)) return std::nullopt;
    const auto byte = find_part(context, layout, part, cell - first_cell, wanted);
    return byte ? std::optional(*byte + first_byte.getQuantity()) : std::nullopt;
  };
  if (const auto* array = context.getAsConstantArrayType(whole)) {
    const QualType element = array->getElementType();
    const std::int64_t number = cell / layout.size(element);
    return within(element, number * layout.size(element), number * context.getTypeSizeInChars(element));
  }
  const CXXRecordDecl* record = whole->getAsCXXRecordDecl();
  if (record == nullptr || CellLayout::is_opaque(*record)) return std::nullopt;
  for (const CXXBaseSpecifier& base : record->bases())
    if (const auto byte =
            within(base.getType(), layout.offset(*record, base.getType()),
                   context.getASTRecordLayout(record).getBaseClassOffset(base.getType()->getAsCXXRecordDecl())))
      return byte;
  for (const FieldDecl* field : record->fields())
    if (const auto byte = field->isBitField() ? std::nullopt
                                              : within(field->getType(), layout.offset(*field),
                                                       context.toCharUnitsFromBits(context.getFieldOffset(field))))
      return byte;
  return std::nullopt;
}

bool is_mutable_reference(QualType type) {
  return type->isLValueReferenceType() && !type.getNonReferenceType().isConstQualified();
}

/// Whether two uses of one function can be told apart by the numbers of their keys that are constants.
bool differ(const Stage& a, const Stage& b) {
  return !std::ranges::equal(a.key, b.key, [](const auto& x, const auto& y) { return !x || !y || *x == *y; });
}

}  // namespace

Value Interpreter::call_stage(const FunctionDecl& function, const CallExpr& expression, std::vector<Value> arguments) {
  if (!tracks_arguments_) throw StagesFound{};
  const SourceLocation place = expression.getExprLoc();
  const bool is_flux = helper_role(function) == HelperRole::flux;
  if (is_flux && (in_stage_ != nullptr || function_->role == Role::red_black || !runs_on_cells(function_->role)))
    refuse(place,
           "an [[amr::flux]] cannot be called from a stage, a flux, a sweep, a boundary's function or a transfer",
           "move its body to a plain helper, and call that from both");
  if (in_stage_ != nullptr) in_stage_->inner.insert(describe_stage(function).definition);
  if (!state_.reached() || in_stage_ != nullptr || !runs_on_cells(function_->role))
    return invoke(function, Unknown{}, std::move(arguments), place);

  StageCalls& calls = find_stage_calls(function, expression, arguments);
  calls.may_be_skipped |= !is_certain();
  const auto referred = [&] {
    std::vector<Value> values;
    for (unsigned number = 0; number < function.getNumParams(); ++number)
      if (const QualType type = function.getParamDecl(number)->getType(); is_mutable_reference(type))
        values.push_back(load(arguments[number].front(), type.getNonReferenceType(), place));
    return values;
  };
  const std::vector<Value> before = calls.obstacle ? std::vector<Value>() : referred();
  in_stage_ = &calls;
  Value result = invoke(function, Unknown{}, arguments, place);
  in_stage_ = nullptr;
  if (!calls.obstacle && state_.reached() && referred() != before)
    calls.obstacle = remark(place, "it changes an argument", {{SourceLocation(), "take its arguments by value"}});
  return result;
}

Interpreter::StageCalls& Interpreter::find_stage_calls(const FunctionDecl& function, const CallExpr& expression,
                                                       const std::vector<Value>& arguments) {
  StageCalls calls{.stage = describe_stage(function), .function = &function, .place = expression.getExprLoc()};
  const auto value_of = [&](unsigned number) {
    const QualType type = function.getParamDecl(number)->getType();
    return type->isReferenceType() ? load(arguments[number].front(), type.getNonReferenceType(), calls.place)
                                   : arguments[number];
  };
  const auto first = fixed_choice(value_of(first_input(function)).front());
  stage_origin_ = first ? shift_from(*first, {}) : Index{};

  std::vector<std::string> spelt;
  for (unsigned number = 0; number < function.getNumParams(); ++number) {
    const ParmVarDecl& parameter = *function.getParamDecl(number);
    std::optional<std::int64_t> key;
    spelt.push_back(spell_stage_argument(parameter, value_of(number), *expression.getArg(number), calls.stage, key));
    if (!parameter.getName().empty()) calls.stage.key.push_back(key);
    if (parameter.getType()->isRValueReferenceType() && !spelt.back().empty())
      spelt.back() = fmt::format("static_cast<{}>({})",
                                 spell_type(parameter.getType().getNonReferenceType(), *context_), spelt.back());
    // Only the name of an accessor can be bound to it.
    const bool is_accessor =
        as_library_class(parameter.getType().getNonReferenceType()->getAsCXXRecordDecl()).has_value();
    if (is_mutable_reference(parameter.getType()) && (!is_accessor || spelt.back().ends_with(')')) && !calls.obstacle)
      calls.obstacle = remark(expression.getArg(number)->getBeginLoc(), "it may change this argument",
                              {{parameter.getLocation(), "take it by value, or by const reference"}});
    if (spelt.back().empty() && !calls.obstacle)
      calls.obstacle = remark(expression.getArg(number)->getBeginLoc(), "this argument may differ from point to point",
                              {{SourceLocation(),
                                "pass accessors and amr::Points at constant shifts, constants, and the "
                                "kernel's own arguments unchanged; compute the rest inside"}});
  }
  for (const std::int64_t argument : integer_template_arguments(function)) calls.stage.key.emplace_back(argument);
  calls.stage.invocation += fmt::format("({})", fmt::join(spelt, ", "));

  auto known = std::ranges::find(stages_, calls.stage.invocation,
                                 [](const StageCalls& other) { return other.stage.invocation; });
  if (known == stages_.end()) known = stages_.insert(stages_.end(), std::move(calls));
  known->offsets.insert(stage_origin_);
  return *known;
}

/// In terms of the kernel's parameters, at the stage's own point. Empty unless it is the same for every point.
std::string Interpreter::spell_stage_argument(const ParmVarDecl& parameter, const Value& value, const Expr& written,
                                              Stage& stage, std::optional<std::int64_t>& key) {
  const QualType type = parameter.getType().getNonReferenceType();
  const std::string type_name = spell_type(type, *context_);
  if (const auto library = as_library_class(type->getAsCXXRecordDecl())) {
    const auto choice = fixed_choice(value.front());
    if (!choice || (library->kind != Parameter::Kind::in && library->kind != Parameter::Kind::point)) return "";
    const Index shift = shift_from(*choice, stage_origin_);
    const bool is_field = library->kind == Parameter::Kind::in;
    if (is_field) key = amr::detail::key_of_field(choice->field, shift);
    if (is_field) stage.fields.insert(choice->field);
    const std::string name = is_field ? function_->parameters[choice->field].name + "_given" : Stage::point;
    return shift == Index{} ? name
                            : fmt::format("{}.shifted({})", name,
                                          fmt::join(shift.begin(), shift.begin() + function_->dimensions, ", "));
  }
  if (const auto* integer = std::get_if<Interval>(&value.front()); integer != nullptr && layout_.range(type)) {
    const Interval known = as_interval(value.front(), type);
    if (!known.is_exact()) return "";
    key = static_cast<std::int64_t>(known.lower);
    return fmt::format("static_cast<{}>({}LL)", type_name, *key);
  }
  if (llvm::APFloat real(0.0); is_real(type) && written.EvaluateAsFloat(real, *context_) && real.isFinite())
    return fmt::format("static_cast<{}>({:a})", type_name, real.convertToDouble());
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl();
      record != nullptr && record->isEmpty() && !record->isLambda() && record->isAggregate())
    return type_name + "{}";

  const auto* given = std::get_if<Given>(&value.front());
  if (given == nullptr) return "";
  for (std::int64_t cell = 0; cell < std::ssize(value); ++cell)
    if (value[cell] != Cell(Given{given->parameter, given->cell + cell})) return "";
  const QualType whole = declaration_->getParamDecl(given->parameter)->getType().getNonReferenceType();
  std::string name = function_->parameters[given->parameter].name + "_given";
  if (context_->hasSameUnqualifiedType(whole, type)) return name;
  const auto byte = find_part(*context_, layout_, whole, given->cell, type);
  return byte ? fmt::format("::amr::detail::part_at<{}>({}, {})", type_name, name, *byte) : "";
}

void Interpreter::record_stage_read(int field, int component, const Offsets& offsets) {
  if (in_stage_ == nullptr) return;
  Offsets relative = offsets;
  for (int axis = 0; axis < 3; ++axis)
    relative[axis] = {offsets[axis].lower - stage_origin_[axis], offsets[axis].upper - stage_origin_[axis]};
  std::vector<ComponentUse>& uses = in_stage_->stage.reads[field];
  uses.resize(function_->parameters[field].components.size());
  include(uses[component], relative);
}

/// Says why the calls cannot share their results, if they cannot.
void Interpreter::check_stage(StageCalls& calls) {
  const auto object = [&](const std::string& text, const char* fix) {
    if (!calls.obstacle) calls.obstacle = Refusal{{calls.place, text}, {{calls.place, fix}}};
  };
  for (const StageCalls& other : stages_)
    if (&other != &calls && other.stage.definition == calls.stage.definition && !other.obstacle &&
        !differ(other.stage, calls.stage))
      object("two uses differ in neither a field nor a constant integer", "give each use a function of its own");
  // A loop whose end amrcc does not see may add calls that are never made.
  for (const Index& call : calls.offsets)
    for (const auto& [field, uses] : calls.stage.reads)
      for (const ComponentUse& use : uses)
        for (int axis = 0; use.read && !stated_reach_ && axis < 3; ++axis)
          if (std::max(-call[axis] - use.read->lower[axis], call[axis] + use.read->upper[axis]) >
              amr::detail::max_reach)
            object("its calls may lie too far from the point", "call it in a loop of constant length");
  if (helper_role(*calls.function) != HelperRole::flux) return;
  for (int axis = 0; axis < function_->dimensions; ++axis) {
    Index next{};
    next[axis] = 1;
    if (calls.offsets == std::set{Index{}, next}) calls.stage.flux_axis = axis;
  }
  if (calls.stage.flux_axis < 0)
    object("it is not called for just the two faces of the cell along one axis",
           "call it at the point, and shifted by 1 along the axis, with the other arguments alike");
}

void Interpreter::finish_stages() {
  for (StageCalls& calls : stages_) check_stage(calls);
  std::set<std::uint32_t> plain;
  for (StageCalls& calls : stages_) {
    if (!calls.obstacle) continue;
    Refusal obstacle = *calls.obstacle;
    const bool is_flux = helper_role(*calls.function) == HelperRole::flux;
    obstacle.error.text =
        fmt::format("'{}' {}: {}", calls.function->getNameAsString(),
                    is_flux ? "cannot be a flux here" : "is computed anew at each call", obstacle.error.text);
    if (is_flux) throw obstacle;
    warn(std::move(obstacle));
    plain.insert(calls.stage.definition);
  }
  for (StageCalls& calls : stages_) {
    if (!calls.obstacle && !defuse(calls)) plain.insert(calls.stage.definition);
    if (!calls.has_checks || helper_role(*calls.function) != HelperRole::flux) continue;
    // If any kernel of the file defers the checks of this flux, its body runs at each call in all of them.
    plain.insert(calls.inner.begin(), calls.inner.end());
  }
  // A function whose results are never shared is best called as it is.
  for (const StageCalls& calls : stages_)
    if (std::ranges::none_of(stages_, [&](const StageCalls& other) {
          return other.stage.definition == calls.stage.definition && other.offsets.size() > 1;
        }))
      plain.insert(calls.stage.definition);

  // Its accessors would lead the stages inside it to results that were not computed.
  for (std::size_t before = 0; std::exchange(before, plain.size()) != plain.size();)
    for (const StageCalls& calls : stages_)
      if (plain.contains(calls.stage.definition)) plain.insert(calls.inner.begin(), calls.inner.end());

  for (StageCalls& calls : stages_)
    if (!plain.contains(calls.stage.definition)) adopt_stage(calls);
}

/// It is computed at every point of the box of its calls, so the footprints grow to that.
void Interpreter::adopt_stage(StageCalls& calls) {
  Stage& stage = calls.stage;
  stage.calls.lower = stage.calls.upper = *calls.offsets.begin();
  for (const Index& offset : calls.offsets)
    for (int axis = 0; axis < 3; ++axis) {
      stage.calls.lower[axis] = std::min(stage.calls.lower[axis], offset[axis]);
      stage.calls.upper[axis] = std::max(stage.calls.upper[axis], offset[axis]);
    }
  const Interval allowed{-amr::detail::max_reach, amr::detail::max_reach};
  for (const auto& [field, uses] : stage.reads)
    for (std::size_t component = 0; component < uses.size(); ++component)
      for (const Index& offset : uses[component].offsets) {
        Offsets box;
        for (int axis = 0; axis < 3; ++axis)
          box[axis] =
              intersection({offset[axis] + stage.calls.lower[axis], offset[axis] + stage.calls.upper[axis]}, allowed);
        include(function_->parameters[field].components[component], box);
      }
  function_->stages.push_back(std::move(stage));
}

}  // namespace amrcc
