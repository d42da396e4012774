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

Int128 work_of(const Domain& domain, int level, const Workload& workload) {
  return Int128{volume(domain.block_size(level))} << workload.steps_log2(level);
}

Int128 work_of(const Forest& forest, const Workload& workload) {
  Int128 work = 0;
  for (int level = 0; level < forest.domain().levels; ++level)
    work += forest.leaves_at(level) * work_of(forest.domain(), level, workload);
  return work;
}

/// Of a block of each level.
std::vector<Int128> work_by_level(const Domain& domain, const Workload& workload) {
  std::vector<Int128> work(domain.levels);
  for (int level = 0; level < domain.levels; ++level) work[level] = work_of(domain, level, workload);
  return work;
}

/// A block goes to the rank in whose share its middle lies.
std::vector<Cut> cuts_in(const Forest& forest, const CurveRange& range, Int128 before, int ranks,
                         const Workload& workload) {
  const Domain& domain = forest.domain();
  const Int128 total = work_of(forest, workload);
  const std::vector<Int128> work = work_by_level(domain, workload);
  std::vector<Cut> cuts;
  follow_curve(forest, range, [&](const Leaf& leaf) {
    const Int128 middle = ((2 * before) + work[leaf.level]) * ranks;
    if (cuts.empty() || middle >= 2 * total * (cuts.back().rank + 1))
      cuts.push_back({key_of(domain, domain.node_of(leaf)), before, middle / 2 / total});
    before += work[leaf.level];
  });
  return cuts;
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
    : starts_(stretches_of(ranks > 1 ? cuts_in(forest, {}, 0, ranks, {}) : std::vector<Cut>(), 0, ranks).first) {}

Partition Partition::rebalanced(const Forest& forest, Comm& comm, const Workload& workload) const {
  if (comm.is_alone()) return *this;
  const CurveRange own = range(comm.rank());
  const std::vector<Int128> work = work_by_level(forest.domain(), workload);
  Int128 load = 0;
  follow_curve(forest, own, [&](const Leaf& leaf) { load += work[leaf.level]; });
  const std::vector<Int128> loads = comm.gather(std::vector{load});
  const auto busiest = static_cast<double>(std::ranges::max(loads));
  const Int128 total = work_of(forest, workload);
  if (busiest * comm.size() <= tolerated_excess * static_cast<double>(total)) return *this;

  const Int128 before = std::reduce(loads.begin(), loads.begin() + comm.rank());
  auto [starts, busiest_then] =
      stretches_of(comm.gather(cuts_in(forest, own, before, comm.size(), workload)), total, comm.size());
  return busiest <= tolerated_excess * static_cast<double>(busiest_then) ? *this : Partition(std::move(starts));
}

int Partition::owner(const Domain& domain, const Node& node) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, key_of(domain, node)) - starts_.begin()) - 1;
}

}  // namespace amr::detail
