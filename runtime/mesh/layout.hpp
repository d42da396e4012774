#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <amr/detail/watch.hpp>

#include "device/device.hpp"
#include "mesh/block_allocator.hpp"
#include "mesh/forest.hpp"
#include "mesh/selection.hpp"
#include "mesh/slots.hpp"

namespace amr::detail {

/// Points for a kernel that runs on no cells, and where their results start.
struct Plane {
  UpperSideGroup group;
  std::int64_t offset;
};

/// A forest, and this rank's part of it.
struct Assignment {
  Forest forest;
  std::vector<Leaf> own;
  /// Of a leaf, or of the first leaf in a split node. It is empty if there is one rank.
  std::function<int(const Node&)> owner{};
  int rank = 0;  ///< of this process
  bool sets_border_apart = true;
};

/// This rank's blocks, with their neighbours and their places in memory, in the order in which they run. The inner
/// blocks come before those that touch another rank's. Within each kind the finest come first, and then x runs fastest.
class Layout {
 public:
  /// Blocks may keep their offsets of the `earlier` layout.
  Layout(Backend& backend, Assignment assignment, const Layout* earlier = nullptr);

  /// Roughly, while it is being made.
  static constexpr int bytes_per_block = 400;

  [[nodiscard]] const Forest& forest() const { return forest_; }
  [[nodiscard]] const Domain& domain() const { return forest_.domain(); }
  /// As `Found` has it.
  [[nodiscard]] int level(const Node& node) const { return forest_.find(node).level; }
  [[nodiscard]] std::int64_t leaf_cells() const { return forest_.leaf_cells(); }
  /// Those that have blocks on any rank, finest first.
  [[nodiscard]] const std::vector<int>& levels_in_use() const { return levels_in_use_; }

  /// Lists that ranks work through together then keep their empty entries, so that they correspond.
  [[nodiscard]] bool is_shared() const { return static_cast<bool>(owner_); }
  [[nodiscard]] int rank() const { return rank_; }
  /// Of a leaf, or of the first leaf in a split node.
  [[nodiscard]] int owner(const Node& node) const { return is_shared() ? owner_(node) : rank_; }
  /// Of the leaf that holds the node or, if that is split, of its first leaf.
  [[nodiscard]] bool owns(const Node& node) const;
  [[nodiscard]] bool is_in(const BlockSet* set, const Node& node) const {
    return set == nullptr || (*set)[domain().root_number(node)] != 0;
  }
  [[nodiscard]] bool is_in(const BlockSet* set, const Block& block) const {
    return is_in(set, domain().node_of(block));
  }
  [[nodiscard]] bool is_inner(const Block& block) const { return block.slot < inner_blocks_; }

  /// This rank's, in the order of their slots.
  [[nodiscard]] const std::vector<Block>& blocks() const { return whole_.blocks.host(); }
  /// Null unless the node of that number is a leaf of this rank.
  [[nodiscard]] const Block* own_block(std::int64_t number) const { return at_slot(slots_.at(number)); }
  [[nodiscard]] const Block* own_block(const Node& node) const { return own_block(forest_.find(node).number); }
  /// The neighbour, if it has the same level and the same rank.
  [[nodiscard]] const Block* peer(const Block& block, int direction) const {
    const unsigned column = direction - domain().first_direction();
    const unsigned columns = domain().directions();
    return column < columns ? at_slot(peers_[(std::int64_t{block.slot} * columns) + column]) : nullptr;
  }

  [[nodiscard]] bool keeps_places() const { return allocator_.keeps_places; }
  /// The slot that the same block had on the earlier layout, or `Slots::none`.
  [[nodiscard]] int earlier_slot(const Block& block) const { return earlier_slots_[block.slot]; }
  /// Whether a block that has gone held that scalar of a field on the earlier layout. Requires that it keeps places.
  [[nodiscard]] bool was_vacated(std::int64_t offset) const { return was_vacated_[offset >> least_cells_log2()]; }

  [[nodiscard]] const Selection& whole() const { return whole_; }
  [[nodiscard]] const LevelGrid& grid(int level) const { return grids_[level]; }
  /// That level's grid, cut into blocks that are as large as those of the next coarser level.
  [[nodiscard]] const LevelGrid& grid_in_parents(int level) const { return grids_[domain().levels + level]; }
  /// Whether a leaf has an upper side there, in a field that is nodal along every axis.
  [[nodiscard]] bool has_upper_side(const Node& leaf, Axes sides) const;

  /// What a guard has reported since the last call.
  [[nodiscard]] Fault take_fault(Backend& backend) const;

 private:
  struct Entry;

  [[nodiscard]] const Block* at_slot(int slot) const { return slot == Slots::none ? nullptr : &blocks()[slot]; }
  [[nodiscard]] int least_cells_log2() const { return domain().cut_axes() * domain().block_cells_log2; }
  [[nodiscard]] Entry describe(const Leaf& leaf, const Layout* earlier, std::span<int> peers) const;
  [[nodiscard]] bool owns_all_beside(const Found& other, bool is_split, const Index& step) const;
  void order_blocks(Backend& backend, std::span<const Leaf> own, const Layout* earlier);
  void place_blocks(std::span<Block> blocks, const Layout* earlier);
  void find_upper_sides(Backend& backend);

  Forest forest_;
  Forest::OnDevice forest_on_device_;
  std::function<int(const Node&)> owner_;
  int rank_;
  bool sets_border_apart_;
  std::vector<int> levels_in_use_;
  Buffer fault_;
  Mirrored<double> faces_;  ///< of the layers
  Selection whole_;
  BlockAllocator allocator_;
  Slots slots_;
  std::vector<int> peers_;  ///< slots, by slot and direction
  std::vector<int> earlier_slots_;
  std::vector<bool> was_vacated_;  ///< for each stretch that is as long as a layer of the smallest block
  std::vector<LevelGrid> grids_;
  int inner_blocks_ = 0;
};

}  // namespace amr::detail
