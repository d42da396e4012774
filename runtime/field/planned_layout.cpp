#include "field/planned_layout.hpp"

#include <algorithm>

namespace amr::detail {

PlannedLayout::PlannedLayout(Backend& backend, Comm& comm, Assignment assignment, const Layout* earlier)
    : backend_(&backend),
      layout_(backend, std::move(assignment), earlier),
      exchange_(backend, comm),
      samples_(backend) {}

void PlannedLayout::inherit(PlannedLayout& earlier) noexcept {
  const auto before = earlier.plans_.find({});
  const auto now = plans_.find({});
  if (before == earlier.plans_.end() || now == plans_.end()) return;
  for (auto& [scheme, plans] : now->second)
    if (const auto found = before->second.find(scheme); found != before->second.end()) plans.inherit(found->second);
}

Plans& PlannedLayout::plans(const Scheme& scheme, const Tier& tier) {
  return plans_[tier].try_emplace(scheme, *backend_, layout_, selection(scheme.region), scheme, tier).first->second;
}

const Selection& PlannedLayout::selection(const BlockSet* set, const Tier& tier) {
  if (set == nullptr && tier.is_whole()) return layout_.whole();
  if (const auto found = selections_.find({set, tier}); found != selections_.end()) return found->second;
  return selections_.emplace(std::pair(set, tier), select_blocks(*backend_, layout_, set, tier)).first->second;
}

void PlannedLayout::forget(const BlockSet& set, PlannedLayout* surface) {
  for (auto& [tier, of_tier] : plans_)
    std::erase_if(of_tier, [&](const auto& entry) { return entry.first.region == &set; });
  for (auto found = selections_.lower_bound({&set, {}}); found != selections_.end() && found->first.first == &set;
       found = selections_.erase(found))
    for (PlannedLayout* part : {this, surface}) {
      if (part == nullptr) continue;
      for (auto& [scheme, plans] : part->plans_[found->first.second]) plans.forget(found->second);
    }
}

const std::int64_t* PlannedLayout::offsets(const Selection& blocks) {
  if (blocks.set != nullptr) return blocks.offsets.device().data();
  if (offsets_.host().size() < layout_.blocks().size()) {
    std::vector<std::int64_t> offsets(layout_.blocks().size());
    std::ranges::transform(layout_.blocks(), offsets.begin(), &Block::offset);
    offsets_ = {*backend_, std::move(offsets)};
  }
  return offsets_.device().data();
}

void PlannedLayout::forget_sharp_cells_except(const std::set<const SharpCells*>& used) {
  for (auto& [tier, of_tier] : plans_)
    std::erase_if(of_tier,
                  [&](const auto& entry) { return entry.first.sharp && !used.contains(entry.first.sharp.get()); });
}

std::byte* PlannedLayout::gather_space(std::size_t bytes) {
  if (bytes > gather_bytes_) {
    gather_space_ = backend_->allocate(bytes);
    gather_bytes_ = bytes;
  }
  return gather_space_.get();
}

const FineFaces& PlannedLayout::fine_faces(int axis) {
  return fine_faces_.try_emplace(axis, *backend_, layout_, axis).first->second;
}

const Values& PlannedLayout::flux_space(std::size_t number, Element element, std::int64_t size) {
  Values& space = flux_spaces_[{number, element.scalar_bytes}];
  if (!space.can_hold(element.components, size)) space = space.grown(*backend_, element, size);
  return space;
}

}  // namespace amr::detail
