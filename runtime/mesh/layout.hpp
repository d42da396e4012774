#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <amr/detail/watch.hpp>

#include "device/device.hpp"
#include "mesh/domain.hpp"

namespace amr::detail {

/// The rims of one level that lie on the same upper sides of their blocks. A block has a rim where it meets a coarser
/// block, and on a wall unless a block of its own or a finer level stores those points.
struct RimGroup {
  Axes sides;
  int level;
  Mirrored<Block> blocks;  ///< in the order of their slots
  Index shift{};           ///< moves the points from the rims to another plane of the blocks
};

/// Points for a kernel that runs on no cells, and where their results start.
struct Plane {
  RimGroup group;
  std::int64_t offset;
};

/// A level and a rank for each block, by its number.
struct Assignment {
  std::vector<std::int8_t> levels;
  std::vector<int> owners{};  ///< empty if there is one rank
  int rank = 0;               ///< of this process
  bool sets_border_apart = true;
};

/// The levels and the owners of all blocks, and the order in which this rank stores and runs its own. The inner blocks
/// come before those that touch another rank's. Within each kind the finest come first, and then x runs fastest.
class Layout {
 public:
  Layout(Processor& processor, const Domain& domain, Assignment assignment);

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
  [[nodiscard]] std::int64_t own_cells() const { return own_cells_; }
  [[nodiscard]] bool is_inner(const Block& block) const { return block.slot < inner_blocks_; }

  /// This rank's, in the order of their slots.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_.host(); }
  [[nodiscard]] const Block& block(const Index& position) const { return blocks()[slots_[domain_.number(position)]]; }

  /// All of them in that order, in runs of one level.
  [[nodiscard]] std::span<const CellWork> cell_work() const { return cell_work_; }
  /// How many of those runs hold inner blocks.
  [[nodiscard]] std::size_t inner_runs() const { return inner_runs_; }
  [[nodiscard]] const LevelGrid& grid(int level) const { return grids_[level]; }
  /// Those of a field that is sampled along every axis.
  [[nodiscard]] const std::vector<RimGroup>& rim_groups() const { return rim_groups_; }

  /// What a checked kernel has reported since the last call.
  [[nodiscard]] Fault take_fault(Processor& processor) const;

 private:
  void order_blocks(Processor& processor, bool sets_border_apart);
  void find_rims(Processor& processor);
  [[nodiscard]] bool has_rim(const Block& block, Axes sides) const;

  Domain domain_;
  Mirrored<std::int8_t> levels_;
  std::vector<int> owners_;
  int rank_;
  std::vector<int> levels_in_use_;
  Buffer fault_;
  Mirrored<Block> blocks_;
  std::vector<int> slots_;  ///< by block number
  std::vector<LevelGrid> grids_;
  std::vector<CellWork> cell_work_;
  std::vector<RimGroup> rim_groups_;
  std::int64_t leaf_cells_ = 0;
  std::int64_t own_cells_ = 0;
  int inner_blocks_ = 0;
  std::size_t inner_runs_ = 0;
};

}  // namespace amr::detail
