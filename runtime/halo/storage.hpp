// Where the values of a field lie.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <amr/detail/jobs.hpp>

#include "mesh/layout.hpp"

namespace amr::detail {

/// A box without gaps, x fastest.
constexpr View packed(Space space, std::int64_t offset, const Index& size) {
  return {offset, {1, size[0], size[2] > 1 ? size[0] * size[1] : 0}, space};
}

/// The same with the components of a point side by side. `offset` counts points.
constexpr View interleaved(Space space, std::int64_t offset, const Index& size, int components) {
  View view = packed(space, offset * components, size);
  for (int& stride : view.stride) stride *= components;
  return view;
}

class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = default;
  Storage& operator=(const Storage&) = default;
  Storage(Storage&&) = default;
  Storage& operator=(Storage&&) = default;
  virtual ~Storage() = default;

  [[nodiscard]] virtual const Domain& domain() const = 0;
  [[nodiscard]] virtual int level(const Index& block) const = 0;
  /// If not, no rank does, and `locate` gives zeros.
  [[nodiscard]] virtual bool stores(const Index& /*block*/) const { return true; }
  /// The rank that stores the block, if that is not this one.
  [[nodiscard]] virtual std::optional<int> other_owner(const Index& /*block*/) const { return std::nullopt; }
  /// The cells of a block of this rank or, with `sides`, its upper side there, which must exist.
  [[nodiscard]] virtual View locate(const Index& block, Axes sides, Space space) const = 0;
};

/// One component of a field: its blocks, and then the upper sides that its centring has. Upper sides lie apart so that
/// rows stay powers of two, and so that one table of offsets serves every field. A confined field ends in a zero.
class BlockStorage final : public Storage {
 public:
  BlockStorage(const Layout& layout, const Selection& selection, Axes nodal, std::int64_t first = 0);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const Selection& selection() const { return *selection_; }
  [[nodiscard]] const Domain& domain() const override { return layout_->domain(); }
  [[nodiscard]] bool stores(const Index& block) const override { return layout_->is_in(selection_->set, block); }
  [[nodiscard]] int level(const Index& block) const override { return layout_->level(block); }
  [[nodiscard]] std::optional<int> other_owner(const Index& block) const override {
    return layout_->owns(block) || !stores(block) ? std::nullopt : std::optional(layout_->owner(block));
  }
  [[nodiscard]] View locate(const Index& block, Axes sides, Space space) const override;

  /// With the `first` scalars, which are not its own.
  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Where one of the layout's groups of upper sides starts, or -1 if this centring lacks it.
  [[nodiscard]] std::int64_t upper_side_offset(std::size_t group) const { return upper_side_offsets_[group]; }

  /// Calls `visit(block, sides, level, box, view)` for the cells of each block, and then for each upper side.
  template <class Visit>
  void for_each_region(Space space, Visit visit) const {
    for (const Block& block : selection_->blocks.host()) {
      const int block_level = level(block.position);
      const Box box = domain().region(block.position, block_level);
      visit(block, Axes{0}, block_level, box, packed(space, first_ + selection_->offset_of(block), box.size));
    }
    for (std::size_t number = 0; number < upper_side_offsets_.size(); ++number) {
      const UpperSideGroup& group = selection_->upper_side_groups[number];
      std::int64_t offset = upper_side_offsets_[number];
      if (offset < 0) continue;
      for (const Block& block : group.blocks.host()) {
        const Box box = domain().region(block.position, group.level, group.sides);
        visit(block, group.sides, group.level, box, packed(space, offset, box.size));
        offset += volume(box.size);
      }
    }
  }

 private:
  const Layout* layout_;
  const Selection* selection_;
  std::int64_t first_;
  std::vector<std::int64_t> upper_side_offsets_;
  std::int64_t size_;
};

/// The whole domain at one level, x fastest, with the components of a point side by side.
class ArrayStorage final : public Storage {
 public:
  ArrayStorage(const Domain& domain, int level, Axes nodal, int components);

  [[nodiscard]] const Domain& domain() const override { return *domain_; }
  [[nodiscard]] int level(const Index& /*block*/) const override { return level_; }
  [[nodiscard]] View locate(const Index& block, Axes sides, Space space) const override;

  [[nodiscard]] const Index& shape() const { return shape_; }

 private:
  const Domain* domain_;
  int level_;
  int components_;
  Index shape_{};
};

}  // namespace amr::detail
