#include "mesh/partition.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace amr::detail {
namespace {

/// Blocks move once the busiest rank has this much more work than it would have after the move.
constexpr double tolerated_excess = 1.02;

/// A block at which a rank's stretch may start.
struct Cut {
  CurveKey key;
  Int128 work_before;
  Int128 rank;
};

/// The work of each block.
class Scales {
 public:
  Scales(const Domain& domain, const Workload& workload, Burden burden) : burden_(std::move(burden)) {
    for (int level = 0; level < domain.levels; ++level)
      by_level_.push_back(Int128{volume(domain.block_size(level))} << workload.steps_log2(level));
  }

  [[nodiscard]] Int128 of(const Leaf& leaf) const { return by_level_[leaf.level] + (burden_ ? burden_(leaf) : 0); }
  [[nodiscard]] Int128 of_all_cells(const Forest& forest) const {
    Int128 work = 0;
    for (int level = 0; level < std::ssize(by_level_); ++level) work += forest.leaves_at(level) * by_level_[level];
    return work;
  }

 private:
  std::vector<Int128> by_level_;
  Burden burden_;
};

/// A block goes to the rank in whose share of the `total` its middle lies.
std::vector<Cut> cuts_in(const Forest& forest, const CurveRange& range, Int128 before, Int128 total, int ranks,
                         const Scales& scales) {
  const Domain& domain = forest.domain();
  std::vector<Cut> cuts;
  follow_curve(forest, range, [&](const Leaf& leaf) {
    const Int128 work = scales.of(leaf);
    const Int128 middle = ((2 * before) + work) * ranks;
    if (cuts.empty() || middle >= 2 * total * (cuts.back().rank + 1))
      cuts.push_back({key_of(domain, domain.node_of(leaf)), before, middle / 2 / total});
    before += work;
  });
  return cuts;
}

std::vector<Cut> first_cuts(const Forest& forest, int ranks) {
  const Scales scales(forest.domain(), {}, {});
  return ranks > 1 ? cuts_in(forest, {}, 0, scales.of_all_cells(forest), ranks, scales) : std::vector<Cut>();
}

/// The starts of all ranks, and the most work that one has. Requires cuts in the curve's order.
std::pair<std::vector<CurveKey>, Int128> stretches_of(std::vector<Cut> cuts, Int128 total, int ranks) {
  cuts.push_back({CurveRange{}.end, total, ranks});
  std::vector<CurveKey> starts{0};
  Int128 busiest = 0;
  for (Int128 before = 0; const Cut& cut : cuts) {
    if (cut.rank < std::ssize(starts)) continue;
    starts.resize(static_cast<std::size_t>(cut.rank) + 1, cut.key);
    busiest = std::max(busiest, cut.work_before - std::exchange(before, cut.work_before));
  }
  return {std::move(starts), busiest};
}

}  // namespace

Partition::Partition(const Forest& forest, int ranks)
    : starts_(stretches_of(first_cuts(forest, ranks), 0, ranks).first) {}

Partition Partition::rebalanced(const Forest& forest, Comm& comm, const Workload& workload,
                                const Burden& burden) const {
  if (comm.is_alone()) return *this;
  const CurveRange own = range(comm.rank());
  const Scales scales(forest.domain(), workload, burden);
  Int128 load = 0;
  follow_curve(forest, own, [&](const Leaf& leaf) { load += scales.of(leaf); });
  const std::vector<Int128> loads = comm.gather(std::vector{load});
  const auto busiest = static_cast<double>(std::ranges::max(loads));
  const Int128 total = std::reduce(loads.begin(), loads.end());
  if (busiest * comm.size() <= tolerated_excess * static_cast<double>(total)) return *this;

  const Int128 before = std::reduce(loads.begin(), loads.begin() + comm.rank());
  auto [starts, busiest_then] =
      stretches_of(comm.gather(cuts_in(forest, own, before, total, comm.size(), scales)), total, comm.size());
  return busiest <= tolerated_excess * static_cast<double>(busiest_then) ? *this : Partition(std::move(starts));
}

int Partition::owner(const Domain& domain, const Node& node) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, key_of(domain, node)) - starts_.begin()) - 1;
}

}  // namespace amr::detail
