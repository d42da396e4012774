#include "launch/lags.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace amr::detail {
namespace {

constexpr std::size_t most_launches = 32;

/// Either way, since a boundary turns a read around.
int reach_of(const FieldUse& use, int axis) {
  const Footprint all = extent(use.reads);
  return std::max(-all.lower[axis], all.upper[axis]);
}

void follow(LaggedCall& launch, const LaggedCall& earlier) {
  for (std::size_t a = 0; a < launch.holders.size(); ++a)
    for (std::size_t b = 0; b < earlier.holders.size(); ++b) {
      const FieldUse& now = launch.call->kernel->fields[a];
      const FieldUse& then = earlier.call->kernel->fields[b];
      if (launch.holders[a] != earlier.holders[b] || !(writes(now) || writes(then))) continue;
      // An upper side reads the blocks around it, even of a field that is read at the point alone.
      bool leaves_block = has_nodal_field(launch.call->fields) || has_nodal_field(earlier.call->fields);
      for (int axis = 0; axis < 3; ++axis) {
        const int reach = std::max(reach_of(now, axis), reach_of(then, axis));
        if (axis > 0) launch.lag[axis] = std::max(launch.lag[axis], earlier.lag[axis] + reach);
        leaves_block |= reach > 0;
      }
      launch.block_lag = std::max(launch.block_lag, earlier.block_lag + (leaves_block ? 1 : 0));
    }
}

/// Two threads would otherwise both fill the part of a boundary's halo buffer that lies between them.
Index lag_for_corners(const HeldCall& call) {
  Index lag{};
  for (const FieldUse& use : call.kernel->fields)
    for (int axis = 1; axis < 3 && has_diagonals(extent(use.reads)); ++axis)
      lag[axis] = std::max(lag[axis], reach_of(use, axis));
  return lag;
}

}  // namespace

CallGroup first_group(std::span<const HeldCall> calls, int lag_limit) {
  CallGroup group{calls.first(0)};
  std::map<const FieldState*, const FieldState*> holders;
  std::set<const FieldState*> used;
  const auto holder = [&](const FieldState* field) -> auto& { return holders.try_emplace(field, field).first->second; };
  for (const HeldCall& call : calls) {
    if (call.kernel == nullptr) {
      std::swap(holder(call.fields[0]), holder(call.fields[1]));
    } else {
      LaggedCall launch{&call, {}, lag_for_corners(call)};
      for (const FieldState* field : call.fields) launch.holders.push_back(holder(field));
      for (const LaggedCall& earlier : group.launches) follow(launch, earlier);
      if (!group.launches.empty() &&
          (std::ranges::max(launch.lag) > lag_limit || group.launches.size() == most_launches))
        break;
      for (int axis = 1; axis < 3; ++axis)
        group.greatest_lag[axis] = std::max(group.greatest_lag[axis], launch.lag[axis]);
      for (const FieldState* field : launch.holders)
        if (used.insert(field).second) group.bytes_per_cell += field->element().bytes();
      group.avoids_boundaries |= call.kernel->sweeps || has_nodal_field(call.fields);
      group.launches.push_back(std::move(launch));
    }
    group.calls = calls.first(group.calls.size() + 1);
  }
  return group;
}

}  // namespace amr::detail
