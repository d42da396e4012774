#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <amr/detail/watch.hpp>

#include "device/device.hpp"
#include "mesh/block_allocator.hpp"
#include "mesh/domain.hpp"
#include "mesh/selection.hpp"

namespace amr::detail {

/// Points for a kernel that runs on no cells, and where their results start.
struct Plane {
  UpperSideGroup group;
  std::int64_t offset;
};

/// A level and a rank for each block, by its number.
struct Assignment {
  std::vector<std::int8_t> levels;
  std::vector<int> owners{};  ///< empty if there is one rank
  int rank = 0;               ///< of this process
  bool sets_border_apart = true;
};

/// The levels and the owners of all blocks, and the order in which this rank runs its own. The inner blocks
/// come before those that touch another rank's. Within each kind the finest come first, and then x runs fastest.
class Layout {
 public:
  /// Blocks may keep their offsets of the `earlier` layout.
  Layout(Backend& backend, const Domain& domain, Assignment assignment, const Layout* earlier = nullptr);

  /// Roughly, with the tables of the mesh that owns it.
  static constexpr int bytes_per_block = sizeof(Block) + sizeof(int) + 8;

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const std::vector<std::int8_t>& levels() const { return levels_.host(); }
  [[nodiscard]] int level(const Index& block) const { return levels()[domain_.number(block)]; }
  [[nodiscard]] std::int64_t leaf_cells() const { return leaf_cells_; }
  /// Those that have blocks on any rank, finest first.
  [[nodiscard]] const std::vector<int>& levels_in_use() const { return levels_in_use_; }

  /// Lists that ranks work through together then keep their empty entries, so that they correspond.
  [[nodiscard]] bool is_shared() const { return !owners_.empty(); }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] const std::vector<int>& owners() const { return owners_; }
  [[nodiscard]] int owner(const Index& block) const { return is_shared() ? owners_[domain_.number(block)] : rank_; }
  [[nodiscard]] bool owns(const Index& block) const { return owner(block) == rank_; }
  [[nodiscard]] bool is_in(const BlockSet* set, const Index& block) const {
    return set == nullptr || (*set)[domain_.number(block)] != 0;
  }
  [[nodiscard]] bool is_inner(const Block& block) const { return block.slot < inner_blocks_; }

  /// This rank's, in the order of their slots.
  [[nodiscard]] const std::vector<Block>& blocks() const { return whole_.blocks.host(); }
  [[nodiscard]] const Block& block(const Index& position) const { return blocks()[slots_[domain_.number(position)]]; }
  /// Null if the block of that number is another rank's.
  [[nodiscard]] const Block* own_block(int number) const {
    return slots_[number] < 0 ? nullptr : &blocks()[slots_[number]];
  }

  [[nodiscard]] bool keeps_places() const { return allocator_.keeps_places; }
  [[nodiscard]] const Selection& whole() const { return whole_; }
  [[nodiscard]] const LevelGrid& grid(int level) const { return grids_[level]; }
  /// Whether the block has an upper side there, in a field that is nodal along every axis.
  [[nodiscard]] bool has_upper_side(const Index& block, Axes sides) const;

  /// What a guard has reported since the last call.
  [[nodiscard]] Fault take_fault(Backend& backend) const;

 private:
  void order_blocks(Backend& backend, bool sets_border_apart, const Layout* earlier);
  void place_blocks(std::span<Block> blocks, const Layout* earlier);
  [[nodiscard]] std::int64_t cells_at(int level) const { return volume(domain_.region({}, level).size); }
  void find_upper_sides(Backend& backend);

  Domain domain_;
  Mirrored<std::int8_t> levels_;
  std::vector<int> owners_;
  int rank_;
  std::vector<int> levels_in_use_;
  Buffer fault_;
  Selection whole_;
  BlockAllocator allocator_;
  std::vector<int> slots_;  ///< by block number
  std::vector<LevelGrid> grids_;
  std::int64_t leaf_cells_ = 0;
  int inner_blocks_ = 0;
};

}  // namespace amr::detail
