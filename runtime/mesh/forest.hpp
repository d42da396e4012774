// The blocks of a mesh, as a tree in each root.
//
// Every rank holds the whole shape of the forest, in under two bits a block, and one byte a root. A halo's values come
// from blocks that need not touch its own, so each rank must be able to look any of them up. Only changes update the
// forest, and all else that belongs to a block is on its owner alone.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "device/device.hpp"
#include "mesh/domain.hpp"

namespace amr::detail {

/// A block of any rank.
struct Leaf {
  Index position;  ///< among the blocks that its level could have
  int level;
  std::int64_t number = 0;  ///< in its forest

  friend constexpr auto operator<=>(const Leaf&, const Leaf&) = default;
};

/// Each entry comes once, and has the level from before the change.
struct Changes {
  std::vector<Found> rises;
  /// With the number of a root that stays a leaf, or else of the node whose children merge.
  std::vector<Found> drops;

  [[nodiscard]] bool empty() const { return rises.empty() && drops.empty(); }
};

class Forest {
 public:
  using Visit = std::function<void(const Leaf&)>;
  /// By direction. Beyond a boundary, the number is -1.
  using Around = std::array<Found, direction_count>;

  /// `level_at(node)` gives the level of the leaf that holds the node, or any finer one if the node is split. It is
  /// asked about the roots, and then about the children of those that are split.
  Forest(const Domain& domain, const std::function<int(const Node&)>& level_at);
  Forest(const Forest&) = delete;
  Forest& operator=(const Forest&) = delete;
  Forest(Forest&&) noexcept = default;
  Forest& operator=(Forest&&) noexcept = default;
  ~Forest() = default;

  [[nodiscard]] Forest changed(const Changes& changes) const;

  /// The same blocks without their layers.
  [[nodiscard]] Forest surface() const;

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const ForestView& view() const { return view_; }
  /// All numbers are below this.
  [[nodiscard]] std::int64_t number_limit() const { return 64 * std::ssize(splits_); }
  [[nodiscard]] std::int64_t leaves_at(int level) const { return leaves_by_level_[level]; }
  [[nodiscard]] std::int64_t leaf_count() const;
  [[nodiscard]] std::int64_t leaf_cells() const;

  [[nodiscard]] Found find(const Node& node) const { return view_.find(node); }
  /// Whether what was found for `node` is that node, and is split.
  [[nodiscard]] bool is_split(const Node& node, const Found& found) const {
    return domain_.depth(found.level) > node.depth;
  }
  /// Requires that what was found for `node` is not split.
  [[nodiscard]] Leaf leaf_of(const Node& node, const Found& found) const {
    return {ancestor(node, domain_.depth(found.level)).position, found.level, found.number};
  }
  /// What `find` gives for each neighbour of the same depth. Only the directions that the mesh has count.
  [[nodiscard]] Around around(const Node& node) const;
  [[nodiscard]] int finest_level_in(const Node& root) const;

  void for_each_leaf(const Visit& visit) const { for_each_leaf_in(0, {{}, domain_.blocks}, visit); }
  /// Visits the leaves that overlap a box of nodes of that depth. It wraps on a periodic axis, where a large leaf may
  /// then come twice.
  void for_each_leaf_in(int depth, Box nodes, const Visit& visit) const;

  /// The view, and all that it points to, where a device reads them.
  struct OnDevice {
    std::array<Buffer, 3> arrays;
    Mirrored<ForestView> view;
  };
  [[nodiscard]] OnDevice mirror(Backend& backend) const;

 private:
  explicit Forest(const Domain& domain) : domain_(domain), leaves_by_level_(domain.levels) {}
  void count_splits();
  void descend(const Node& node, const Found& found, int depth, const Box& nodes, const Visit& visit) const;

  Domain domain_;
  std::vector<std::int8_t> root_levels_;
  std::vector<std::uint64_t> splits_;  ///< with a word of zeros at the end
  std::vector<std::uint32_t> splits_before_;
  std::vector<std::int64_t> leaves_by_level_;
  ForestView view_{};
};

}  // namespace amr::detail
