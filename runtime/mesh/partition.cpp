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
  std::int64_t cells_before;
  std::int64_t rank;
};

std::int64_t cells_of(const Domain& domain, const Leaf& leaf) {
  return std::int64_t{domain.layers ? domain.layers->count() : 1}
         << (domain.cut_axes() * domain.edge_log2(0, leaf.level));
}

/// A block goes to the rank in whose share its middle lies.
std::vector<Cut> cuts_in(const Forest& forest, const CurveRange& range, std::int64_t before, int ranks) {
  const Domain& domain = forest.domain();
  const std::int64_t total = forest.leaf_cells();
  std::vector<Cut> cuts;
  follow_curve(forest, range, [&](const Leaf& leaf) {
    const Int128 middle = ((Int128{2} * before) + cells_of(domain, leaf)) * ranks;
    if (cuts.empty() || middle >= Int128{2} * total * (cuts.back().rank + 1))
      cuts.push_back({key_of(domain, domain.node_of(leaf)), before, static_cast<std::int64_t>(middle / 2 / total)});
    before += cells_of(domain, leaf);
  });
  return cuts;
}

/// The starts of all ranks, and the most cells that one has. Requires cuts in the curve's order.
std::pair<std::vector<CurveKey>, std::int64_t> stretches_of(std::vector<Cut> cuts, std::int64_t total, int ranks) {
  cuts.push_back({CurveRange{}.end, total, ranks});
  std::vector<CurveKey> starts{0};
  std::int64_t busiest = 0;
  for (std::int64_t before = 0; const Cut& cut : cuts) {
    if (cut.rank < std::ssize(starts)) continue;
    starts.resize(cut.rank + 1, cut.key);
    busiest = std::max(busiest, cut.cells_before - std::exchange(before, cut.cells_before));
  }
  return {std::move(starts), busiest};
}

}  // namespace

Partition::Partition(const Forest& forest, int ranks)
    : starts_(stretches_of(ranks > 1 ? cuts_in(forest, {}, 0, ranks) : std::vector<Cut>(), 0, ranks).first) {}

Partition Partition::rebalanced(const Forest& forest, Comm& comm) const {
  if (comm.is_alone()) return *this;
  const CurveRange own = range(comm.rank());
  std::int64_t cells = 0;
  follow_curve(forest, own, [&](const Leaf& leaf) { cells += cells_of(forest.domain(), leaf); });
  const std::vector<std::int64_t> loads = comm.gather(std::vector{cells});
  const auto busiest = static_cast<double>(std::ranges::max(loads));
  const std::int64_t total = forest.leaf_cells();
  if (busiest * comm.size() <= tolerated_excess * static_cast<double>(total)) return *this;

  const std::int64_t before = std::reduce(loads.begin(), loads.begin() + comm.rank());
  auto [starts, busiest_then] =
      stretches_of(comm.gather(cuts_in(forest, own, before, comm.size())), total, comm.size());
  return busiest <= tolerated_excess * static_cast<double>(busiest_then) ? *this : Partition(std::move(starts));
}

int Partition::owner(const Domain& domain, const Node& node) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, key_of(domain, node)) - starts_.begin()) - 1;
}

}  // namespace amr::detail
