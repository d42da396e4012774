// The interpreter's tracking of flows.
#include <algorithm>

#include "analysis/interpreter/interpreter.hpp"
#include "frontend/attributes.hpp"
#include "frontend/stage_signatures.hpp"

namespace amrcc {

using namespace clang;

Flows Interpreter::trace() {
  for (int number = 0; number < std::ssize(function_->parameters); ++number)
    if (const Parameter& parameter = function_->parameters[number]; parameter.is_written())
      state_.create(number, Value(parameter.components.size(),
                                  parameter.kind == Parameter::Kind::out ? Flow::zero() : Flow{0, {{number, 0}}}));
  flows_.used_by_stages.resize(function_->stages.size());
  run({});
  for (int number = 0; number < std::ssize(function_->parameters); ++number) {
    const Value* written = function_->parameters[number].is_written() ? state_.find(number) : nullptr;
    if (written == nullptr) continue;
    Flow all = Flow::zero();
    for (const Cell& component : *written) all = combined(std::move(all), as_flow(component).value_or(Flow{}));
    flows_.factors[number] = all.factors;
    flows_.uses[number] = all.uses;
    for (const auto& [source, through] : all.paths) flows_.paths.push_back({source, number, through});
  }
  return std::move(flows_);
}

void Interpreter::name_arguments(int parameter, QualType type, Value& value) {
  const auto name = [&](std::int64_t byte, std::int64_t bytes) -> Cell {
    if (flows_.arguments.size() == 8 * sizeof(ArgumentSet)) return Unknown{};
    flows_.arguments.push_back({parameter, byte, bytes});
    const ArgumentSet own = ArgumentSet{1} << (flows_.arguments.size() - 1);
    return Flow{.uses = own, .factors = own};
  };
  // A table's first member points to its entries.
  if (function_->parameters[parameter].entry_bytes > 0) {
    value.front() = name(0, 0);
    return;
  }
  for (std::int64_t cell = 0; cell < std::ssize(value); ++cell)
    for (const QualType real : {context_->DoubleTy, context_->FloatTy})
      if (const auto byte = layout_.find_part(type, cell, real))
        value[cell] = name(*byte, context_->getTypeSizeInChars(real).getQuantity());
}

ArgumentSet Interpreter::name_field(int parameter) {
  const std::vector<ComponentUse>& uses = function_->parameters[parameter].components;
  if (uses.size() != 1 || !uses.front().read || uses.front().read->directions != 0) return 0;
  const auto place =
      std::ranges::find(flows_.arguments, parameter, &Flows::Argument::parameter) - flows_.arguments.begin();
  if (place == 8 * sizeof(ArgumentSet)) return 0;
  if (place == std::ssize(flows_.arguments)) flows_.arguments.push_back({parameter, 0, 0});
  return ArgumentSet{1} << place;
}

Value Interpreter::from_mesh(Value value, const Accessor& accessor) {
  if (tracking_ != Tracking::flows) return value;
  Flow flow = accessor.choices.empty() ? Flow{} : Flow::zero();
  for (const Accessor::Choice& choice : accessor.choices) {
    const ArgumentSet own = name_field(choice.field);
    flow = combined(std::move(flow), {own, {{choice.field, 0}}, own});
  }
  std::ranges::fill(value, flow);
  return value;
}

void Interpreter::start_at_flux(const FunctionDecl& function, Value& result) {
  if (tracking_ != Tracking::flows || helper_role(function) != HelperRole::flux) return;
  const std::uint32_t definition = describe_stage(function).definition;
  ArgumentSet uses = 0;
  for (const Cell& number : result) uses |= as_flow(number).value_or(Flow{~ArgumentSet{0}}).uses;
  Flow flow{uses};
  for (int stage = 0; stage < std::ssize(function_->stages); ++stage) {
    if (function_->stages[stage].definition != definition) continue;
    flows_.used_by_stages[stage] |= uses;
    flow.paths.push_back({static_cast<int>(function_->parameters.size()) + stage, 0});
  }
  std::ranges::fill(result, flow);
}

}  // namespace amrcc
