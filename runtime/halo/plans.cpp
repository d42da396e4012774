#include "halo/plans.hpp"

#include <algorithm>

#include "halo/block_table.hpp"
#include "halo/planner.hpp"

namespace amr::detail {
namespace {

void plan_node_sync(Planner planner, const BlockStorage& storage) {
  storage.for_each_region(Space::target, [&](const Block& block, Axes sides, int, const Box&, const View& view) {
    if (block.interfaces != 0) planner.sync_nodes(block.position, sides, view);
  });
}

void plan_filling(Planner planner, const BlockStorage& target, const Storage* kept = nullptr) {
  target.for_each_region(Space::target, [&](const Block& block, Axes, int level, const Box& box, const View& view) {
    if (kept == nullptr || kept->level(block.position) != level || kept->other_owner(block.position))
      planner.evaluate(level, box, view);
  });
}

}  // namespace

Plans::Plans(Backend& backend, const Layout& layout, const Selection& selection, const Scheme& scheme)
    : backend_(&backend), scheme_(scheme), storage_(layout, selection, scheme.nodal) {
  if (scheme.varying_boundaries != 0) boundaries_.emplace(backend, layout, scheme);
}

const HaloBufferPlan& Plans::halo_buffers(const Selection& launch, const Footprint& footprint, bool leaves_boundaries) {
  const std::tuple key(&launch, footprint, leaves_boundaries);
  if (const auto found = halo_buffers_.find(key); found != halo_buffers_.end()) return found->second;

  JobWriter writer;
  Planner planner(writer, storage_, scheme_, boundaries());
  auto [table, size, reads_far] = plan_block_table(storage_, launch, footprint, planner, leaves_boundaries);
  if (scheme_.on_gpu) table = regions_of(table, storage_, launch, footprint);
  HaloBufferPlan made{finish(writer), {*backend_, std::move(table)}, size, reads_far, launch.set};
  return halo_buffers_.emplace(key, std::move(made)).first->second;
}

const GatherPlan& Plans::gather(const UpperSideGroup& group, const Footprint& footprint) {
  const std::pair key(&group, footprint);
  if (const auto found = gathers_.find(key); found != gathers_.end()) return found->second;

  JobWriter writer;
  Planner planner(writer, storage_, scheme_, boundaries());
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

const int* Plans::upper_side_places(const Selection& launch, std::size_t group) {
  if (&launch == &storage_.selection()) return nullptr;
  auto found = upper_side_places_.find(&launch.upper_side_groups[group]);
  if (found == upper_side_places_.end()) {
    const std::vector<Block>& stored = storage_.selection().upper_side_groups[group].blocks.host();
    std::vector<int> places;
    for (const Block& block : launch.upper_side_groups[group].blocks.host())
      places.push_back(
          static_cast<int>(std::ranges::lower_bound(stored, block.slot, {}, &Block::slot) - stored.begin()));
    found = upper_side_places_.try_emplace(&launch.upper_side_groups[group], *backend_, std::move(places)).first;
  }
  return found->second.device().data();
}

void Plans::forget(const Selection& launch) {
  std::erase_if(halo_buffers_, [&](const auto& entry) { return std::get<0>(entry.first) == &launch; });
  dirichlet_plans_.erase(&launch);
  for (const UpperSideGroup& group : launch.upper_side_groups) {
    std::erase_if(gathers_, [&](const auto& entry) { return entry.first.first == &group; });
    upper_side_places_.erase(&group);
  }
}

const Plan& Plans::sync_nodes() {
  if (node_sync_) return *node_sync_;
  JobWriter writer;
  plan_node_sync(Planner(writer, storage_, scheme_, boundaries()), storage_);
  return node_sync_.emplace(finish(writer));
}

const Plan& Plans::sync_boundary_nodes() {
  if (boundary_node_sync_) return *boundary_node_sync_;
  JobWriter writer;
  for (int boundary = 0; boundary < boundary_count; ++boundary)
    if (const auto& stored = boundaries_->each[boundary]; has(scheme_.varying_boundaries, boundary))
      plan_node_sync(Planner(writer, stored->storage(), stored->scheme()), stored->storage());
  return boundary_node_sync_.emplace(finish(writer));
}

const Plan& Plans::apply_dirichlet(const Selection& blocks) {
  if (const auto found = dirichlet_plans_.find(&blocks); found != dirichlet_plans_.end()) return found->second;
  JobWriter writer;
  Planner planner(writer, storage_, scheme_, boundaries());
  storage_.for_each_region(Space::target, [&](const Block& block, Axes, int level, const Box& box, const View& view) {
    if (storage_.layout().is_in(blocks.set, block.position)) planner.apply_dirichlet(level, box, view);
  });
  return dirichlet_plans_.emplace(&blocks, finish(writer)).first->second;
}

Plan Plans::fill_from(const Storage& source, const VaryingBoundaries* boundaries, bool in_place) const {
  JobWriter writer;
  plan_filling(Planner(writer, source, scheme_, boundaries), storage_, in_place ? &source : nullptr);
  return writer.finish(*backend_, {&source, scheme_, boundaries});
}

Plan Plans::fill_boundaries_from(const VaryingBoundaries& source) const {
  JobWriter writer;
  for (int boundary = 0; boundary < boundary_count; ++boundary)
    if (has(scheme_.varying_boundaries, boundary))
      plan_filling(Planner(writer, source.each[boundary]->storage(), source.each[boundary]->scheme()),
                   boundaries_->each[boundary]->storage());
  return writer.finish(*backend_, {.boundaries = &source});
}

Plan Plans::extract(std::span<const Excerpt> excerpts, int boundary) const {
  JobWriter writer;
  Planner planner =
      boundary < 0 ? Planner(writer, storage_, scheme_, boundaries())
                   : Planner(writer, boundaries_->each[boundary]->storage(), boundaries_->each[boundary]->scheme());
  for (const auto& [level, box, to] : excerpts) planner.evaluate(level, box, to);
  return finish(writer);
}

Plan Plans::add(std::span<const Addition> additions) const {
  JobWriter writer;
  Planner planner(writer, storage_, scheme_, boundaries());
  for (const auto& [point, terms] : additions) {
    const View to = storage_.locate(point.block, point.sides, Space::target).moved(point.box.lower);
    for (const Term& term : terms)
      writer.add({.operation = Operation::add,
                  .size = point.box.size,
                  .from = {term.offset},
                  .to = to,
                  .factor = term.density});
    const int level = storage_.level(point.block);
    planner.apply_dirichlet(level, planner.in_domain(level, point), to);
  }
  return finish(writer);
}

Plan Plans::finish(JobWriter& writer) const { return writer.finish(*backend_, {&storage_, scheme_, boundaries()}); }

}  // namespace amr::detail
