#include "subcycle/arrangement.hpp"

#include <algorithm>
#include <utility>

namespace amr::detail {
namespace {

/// Calls `trade(a, b)` and swaps those two in `present`, until its origins are those of `wanted`.
template <class Trade>
void sort_origins(Arrangement& present, const Arrangement& wanted, Trade trade) {
  for (const auto& [field, origin] : wanted.origins) present.origins.try_emplace(field, field);
  for (const auto& [field, origin] : present.origins) {
    FieldState* const sought = wanted.origin_of(field);
    if (origin == sought) continue;
    FieldState* holder =
        std::ranges::find_if(present.origins, [&](auto entry) { return entry.second == sought; })->first;
    trade(*field, *holder);
    present.swap(field, holder);
  }
}

}  // namespace

void Arrangement::swap(FieldState* a, FieldState* b) {
  std::swap(origins.try_emplace(a, a).first->second, origins.try_emplace(b, b).first->second);
}

void Arranger::show(const Tier& tier, const Arrangement& arrangement) {
  mesh_->confine(tier);
  sort_origins(shown_, arrangement, [](FieldState& a, FieldState& b) { a.trade_memory(b); });
  for (const auto& [field, first] : shown_.boundaries) {
    const auto own = arrangement.boundaries.find(field);
    const std::vector<BoundaryCondition>& wanted = own != arrangement.boundaries.end() ? own->second : first;
    if (field->boundaries() != wanted) field->replace_boundaries(wanted);
  }
}

void Arranger::perform(const Action& action, Arrangement& arrangement) {
  FieldState* field = action.fields[0];
  if (action.kind == Action::Kind::swap) {
    shown_.swap(field, action.fields[1]);
    arrangement.swap(field, action.fields[1]);
  } else {
    shown_.boundaries.try_emplace(field, field->boundaries());
  }
  action.act(*field);
  if (action.kind == Action::Kind::boundary) arrangement.boundaries[field] = field->boundaries();
}

void Arranger::rearrange(const Tier& tier, Arrangement arrangement, const Arrangement& wanted) {
  sort_origins(arrangement, wanted, [&](FieldState& a, const FieldState& b) {
    show(tier, arrangement);
    copy_tier(a, Plans::Copy::exchange, b.values().array());
  });
}

void copy_tier(const FieldState& field, Plans::Copy copy, Array other) {
  const Plan& plan = field.plans().copy(copy);
  JobBatch batch = field.batch(plan, field.values().array(), other).batch;
  batch.list = plan.list();
  if (batch.list.task_count > 0) field.mesh()->backend().run(std::span(&batch, 1));
}

}  // namespace amr::detail
