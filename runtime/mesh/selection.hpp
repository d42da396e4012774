// The blocks of a rank on which a launch runs, or that a field stores.
#pragma once

#include <cstdint>
#include <vector>

#include "device/device.hpp"
#include "mesh/box.hpp"
#include "mesh/tiers.hpp"

namespace amr::detail {

class Layout;

/// The blocks of a region: 1 or 0 for each root, by its number. A null pointer to one stands for all blocks.
using BlockSet = std::vector<std::uint8_t>;

/// The upper sides of one level that lie on the same upper sides of their blocks. A block has an upper side where it
/// meets a coarser block, and on a boundary unless a block of its own or a finer level stores those points.
struct UpperSideGroup {
  /// The points of one of them.
  [[nodiscard]] Box box_of(const Block& block) const;

  Axes sides;
  const LevelGrid* grid;
  Mirrored<Block> blocks;  ///< in the order of their slots
  Index shift{};           ///< moves the points from the upper sides to another plane of the blocks
};

struct Selection {
  const BlockSet* set = nullptr;
  Mirrored<Block> blocks{};           ///< in the order of their slots
  std::vector<CellWork> cell_work{};  ///< the same, in runs of one level
  std::size_t inner_runs = 0;         ///< how many of those runs hold inner blocks
  /// Those of a field that is nodal along every axis. All selections of a layout have the same groups.
  std::vector<UpperSideGroup> upper_side_groups{};
  std::int64_t cells = 0;
  std::int64_t room = 0;  ///< the scalars that a field holds for them, with the gaps between blocks
  /// By slot: where a block starts in a field that stores only these. Empty if that is the block's own offset.
  Mirrored<std::int64_t> offsets{};

  [[nodiscard]] std::int64_t offset_of(const Block& block) const {
    return set == nullptr ? block.offset : offsets.host()[block.slot];
  }
};

/// `set` must live as long as the result. No field stores a part of a tier, so that has no offsets.
Selection select_blocks(Backend& backend, const Layout& layout, const BlockSet* set, const Tier& tier);

}  // namespace amr::detail
