#include "halo/storage.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "fail.hpp"

namespace amr::detail {

BlockStorage::BlockStorage(const Layout& layout, const Selection& selection, Axes nodal, std::int64_t first)
    : layout_(&layout), selection_(&selection), first_(first), size_(first + selection.room) {
  for (const UpperSideGroup& group : selection.upper_side_groups) {
    const bool stored = is_subset(group.sides, nodal);
    upper_side_offsets_.push_back(stored ? size_ : -1);
    if (stored) size_ += std::ssize(group.blocks.host()) * volume(domain().region({}, group.level, group.sides).size);
  }
  if (selection.set != nullptr) ++size_;
}

View BlockStorage::locate(const Index& block, Axes sides, Space space) const {
  if (!stores(block)) return {size_ - 1, {}, space};
  const Block& owner = layout_->block(block);
  const int owner_level = level(block);
  const Index size = domain().region(block, owner_level, sides).size;
  if (sides == 0) return packed(space, first_ + selection_->offset_of(owner), size);

  for (std::size_t number = 0; number < upper_side_offsets_.size(); ++number) {
    const UpperSideGroup& group = selection_->upper_side_groups[number];
    if (group.sides != sides || group.level != owner_level) continue;
    const auto& blocks = group.blocks.host();
    const auto found = std::ranges::lower_bound(blocks, owner.slot, {}, &Block::slot);
    if (found != blocks.end() && found->slot == owner.slot && upper_side_offsets_[number] >= 0)
      return packed(space, upper_side_offsets_[number] + ((found - blocks.begin()) * volume(size)), size);
  }
  throw std::logic_error("amrcc planned to read an upper side that does not exist");
}

ArrayStorage::ArrayStorage(const Domain& domain, int level, Axes nodal, int components)
    : domain_(&domain), level_(level), components_(components) {
  for (int axis = 0; axis < 3; ++axis)
    shape_[axis] = domain.cells(axis, level) + (has(nodal, axis) && domain.has_boundaries(axis) ? 1 : 0);
}

View ArrayStorage::locate(const Index& block, Axes sides, Space space) const {
  // A restriction doubles the strides, and they must still fit.
  const double slab = 1.0 * components_ * shape_[0] * (shape_[2] > 1 ? shape_[1] : 1);
  if (2 * slab > std::numeric_limits<int>::max()) fail("an array's rows and planes must hold under 2^30 numbers");
  return interleaved(space, 0, shape_, components_).moved(domain_->region(block, level_, sides).lower);
}

}  // namespace amr::detail
