#include "halo/plans.hpp"

#include "halo/block_table.hpp"
#include "halo/planner.hpp"

namespace amr::detail {

Plans::Plans(Processor& processor, const Layout& layout, const Scheme& scheme)
    : processor_(&processor), scheme_(scheme), storage_(layout, scheme.sampled) {}

const StripPlan& Plans::strips(const Footprint& footprint) {
  if (const auto found = strips_.find(footprint); found != strips_.end()) return found->second;

  Planner planner(storage_, scheme_);
  auto [table, size] = plan_block_table(storage_.layout(), footprint, planner);
  StripPlan made{planner.finish(*processor_), {*processor_, std::move(table)}, size};
  return strips_.emplace(footprint, std::move(made)).first->second;
}

const GatherPlan& Plans::gather(std::size_t rim_group, const Footprint& footprint) {
  const std::pair key(rim_group, footprint);
  if (const auto found = gathers_.find(key); found != gathers_.end()) return found->second;

  const RimGroup& group = storage_.layout().rim_groups()[rim_group];
  Planner planner(storage_, scheme_);
  std::int64_t size = 0;
  for (const Block& block : group.blocks.host()) {
    Box box = storage_.domain().region(block.position, group.level, group.sides);
    for (int axis = 0; axis < 3; ++axis) {
      box.lower[axis] += footprint.lower[axis];
      box.size[axis] += footprint.upper[axis] - footprint.lower[axis];
    }
    planner.evaluate(group.level, box, packed(Space::target, size, box.size));
    size += volume(box.size);
  }
  return gathers_.emplace(key, GatherPlan{planner.finish(*processor_), size}).first->second;
}

const Plan& Plans::settle() {
  if (settle_) return *settle_;
  Planner planner(storage_, scheme_);
  storage_.for_each_region(Space::target, [&](const Block& block, Axes sides, int, const Box&, const View& view) {
    if (block.jumps != 0) planner.settle(block.position, sides, view);
  });
  return settle_.emplace(planner.finish(*processor_));
}

const Plan& Plans::pin() {
  if (pin_) return *pin_;
  Planner planner(storage_, scheme_);
  storage_.for_each_region(Space::target, [&](const Block&, Axes, int level, const Box& box, const View& view) {
    planner.pin(level, box, view);
  });
  return pin_.emplace(planner.finish(*processor_));
}

Plan Plans::fill_from(const Storage& source) const {
  Planner planner(source, scheme_);
  storage_.for_each_region(Space::target, [&](const Block&, Axes, int level, const Box& box, const View& view) {
    planner.evaluate(level, box, view);
  });
  return planner.finish(*processor_);
}

Plan Plans::fill_array(const ArrayStorage& target) const {
  Planner planner(storage_, scheme_);
  planner.evaluate(target.level({}), {{}, target.shape()}, target.locate({}, 0, Space::target));
  return planner.finish(*processor_);
}

}  // namespace amr::detail
