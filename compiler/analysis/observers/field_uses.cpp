#include "analysis/observers/field_uses.hpp"

#include <algorithm>

namespace amrcc {

using namespace clang;

namespace {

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

}  // namespace

void include(ComponentUse& use, const Offsets& offsets) {
  Footprint footprint = use.read.value_or(Footprint{});
  extend(footprint, offsets);
  use.read = footprint;
  for (auto z = static_cast<int>(offsets[2].lower); z <= offsets[2].upper; ++z)
    for (auto y = static_cast<int>(offsets[1].lower); y <= offsets[1].upper; ++y)
      for (auto x = static_cast<int>(offsets[0].lower); x <= offsets[0].upper; ++x) use.offsets.insert({x, y, z});
}

std::span<ComponentUse> FieldUses::uses_at(const Address& address, std::int64_t count) const {
  const ComponentRange range = components_at(*function_, address, count);
  if (range.count == 0) return {};
  return std::span(function_->parameters[address.object].components).subspan(range.first, range.count);
}

/// An unknown pointer may lead to the point of any written field, here and in `on_store`.
void FieldUses::on_load(const Cell& pointer, std::int64_t count, SourceLocation /*place*/) {
  if (const auto* known = std::get_if<Pointer>(&pointer)) {
    for (const Address& address : known->targets)
      for (ComponentUse& use : uses_at(address, count)) use.read.emplace();
    return;
  }
  for (Parameter& field : function_->parameters)
    if (field.kind == Parameter::Kind::in_out)
      for (ComponentUse& use : field.components) use.read.emplace();
}

void FieldUses::on_store(const Cell& pointer, std::int64_t count) {
  if (const auto* known = std::get_if<Pointer>(&pointer)) {
    for (const Address& address : known->targets)
      for (ComponentUse& use : uses_at(address, count)) use.written = true;
    return;
  }
  for (Parameter& field : function_->parameters)
    for (ComponentUse& use : field.components) use.written = field.is_written();
}

void FieldUses::on_component_read(const FieldRead& read, int component) {
  ComponentUse& use = function_->parameters[read.field].components[component];
  include(use, read.offsets);
  use.offset_varies |= read.varies();
}

}  // namespace amrcc
