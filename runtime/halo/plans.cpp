#include "halo/plans.hpp"

#include <algorithm>

#include "halo/block_table.hpp"
#include "halo/planner.hpp"

namespace amr::detail {
namespace {

void plan_settling(Planner planner, const BlockStorage& storage) {
  storage.for_each_region(Space::target, [&](const Block& block, Axes sides, int, const Box&, const View& view) {
    if (block.jumps != 0) planner.settle(block.position, sides, view);
  });
}

void plan_filling(Planner planner, const BlockStorage& target, const Storage* kept = nullptr) {
  target.for_each_region(Space::target, [&](const Block& block, Axes, int level, const Box& box, const View& view) {
    if (kept == nullptr || kept->level(block.position) != level || kept->other_owner(block.position))
      planner.evaluate(level, box, view);
  });
}

}  // namespace

Plans::Plans(Processor& processor, const Layout& layout, const Selection& selection, const Scheme& scheme)
    : processor_(&processor), scheme_(scheme), storage_(layout, selection, scheme.sampled) {
  if (scheme.varying_walls != 0) walls_.emplace(processor, layout, scheme);
}

const StripPlan& Plans::strips(const Selection& launch, const Footprint& footprint, bool leaves_boundaries) {
  const std::tuple key(&launch, footprint, leaves_boundaries);
  if (const auto found = strips_.find(key); found != strips_.end()) return found->second;

  JobWriter writer;
  Planner planner(writer, storage_, scheme_, walls());
  auto [table, size, reads_far] = plan_block_table(storage_, launch, footprint, planner, leaves_boundaries);
  if (scheme_.on_gpu) table = regions_of(table, storage_, launch, footprint);
  StripPlan made{finish(writer), {*processor_, std::move(table)}, size, reads_far, launch.set};
  return strips_.emplace(key, std::move(made)).first->second;
}

const GatherPlan& Plans::gather(const RimGroup& group, const Footprint& footprint) {
  const std::pair key(&group, footprint);
  if (const auto found = gathers_.find(key); found != gathers_.end()) return found->second;

  JobWriter writer;
  Planner planner(writer, storage_, scheme_, walls());
  std::int64_t size = 0;
  for (const Block& block : group.blocks.host()) {
    Box box = storage_.domain().region(block.position, group.level, group.sides);
    for (int axis = 0; axis < 3; ++axis) {
      box.lower[axis] += group.shift[axis] + footprint.lower[axis];
      box.size[axis] += footprint.upper[axis] - footprint.lower[axis];
    }
    planner.evaluate(group.level, box, packed(Space::target, size, box.size));
    size += volume(box.size);
  }
  return gathers_.emplace(key, GatherPlan{finish(writer), size}).first->second;
}

const int* Plans::rim_places(const Selection& launch, std::size_t group) {
  if (&launch == &storage_.selection()) return nullptr;
  auto found = rim_places_.find(&launch.rim_groups[group]);
  if (found == rim_places_.end()) {
    const std::vector<Block>& stored = storage_.selection().rim_groups[group].blocks.host();
    std::vector<int> places;
    for (const Block& block : launch.rim_groups[group].blocks.host())
      places.push_back(
          static_cast<int>(std::ranges::lower_bound(stored, block.slot, {}, &Block::slot) - stored.begin()));
    found = rim_places_.try_emplace(&launch.rim_groups[group], *processor_, std::move(places)).first;
  }
  return found->second.device().data();
}

void Plans::forget(const Selection& launch) {
  std::erase_if(strips_, [&](const auto& entry) { return std::get<0>(entry.first) == &launch; });
  pins_.erase(&launch);
  for (const RimGroup& group : launch.rim_groups) {
    std::erase_if(gathers_, [&](const auto& entry) { return entry.first.first == &group; });
    rim_places_.erase(&group);
  }
}

const Plan& Plans::settle() {
  if (settle_) return *settle_;
  JobWriter writer;
  plan_settling(Planner(writer, storage_, scheme_, walls()), storage_);
  return settle_.emplace(finish(writer));
}

const Plan& Plans::settle_walls() {
  if (settle_walls_) return *settle_walls_;
  JobWriter writer;
  for (int wall = 0; wall < wall_count; ++wall)
    if (const auto& stored = walls_->each[wall]; has(scheme_.varying_walls, wall))
      plan_settling(Planner(writer, stored->storage(), stored->scheme()), stored->storage());
  return settle_walls_.emplace(finish(writer));
}

const Plan& Plans::pin(const Selection& blocks) {
  if (const auto found = pins_.find(&blocks); found != pins_.end()) return found->second;
  JobWriter writer;
  Planner planner(writer, storage_, scheme_, walls());
  storage_.for_each_region(Space::target, [&](const Block& block, Axes, int level, const Box& box, const View& view) {
    if (storage_.layout().is_in(blocks.set, block.position)) planner.pin(level, box, view);
  });
  return pins_.emplace(&blocks, finish(writer)).first->second;
}

Plan Plans::fill_from(const Storage& source, const Walls* walls, bool in_place) const {
  JobWriter writer;
  plan_filling(Planner(writer, source, scheme_, walls), storage_, in_place ? &source : nullptr);
  return writer.finish(*processor_, {&source, scheme_, walls});
}

Plan Plans::fill_walls_from(const Walls& source) const {
  JobWriter writer;
  for (int wall = 0; wall < wall_count; ++wall)
    if (has(scheme_.varying_walls, wall))
      plan_filling(Planner(writer, source.each[wall]->storage(), source.each[wall]->scheme()),
                   walls_->each[wall]->storage());
  return writer.finish(*processor_, {.walls = &source});
}

Plan Plans::extract(std::span<const Excerpt> excerpts, int wall) const {
  JobWriter writer;
  Planner planner = wall < 0 ? Planner(writer, storage_, scheme_, walls())
                             : Planner(writer, walls_->each[wall]->storage(), walls_->each[wall]->scheme());
  for (const auto& [level, box, to] : excerpts) planner.evaluate(level, box, to);
  return finish(writer);
}

Plan Plans::add(std::span<const Addition> additions) const {
  JobWriter writer;
  Planner planner(writer, storage_, scheme_, walls());
  for (const auto& [point, terms] : additions) {
    const View to = storage_.locate(point.block, point.sides, Space::target).moved(point.box.lower);
    for (const Term& term : terms)
      writer.add({.operation = Operation::add,
                  .size = point.box.size,
                  .from = {term.offset},
                  .to = to,
                  .factor = term.density});
    const int level = storage_.level(point.block);
    planner.pin(level, planner.in_domain(level, point), to);
  }
  return finish(writer);
}

Plan Plans::finish(JobWriter& writer) const { return writer.finish(*processor_, {&storage_, scheme_, walls()}); }

}  // namespace amr::detail
