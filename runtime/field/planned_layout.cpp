#include "field/planned_layout.hpp"

#include <algorithm>

namespace amr::detail {

PlannedLayout::PlannedLayout(Backend& backend, Comm& comm, Assignment assignment, const Layout* earlier)
    : backend_(&backend), layout_(backend, std::move(assignment), earlier), exchange_(backend, comm) {}

void PlannedLayout::inherit(PlannedLayout& earlier) noexcept {
  for (auto& [scheme, plans] : plans_)
    if (const auto found = earlier.plans_.find(scheme); found != earlier.plans_.end()) plans.inherit(found->second);
}

Plans& PlannedLayout::plans(const Scheme& scheme) {
  return plans_.try_emplace(scheme, *backend_, layout_, selection(scheme.region), scheme).first->second;
}

const Selection& PlannedLayout::selection(const BlockSet* set) {
  if (set == nullptr) return layout_.whole();
  if (const auto found = selections_.find(set); found != selections_.end()) return found->second;
  return selections_.emplace(set, select_blocks(*backend_, layout_, *set)).first->second;
}

void PlannedLayout::forget(const BlockSet& set, PlannedLayout* surface) {
  const auto found = selections_.find(&set);
  if (found == selections_.end()) return;
  std::erase_if(plans_, [&](const auto& entry) { return entry.first.region == &set; });
  for (auto& [scheme, plans] : plans_) plans.forget(found->second);
  if (surface != nullptr)
    for (auto& [scheme, plans] : surface->plans_) plans.forget(found->second);
  selections_.erase(found);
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
  std::erase_if(plans_,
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
