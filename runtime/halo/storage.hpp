// Where the values of a field lie.
#pragma once

#include <cstdint>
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

/// What a storage has at a node.
struct Held {
  int level;  ///< as `Found` has it
  /// If not, the node lies outside the field's region, and `locate` gives zeros.
  bool is_stored = true;
  bool is_remote = false;  ///< whether it lies in a leaf that another rank stores
  const Block* block = nullptr;
  int other_tier = -1;  ///< the number of the leaf's tier, unless that is the reader's own
};

class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = default;
  Storage& operator=(const Storage&) = default;
  Storage(Storage&&) = default;
  Storage& operator=(Storage&&) = default;
  virtual ~Storage() = default;

  [[nodiscard]] virtual const Domain& domain() const = 0;
  [[nodiscard]] virtual Held find(const Node& node) const = 0;
  /// Of a leaf that is remote.
  [[nodiscard]] virtual int owner(const Node& /*leaf*/) const { return 0; }
  /// The cells of a leaf that is not remote or, with `sides`, its upper side there, which must exist.
  [[nodiscard]] virtual View locate(const Node& leaf, const Held& held, Axes sides, Space space) const = 0;
};

/// One component of a field: its blocks, and then the upper sides that its centring has. Upper sides lie apart so that
/// rows stay powers of two, and so that one table of offsets serves every field. A confined field ends in a zero.
class BlockStorage final : public Storage {
 public:
  BlockStorage(const Layout& layout, const Selection& selection, Axes nodal, std::int64_t first = 0, Tier tier = {});

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const Selection& selection() const { return *selection_; }
  /// Of the blocks that may be read where they lie.
  [[nodiscard]] const Tier& tier() const { return tier_; }
  [[nodiscard]] const Domain& domain() const override { return layout_->domain(); }
  [[nodiscard]] Held find(const Node& node) const override;
  [[nodiscard]] int owner(const Node& leaf) const override { return layout_->owner(leaf); }
  [[nodiscard]] View locate(const Node& leaf, const Held& held, Axes sides, Space space) const override;
  /// Requires that it stores the block.
  [[nodiscard]] View locate(const Block& block, Axes sides, Space space) const;

  /// With the `first` scalars, which are not its own.
  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Where one of the layout's groups of upper sides starts, or -1 if this centring lacks it.
  [[nodiscard]] std::int64_t upper_side_offset(std::size_t group) const { return upper_side_offsets_[group]; }

  /// The cells of a block, or one of its upper sides.
  struct Region {
    const Block* block;
    Axes sides;
    Box box;
    View view;
  };
  /// The cells of each block come first, and then each upper side.
  [[nodiscard]] std::int64_t region_count() const { return region_count_; }
  [[nodiscard]] Region region(std::int64_t number, Space space) const;

 private:
  const Layout* layout_;
  const Selection* selection_;
  Tier tier_;
  std::int64_t first_;
  std::vector<std::int64_t> upper_side_offsets_;
  std::int64_t size_;
  std::int64_t region_count_;
};

/// The whole domain at one level, x fastest, with the components of a point side by side.
class ArrayStorage final : public Storage {
 public:
  ArrayStorage(const Domain& domain, int level, Axes nodal, int components);

  [[nodiscard]] const Domain& domain() const override { return *domain_; }
  [[nodiscard]] Held find(const Node& /*node*/) const override { return {level_}; }
  [[nodiscard]] View locate(const Node& leaf, const Held& held, Axes sides, Space space) const override;

  [[nodiscard]] const Index& shape() const { return shape_; }

 private:
  const Domain* domain_;
  int level_;
  int components_;
  Index shape_{};
};

}  // namespace amr::detail
