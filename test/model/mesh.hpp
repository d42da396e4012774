#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/index.hpp"
#include "model/number.hpp"

namespace model {

struct MeshOptions {
  int dimensions = 2;
  Index blocks{1, 1, 1};
  int block_cells = 4;
  int levels = 1;
  int start_level = 0;
  std::array<double, 3> lower{0, 0, 0};
  std::array<double, 3> upper{1, 1, 1};
  std::array<bool, 3> periodic{};
  int max_block_cells = 1024;
};

/// From the weakest to the strongest.
enum class Mark : std::uint8_t { none, coarsen, keep, refine };

/// The domain is cut into tiles, which are as small as a block can be. Each holds the level and the mark of its block.
class Mesh {
 public:
  explicit Mesh(const MeshOptions& options);

  [[nodiscard]] const MeshOptions& options() const { return options_; }
  [[nodiscard]] int dimensions() const { return options_.dimensions; }
  [[nodiscard]] int edge(int level) const { return std::min(options_.block_cells << level, options_.max_block_cells); }
  [[nodiscard]] int cells(int axis, int level) const { return options_.blocks[axis] * options_.block_cells << level; }
  [[nodiscard]] Number spacing(int axis, int level) const;
  /// How many distinct points of a centring the domain has along each axis.
  [[nodiscard]] Index extent(int level, const Nodal& nodal) const;

  [[nodiscard]] const Index& tiles() const { return tiles_; }
  [[nodiscard]] int level(const Index& tile) const { return levels_[flatten(tile, tiles_)]; }
  [[nodiscard]] Index root_of(const Index& tile) const;
  [[nodiscard]] bool has_blocks_at(int level) const;
  [[nodiscard]] std::int64_t leaf_cells() const;
  [[nodiscard]] std::int64_t block_count() const { return std::ssize(blocks()); }
  /// The tile in the lower corner of a cell.
  [[nodiscard]] Index tile_of(int level, const Index& cell) const;
  /// The level of the finest block that touches a point, and nothing for a point beyond a boundary.
  [[nodiscard]] std::optional<int> owner(int level, const Index& point, const Nodal& nodal) const;

  /// Marks the block that holds the tile.
  void mark(const Index& tile, Mark mark);
  void mark_root(const Index& root, Mark mark);
  /// Returns whether a level changed.
  bool regrid(int buffer, bool coarsen);

 private:
  struct Block {
    Index corner;  ///< its lowest tile
    int level;
  };

  /// Along a block's edge.
  [[nodiscard]] int tiles_in(int level) const;
  [[nodiscard]] std::vector<Block> blocks() const;
  /// The block of that level that would hold the tile.
  [[nodiscard]] Block block_at(const Index& tile, int level) const;
  /// The tile at a position that may lie in a periodic image, and nothing beyond a boundary.
  [[nodiscard]] std::optional<int> tile_number(Index tile) const;
  /// Those of the block, and those within `distance` tiles of it.
  [[nodiscard]] std::vector<int> tiles_within(int distance, const Block& block) const;
  [[nodiscard]] int finest_around(const std::vector<int>& levels, const Block& block) const;
  void set(std::vector<int>& levels, const Block& block, int level) const;

  MeshOptions options_;
  Index tiles_{1, 1, 1};
  std::vector<int> levels_;
  std::vector<Mark> marks_;
};

}  // namespace model
