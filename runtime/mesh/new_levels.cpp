#include "mesh/new_levels.hpp"

#include <algorithm>
#include <utility>

namespace amr::detail {
namespace {

using Levels = std::vector<std::int8_t>;

constexpr std::int8_t no_target = -1;

/// Gives each block the highest of the targets within `buffer` blocks along `axis`.
Levels spread(const Domain& domain, const Levels& targets, int axis, int buffer) {
  const int count = domain.blocks[axis];
  const int reach = std::min(buffer, count - 1);
  Levels result = targets;
  for (int number = 0; number < domain.block_count(); ++number) {
    if (targets[number] == no_target) continue;
    Index block = domain.position(number);
    const int centre = block[axis];
    for (int at = centre - reach; at <= centre + reach; ++at) {
      if (!domain.periodic[axis] && (at < 0 || at >= count)) continue;
      block[axis] = (at + count) % count;
      std::int8_t& target = result[domain.number(block)];
      target = std::max(target, targets[number]);
    }
  }
  return result;
}

Levels refinement_targets(const Domain& domain, std::span<const std::int8_t> levels, std::span<const Mark> marks,
                          int buffer) {
  Levels targets(levels.size(), no_target);
  for (std::size_t number = 0; number < levels.size(); ++number)
    if (marks[number] == Mark::refine)
      targets[number] = static_cast<std::int8_t>(std::min(levels[number] + 1, domain.levels - 1));
  if (buffer > 0)
    for (int axis = 0; axis < domain.dimensions; ++axis) targets = spread(domain, targets, axis, buffer);
  return targets;
}

/// Raises the blocks below their targets, and then those that the one-level rule drags along.
Levels raise(const Domain& domain, std::span<const std::int8_t> levels, const Levels& targets) {
  Levels raised(levels.begin(), levels.end());
  std::vector<int> pending;
  const auto rise = [&](int number) {
    ++raised[number];
    pending.push_back(number);
  };
  for (int number = 0; number < domain.block_count(); ++number)
    if (levels[number] < targets[number]) rise(number);
  while (!pending.empty()) {
    const int number = pending.back();
    pending.pop_back();
    domain.for_each_neighbour(domain.position(number), [&](int, int other) {
      if (raised[other] + 1 < raised[number]) rise(other);
    });
  }
  return raised;
}

}  // namespace

std::vector<std::int8_t> new_levels(const Domain& domain, std::span<const std::int8_t> levels,
                                    std::span<const Mark> marks, const RegridOptions& options) {
  const Levels targets = refinement_targets(domain, levels, marks, options.buffer);
  const Levels raised = raise(domain, levels, targets);
  Levels result = raised;
  for (int number = 0; options.coarsen && number < domain.block_count(); ++number) {
    const std::int8_t level = levels[number];
    if (marks[number] != Mark::coarsen || level == 0 || raised[number] != level || level <= targets[number]) continue;
    bool beside_finer = false;
    domain.for_each_neighbour(domain.position(number), [&](int, int other) { beside_finer |= raised[other] > level; });
    if (!beside_finer) --result[number];
  }
  return result;
}

}  // namespace amr::detail
