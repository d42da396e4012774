#include "mesh/partition.hpp"

#include <algorithm>
#include <bit>

#include <amr/detail/work.hpp>

namespace amr::detail {
namespace {

/// Blocks move once the busiest rank has this much more work than it would have after the move.
constexpr double tolerated_excess = 1.02;

/// The curve visits the 2^D children of a cube in Gray-code order, mirrored so that it enters at the corner `entry`,
/// and with the axes turned by `turn`.
void follow_curve(const Domain& domain, const Index& corner, int edge, Axes entry, int turn, std::vector<int>& blocks) {
  for (int axis = 0; axis < 3; ++axis)
    if (corner[axis] >= domain.blocks[axis]) return;
  if (edge == 1) return blocks.push_back(domain.number(corner));

  const int axes = domain.dimensions;
  const auto placed_gray_code = [&](unsigned number) {
    const Axes code = number ^ (number >> 1U);
    return (((code << turn) | (code >> (axes - turn))) & ((1U << axes) - 1)) ^ entry;
  };
  for (unsigned child = 0; child < 1U << axes; ++child) {
    Index inner = corner;
    for (int axis = 0; axis < axes; ++axis) inner[axis] += has(placed_gray_code(child), axis) ? edge / 2 : 0;
    const int leaves_along = child == 0 ? 0 : std::countr_one((child - 1) | 1U);
    follow_curve(domain, inner, edge / 2, placed_gray_code(child == 0 ? 0 : (child - 1) & ~1U),
                 (turn + leaves_along + 1) % axes, blocks);
  }
}

}  // namespace

std::vector<int> blocks_along_curve(const Domain& domain) {
  std::vector<int> blocks;
  blocks.reserve(domain.block_count());
  const auto edge = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ranges::max(domain.blocks))));
  follow_curve(domain, {}, edge, 0, 0, blocks);
  return blocks;
}

std::vector<int> choose_owners(const Domain& domain, std::span<const int> curve, std::span<const std::int8_t> levels,
                               int ranks, std::span<const int> present) {
  const auto weight = [&](int block) { return std::int64_t{1} << (domain.dimensions * levels[block]); };
  std::int64_t total = 0;
  for (const int block : curve) total += weight(block);

  // A block goes to the rank in whose share its middle lies.
  std::vector<int> owners(curve.size());
  std::vector<std::int64_t> loads(ranks);
  std::vector<std::int64_t> present_loads(ranks);
  std::int64_t before = 0;
  int rank = 0;
  for (const int block : curve) {
    while (Int128{(2 * before) + weight(block)} * ranks >= Int128{2 * total} * (rank + 1)) ++rank;
    owners[block] = rank;
    before += weight(block);
    loads[rank] += weight(block);
    if (!present.empty()) present_loads[present[block]] += weight(block);
  }
  const auto busiest = [](const std::vector<std::int64_t>& each) {
    return static_cast<double>(std::ranges::max(each));
  };
  if (!present.empty() && busiest(present_loads) <= tolerated_excess * busiest(loads))
    std::ranges::copy(present, owners.begin());
  return owners;
}

}  // namespace amr::detail
