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

/// A level for each block, and the order in which blocks are stored and run: finest first, then x fastest.
class Layout {
 public:
  /// `levels` is indexed by block number.
  Layout(Processor& processor, const Domain& domain, std::vector<std::int8_t> levels);

  /// Roughly, with the tables of the mesh that owns it.
  static constexpr int bytes_per_block = sizeof(Block) + sizeof(int) + 8;

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const std::vector<std::int8_t>& levels() const { return levels_.host(); }
  [[nodiscard]] int level(const Index& block) const { return levels()[domain_.number(block)]; }
  [[nodiscard]] std::int64_t leaf_cells() const { return leaf_cells_; }

  /// In the order of their slots.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_.host(); }
  [[nodiscard]] const Block& block(const Index& position) const { return blocks()[slots_[domain_.number(position)]]; }

  /// One entry for each level that has blocks, in the order of their slots.
  [[nodiscard]] std::span<const CellWork> cell_work() const { return cell_work_; }
  [[nodiscard]] const LevelGrid& grid(int level) const { return grids_[level]; }
  /// Those of a field that is sampled along every axis. None is empty.
  [[nodiscard]] const std::vector<RimGroup>& rim_groups() const { return rim_groups_; }

  /// What a checked kernel has reported since the last call.
  [[nodiscard]] Fault take_fault(Processor& processor) const;

 private:
  void order_blocks(Processor& processor);
  void find_rims(Processor& processor);
  [[nodiscard]] bool has_rim(const Block& block, Axes sides) const;

  Domain domain_;
  Mirrored<std::int8_t> levels_;
  Buffer fault_;
  Mirrored<Block> blocks_;
  std::vector<int> slots_;  ///< by block number
  std::vector<LevelGrid> grids_;
  std::vector<CellWork> cell_work_;
  std::vector<RimGroup> rim_groups_;
  std::int64_t leaf_cells_ = 0;
};

}  // namespace amr::detail
