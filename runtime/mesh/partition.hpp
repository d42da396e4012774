// Which rank has which block.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "comm/comm.hpp"
#include "mesh/curve.hpp"

namespace amr::detail {

/// How many steps each level takes.
struct Workload {
  int ratio_log2 = 0;  ///< of the steps of a level to those of the next coarser one
  int from_level = 0;

  [[nodiscard]] int steps_log2(int level) const { return std::max(level - from_level, 0) * ratio_log2; }

  friend bool operator==(const Workload&, const Workload&) = default;
};

/// The work that a block of this rank's stretch has besides its cells, counted in cells. It may be empty.
using Burden = std::function<std::int64_t(const Leaf&)>;

/// The curve, cut into a stretch of about equal work for each rank. A block belongs to the stretch in which it starts.
class Partition {
 public:
  /// It goes through all blocks, unless there is one rank.
  Partition(const Forest& forest, int ranks);

  /// For a forest that has changed. Each rank goes through its own stretch alone. The stretches stay, unless new ones
  /// would be clearly better. Collective.
  [[nodiscard]] Partition rebalanced(const Forest& forest, Comm& comm, const Workload& workload = {},
                                     const Burden& burden = {}) const;

  [[nodiscard]] CurveRange range(int rank) const { return {starts_[rank], starts_[rank + 1]}; }
  /// Of a leaf, or of the first leaf in a split node.
  [[nodiscard]] int owner(const Domain& domain, const Node& node) const;

  friend bool operator==(const Partition&, const Partition&) = default;

 private:
  explicit Partition(std::vector<CurveKey> starts) : starts_(std::move(starts)) {}

  std::vector<CurveKey> starts_;  ///< of each rank, and last the end
};

}  // namespace amr::detail
