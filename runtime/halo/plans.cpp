#include "halo/plans.hpp"

#include <algorithm>
#include <bit>

#include "halo/exchange.hpp"
#include "halo/planner.hpp"

namespace amr::detail {
namespace {

using StoredRegion = BlockStorage::Region;

void sync_region(Planner planner, const StoredRegion& region) {
  if (region.block->interfaces != 0) planner.sync_nodes(*region.block, region.sides, region.view);
}

void fill_region(Planner planner, const StoredRegion& region) {
  planner.evaluate(region.block->level, region.box, region.view);
}

}  // namespace

Plans::Plans(Backend& backend, const Layout& layout, const Selection& selection, const Scheme& scheme, const Tier& tier)
    : backend_(&backend), scheme_(scheme), storage_(layout, selection, scheme.nodal, 0, tier) {
  if (scheme.varying_boundaries != 0) boundaries_.emplace(backend, layout, scheme);
  supply_[0] = {&storage_, &scheme_, boundaries()};
  const int dimensions = layout.domain().cut_axes();
  for (int turn = 1; scheme.tied && turn < dimensions; ++turn) {
    const Scheme other{.nodal = 1U << ((std::countr_zero(scheme.nodal) + turn) % dimensions),
                       .transfer = (*scheme.tied)[turn - 1].transfer,
                       .varying_boundaries = (*scheme.tied)[turn - 1].varying_boundaries,
                       .region = scheme.region,
                       .on_gpu = scheme.on_gpu};
    supply_[turn] = tied_.emplace_back(backend, layout, selection, other, tier).supply_[0];
  }
}

// Only the blocks of a whole cell field stay in place, and a boundary that varies is laid out anew.
void Plans::inherit(Plans& earlier) noexcept {
  if (!storage_.layout().keeps_places() || scheme_.nodal != 0 || scheme_.region != nullptr ||
      scheme_.varying_boundaries != 0 || scheme_.sharp)
    return;
  while (!earlier.halo_buffers_.empty()) {
    auto entry = earlier.halo_buffers_.extract(earlier.halo_buffers_.begin());
    if (entry.mapped().launch != nullptr) continue;
    entry.key().launch = nullptr;
    inherited_.insert(std::move(entry));
  }
}

template <class Write>
Plan Plans::plan_regions(const Supply& supply, bool of_boundaries, Write write) const {
  std::vector<std::pair<int, const BlockStorage*>> sheets;
  if (!of_boundaries) sheets.emplace_back(-1, &storage_);
  for (int boundary = 0; of_boundaries && boundary < boundary_count; ++boundary)
    if (has(scheme_.varying_boundaries, boundary)) sheets.emplace_back(boundary, &boundaries()->at(boundary).storage());
  std::int64_t regions = 0;
  for (const auto& [boundary, storage] : sheets) regions += storage->region_count();
  return plan_items(*backend_, regions, supply, [&](JobWriter& writer, std::int64_t number) {
    auto sheet = sheets.begin();
    for (; number >= sheet->second->region_count(); ++sheet) number -= sheet->second->region_count();
    const StoredRegion region = sheet->second->region(number, Space::target);
    if (sheet->second->tier().holds(*region.block)) write(Planner(writer, supply, 0, sheet->first), region);
  });
}

const HaloBufferPlan& Plans::halo_buffers(const Selection& launch, const Footprint& footprint, bool leaves_boundaries) {
  const HaloRequest request{&launch, footprint, leaves_boundaries};
  if (const auto found = halo_buffers_.find(request); found != halo_buffers_.end()) return found->second;
  const auto earlier = inherited_.extract({launch.set == nullptr ? nullptr : &launch, footprint, leaves_boundaries});
  HaloBufferPlan made = plan_halo_buffers(*backend_, storage_, supply_, request, earlier ? &earlier.mapped() : nullptr);
  return halo_buffers_.emplace(request, std::move(made)).first->second;
}

const GatherPlan& Plans::gather(const UpperSideGroup& group, const Footprint& footprint) {
  const std::pair key(&group, footprint);
  if (const auto found = gathers_.find(key); found != gathers_.end()) return found->second;

  const auto box_around = [&](const Block& block) {
    Box box = group.box_of(block);
    if (storage_.domain().dimensions == 2) box = box.with(2, 0, 1);
    for (int axis = 0; axis < 3; ++axis) {
      box.lower[axis] += footprint.lower[axis];
      box.size[axis] += footprint.upper[axis] - footprint.lower[axis];
    }
    return box;
  };
  const std::vector<Block>& blocks = group.blocks.host();
  const std::int64_t each = volume(box_around({}).size);
  Plan plan = plan_items(*backend_, std::ssize(blocks), supply_, [&](JobWriter& writer, std::int64_t number) {
    const Box box = box_around(blocks[number]);
    Planner(writer, supply_).evaluate(group.grid->level, box, packed(Space::target, number * each, box.size));
  });
  return gathers_.emplace(key, GatherPlan{std::move(plan), std::ssize(blocks) * each}).first->second;
}

const std::int64_t* Plans::upper_side_starts(const Selection& launch, std::size_t group) {
  if (&launch == &storage_.selection()) return nullptr;
  const UpperSideGroup& launched = launch.upper_side_groups[group];
  auto found = starts_.find(&launched);
  if (found == starts_.end()) {
    const std::vector<Block>& stored = storage_.selection().upper_side_groups[group].blocks.host();
    std::vector<std::int64_t> starts;
    for (const Block& block : launched.blocks.host())
      starts.push_back((std::ranges::lower_bound(stored, block.slot, {}, &Block::slot) - stored.begin()) *
                       points_in(*launched.grid, launched.sides));
    found = starts_.try_emplace(&launched, *backend_, std::move(starts)).first;
  }
  return found->second.device().data();
}

const std::int64_t* Plans::starts_under(const UpperSideGroup& tops) {
  auto found = starts_.find(&tops);
  if (found == starts_.end()) {
    std::vector<std::int64_t> starts;
    for (const Block& block : tops.blocks.host())
      starts.push_back(storage_.selection().offset_of(storage_.layout().blocks()[block.slot]));
    found = starts_.try_emplace(&tops, *backend_, std::move(starts)).first;
  }
  return found->second.device().data();
}

void Plans::forget(const Selection& launch) {
  std::erase_if(halo_buffers_, [&](const auto& entry) { return entry.first.launch == &launch; });
  dirichlet_plans_.erase(&launch);
  for (const UpperSideGroup& group : launch.upper_side_groups) {
    std::erase_if(gathers_, [&](const auto& entry) { return entry.first.first == &group; });
    starts_.erase(&group);
  }
}

const BlockBoxes& Plans::boxes(int margin) {
  return boxes_.try_emplace(margin, *backend_, storage_.layout(), margin, scheme_.nodal).first->second;
}

const Plan& Plans::fill(const BlockBoxes& boxes) {
  if (const auto found = box_fills_.find(&boxes); found != box_fills_.end()) return found->second;
  std::vector<Excerpt> excerpts;
  for (const Block& block : storage_.layout().blocks()) {
    const Box box = boxes.box_of(block);
    excerpts.push_back({block.level, box, packed(Space::target, boxes.starts().host()[block.slot], box.size)});
  }
  return box_fills_.emplace(&boxes, extract(excerpts)).first->second;
}

const Plan& Plans::sync_nodes() {
  if (!node_sync_) node_sync_ = plan_regions(supply_, false, sync_region);
  return *node_sync_;
}

const Plan& Plans::sync_boundary_nodes() {
  if (!boundary_node_sync_) boundary_node_sync_ = plan_regions(supply_, true, sync_region);
  return *boundary_node_sync_;
}

const Plan& Plans::apply_dirichlet(const Selection& blocks) {
  if (const auto found = dirichlet_plans_.find(&blocks); found != dirichlet_plans_.end()) return found->second;
  Plan plan = plan_regions(supply_, false, [&](Planner planner, const StoredRegion& region) {
    if (storage_.layout().is_in(blocks.set, *region.block))
      planner.apply_dirichlet(region.block->level, region.box, region.view);
  });
  return dirichlet_plans_.emplace(&blocks, std::move(plan)).first->second;
}

const Traffic::Sampled& Plans::samples_for(const Plan& plan, int tier) const {
  Traffic::Sampled& samples = plan.traffic().sampled[tier];
  if (!samples.fetch) samples.fetch = plan_packing(*backend_, supply_, std::exchange(samples.wanted.requests, {}));
  return samples;
}

std::int64_t Plans::points_in_tier() {
  if (points_in_tier_ >= 0) return points_in_tier_;
  constexpr std::int64_t longest = 2048;
  std::int64_t points = 0;
  stretches_.clear();
  for (std::int64_t number = 0; number < storage_.region_count(); ++number) {
    const StoredRegion region = storage_.region(number, Space::source);
    if (!storage_.tier().holds(*region.block)) continue;
    const std::int64_t size = volume(region.box.size);
    for (std::int64_t at = 0; at < size; at += longest)
      stretches_.push_back({region.view.offset + at, std::min(longest, size - at)});
    points += size;
  }
  return points_in_tier_ = points;
}

const Plan& Plans::copy(Copy kind) {
  if (const auto found = copies_.find(kind); found != copies_.end()) return found->second;
  points_in_tier();
  std::vector<std::int64_t> packed_starts{0};
  for (const Stretch& stretch : stretches_) packed_starts.push_back(packed_starts.back() + stretch.size);
  const auto write = [&](JobWriter& writer, std::int64_t number) {
    const Index row{static_cast<int>(stretches_[number].size), 1, 1};
    const View own = packed(Space::source, stretches_[number].offset, row);
    const View other = packed(Space::target, kind == Copy::exchange ? own.offset : packed_starts[number], row);
    const auto move = [&](const View& from, const View& to) {
      writer.note_overwriting();
      writer.add({.size = row, .from = from, .to = to});
    };
    const View held = kind == Copy::exchange ? writer.scratch(row, 0) : own;
    if (kind == Copy::exchange) move(own, held);
    if (kind != Copy::save) move(other, own);
    if (kind != Copy::restore) move(held, other);
    writer.end_task();
  };
  return copies_.emplace(kind, plan_items(*backend_, std::ssize(stretches_), {}, write)).first->second;
}

Plan Plans::fill_from(const Plans& earlier, bool in_place) const {
  return plan_regions(earlier.supply_, false, [&](Planner planner, const StoredRegion& region) {
    if (!in_place || storage_.layout().earlier_slot(*region.block) == Slots::none) fill_region(planner, region);
  });
}

Plan Plans::fill_from(const ArrayStorage& array) const {
  return plan_regions({Source{&array, &scheme_, boundaries()}}, false, fill_region);
}

Plan Plans::fill_boundaries_from(const Plans& source) const { return plan_regions(source.supply_, true, fill_region); }

Plan Plans::extract(std::span<const Excerpt> excerpts, int boundary) const {
  return plan_items(*backend_, std::ssize(excerpts), supply_, [&](JobWriter& writer, std::int64_t number) {
    const auto& [level, box, to] = excerpts[number];
    Planner(writer, supply_, 0, boundary).evaluate(level, box, to);
  });
}

Plan Plans::add(std::span<const Addition> additions) const {
  return plan_items(*backend_, std::ssize(additions), supply_, [&](JobWriter& writer, std::int64_t number) {
    const auto& [point, terms] = additions[number];
    const Block& block = *storage_.layout().own_block(point.node);
    if (!storage_.tier().holds(block)) return;
    const View to = storage_.locate(block, point.sides, Space::target).moved(point.box.lower);
    for (const Term& term : terms)
      writer.add({.operation = Operation::add,
                  .size = point.box.size,
                  .from = {term.offset},
                  .to = to,
                  .factor = term.density});
    Planner planner(writer, supply_);
    planner.apply_dirichlet(block.level, planner.in_domain(block.level, point), to);
  });
}

}  // namespace amr::detail
