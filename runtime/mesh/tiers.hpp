// The sets of blocks that take their time steps together.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "mesh/domain.hpp"

namespace amr::detail {

class Layout;

/// Cuts each level in two tiers: its rim, which is the blocks within some cells of a finer level, and its bulk. Their
/// numbers are twice the level, and one more for a rim. They serve the surface of a layered mesh too.
class Tiers {
 public:
  /// With 0 cells, every rim is empty.
  Tiers(const Layout& layout, int rim_cells);

  [[nodiscard]] int number_of(const Block& own) const { return numbers_[own.slot]; }
  /// Of the leaf of that level in which the node lies, on any rank.
  [[nodiscard]] int number_of(const Node& node, int level) const;

 private:
  const Layout* layout_;
  int rim_cells_;
  std::vector<std::uint8_t> numbers_;  ///< by slot
};

/// By default, the whole mesh.
struct Tier {
  const Tiers* all = nullptr;
  int number = 0;

  [[nodiscard]] bool is_whole() const { return all == nullptr; }
  [[nodiscard]] int level() const { return number / 2; }
  [[nodiscard]] bool is_rim() const { return number % 2 != 0; }
  [[nodiscard]] bool holds(const Block& own) const { return is_whole() || all->number_of(own) == number; }
  [[nodiscard]] bool may_hold(int block_level) const { return is_whole() || block_level == level(); }

  friend auto operator<=>(const Tier&, const Tier&) = default;
};

}  // namespace amr::detail
