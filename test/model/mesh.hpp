#pragma once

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
};

/// From the weakest to the strongest.
enum class Mark : std::uint8_t { none, coarsen, keep, refine };

/// The level and the mark of each block.
class Mesh {
 public:
  explicit Mesh(const MeshOptions& options);

  [[nodiscard]] const MeshOptions& options() const { return options_; }
  [[nodiscard]] int dimensions() const { return options_.dimensions; }
  [[nodiscard]] int edge(int level) const { return options_.block_cells << level; }
  [[nodiscard]] int cells(int axis, int level) const { return options_.blocks[axis] * edge(level); }
  [[nodiscard]] Number spacing(int axis, int level) const;
  /// How many distinct points of a centring the domain has along each axis.
  [[nodiscard]] Index extent(int level, const Nodal& nodal) const;

  [[nodiscard]] int level(const Index& block) const { return levels_[flatten(block, options_.blocks)]; }
  [[nodiscard]] bool has_blocks_at(int level) const;
  [[nodiscard]] std::int64_t leaf_cells() const;
  [[nodiscard]] Index block_of(int level, const Index& cell) const;
  /// The level of the finest block that touches a point, and nothing for a point beyond a boundary.
  [[nodiscard]] std::optional<int> owner(int level, const Index& point, const Nodal& nodal) const;

  void mark(const Index& block, Mark mark);
  /// Returns whether a level changed.
  bool regrid(int buffer, bool coarsen);

 private:
  /// The block at a position that may lie in a periodic image, and nothing beyond a boundary.
  [[nodiscard]] std::optional<int> block_number(Index block) const;
  [[nodiscard]] std::vector<int> blocks_within(int distance, const Index& block) const;
  [[nodiscard]] int finest_neighbour(const std::vector<int>& levels, const Index& block) const;

  MeshOptions options_;
  std::vector<int> levels_;
  std::vector<Mark> marks_;
};

}  // namespace model
