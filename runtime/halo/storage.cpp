#include "halo/storage.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "fail.hpp"

namespace amr::detail {

BlockStorage::BlockStorage(const Layout& layout, const Selection& selection, Axes nodal, std::int64_t first, Tier tier)
    : layout_(&layout),
      selection_(&selection),
      tier_(tier),
      first_(first),
      size_(first + selection.room),
      region_count_(std::ssize(selection.blocks.host())) {
  for (const UpperSideGroup& group : selection.upper_side_groups) {
    const bool stored = is_subset(group.sides, nodal);
    upper_side_offsets_.push_back(stored ? size_ : -1);
    if (!stored) continue;
    size_ += std::ssize(group.blocks.host()) * volume(domain().block_size(group.grid->level, group.sides));
    region_count_ += std::ssize(group.blocks.host());
  }
  if (selection.set != nullptr) ++size_;
}

Held BlockStorage::find(const Node& node) const {
  const Found found = layout_->forest().find(node);
  if (!layout_->is_in(selection_->set, node)) return {.level = found.level, .is_stored = false};
  const Block* block = layout_->own_block(found.number);
  if (block == nullptr && layout_->forest().is_split(node, found)) return {found.level};
  Held held{found.level, true, block == nullptr, block};
  if (tier_.is_whole()) return held;
  const int tier = block != nullptr ? tier_.all->number_of(*block) : tier_.all->number_of(node, found.level);
  if (tier != tier_.number) held.other_tier = tier;
  return held;
}

View BlockStorage::locate(const Node& /*leaf*/, const Held& held, Axes sides, Space space) const {
  return held.is_stored ? locate(*held.block, sides, space) : View{size_ - 1, {}, space};
}

View BlockStorage::locate(const Block& block, Axes sides, Space space) const {
  const Index size = domain().block_size(block.level, sides);
  if (sides == 0) return packed(space, first_ + selection_->offset_of(block), size);

  for (std::size_t number = 0; number < upper_side_offsets_.size(); ++number) {
    const UpperSideGroup& group = selection_->upper_side_groups[number];
    if (group.sides != sides || group.grid->level != block.level) continue;
    const auto& blocks = group.blocks.host();
    const auto found = std::ranges::lower_bound(blocks, block.slot, {}, &Block::slot);
    if (found != blocks.end() && found->slot == block.slot && upper_side_offsets_[number] >= 0)
      return packed(space, upper_side_offsets_[number] + ((found - blocks.begin()) * volume(size)), size);
  }
  throw std::logic_error("amrcc planned to read an upper side that does not exist");
}

BlockStorage::Region BlockStorage::region(std::int64_t number, Space space) const {
  if (const std::vector<Block>& blocks = selection_->blocks.host(); number < std::ssize(blocks))
    return {&blocks[number], 0, domain().region_of(blocks[number]), locate(blocks[number], 0, space)};
  number -= std::ssize(selection_->blocks.host());
  for (std::size_t at = 0;; ++at) {
    if (upper_side_offsets_[at] < 0) continue;
    const UpperSideGroup& group = selection_->upper_side_groups[at];
    if (const std::vector<Block>& blocks = group.blocks.host(); number < std::ssize(blocks)) {
      const Box box = domain().region_of(blocks[number], group.sides);
      return {&blocks[number], group.sides, box,
              packed(space, upper_side_offsets_[at] + (number * volume(box.size)), box.size)};
    }
    number -= std::ssize(group.blocks.host());
  }
}

ArrayStorage::ArrayStorage(const Domain& domain, int level, Axes nodal, int components)
    : domain_(&domain), level_(level), components_(components) {
  for (int axis = 0; axis < 3; ++axis)
    shape_[axis] = domain.cells(axis, level) + (has(nodal, axis) && domain.has_boundaries(axis) ? 1 : 0);
}

View ArrayStorage::locate(const Node& leaf, const Held& /*held*/, Axes sides, Space space) const {
  // A restriction doubles the strides, and they must still fit.
  const double slab = 1.0 * components_ * shape_[0] * (shape_[2] > 1 ? shape_[1] : 1);
  if (2 * slab > std::numeric_limits<int>::max()) fail("an array's rows and planes must hold under 2^30 numbers");
  return interleaved(space, 0, shape_, components_).moved(domain_->region(leaf, level_, sides).lower);
}

}  // namespace amr::detail
