#include "mesh/partition.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

namespace ranks {
namespace {

using amr::detail::Domain;
using amr::detail::Forest;
using amr::detail::Leaf;
using amr::detail::Node;
using amr::detail::Partition;

Forest uniform(const Domain& domain, int level) {
  return {domain, [&](const Node&) { return level; }};
}

TEST(Curve, StepsFromFaceToFaceThroughACubeAndItsSplitRoots) {
  for (const Domain& domain : {Domain{.dimensions = 2, .blocks = {8, 8, 1}, .levels = 3, .max_edge_log2 = 0},
                               Domain{.dimensions = 3, .blocks = {4, 4, 4}, .levels = 3, .max_edge_log2 = 0}}) {
    const std::vector<Leaf> curve = leaves_along_curve(uniform(domain, 2));
    ASSERT_EQ(curve.size(), domain.dimensions == 2 ? 32 * 32 : 16 * 16 * 16);
    for (std::size_t at = 1; at < curve.size(); ++at) {
      const auto [x, y, z] = amr::detail::difference(curve[at].position, curve[at - 1].position);
      ASSERT_EQ(std::abs(x) + std::abs(y) + std::abs(z), 1) << "at " << at;
      ASSERT_EQ(static_cast<std::size_t>(key_of(domain, domain.node_of(curve[at]))), at);
    }
  }
}

TEST(Curve, VisitsEachBlockOfAnyBoxOnce) {
  const std::vector<Leaf> curve = leaves_along_curve(uniform({.dimensions = 3, .blocks = {37, 1, 5}}, 0));
  EXPECT_EQ(curve.size(), 37 * 5);
  EXPECT_EQ(std::set(curve.begin(), curve.end()).size(), 37 * 5);
}

TEST(Owners, StayAfterASmallChangeAndAreEvenAfterALargeOne) {
  const Domain domain{.dimensions = 2, .blocks = {70, 70, 1}, .levels = 2, .max_edge_log2 = 0};
  const auto comm = amr::detail::find_comm(std::nullopt);
  const auto own_blocks = [&](const Forest& forest, const Partition& partition) {
    return std::ssize(leaves_along_curve(forest, partition.range(comm->rank())));
  };
  const Partition even(uniform(domain, 0), comm->size());
  EXPECT_EQ(own_blocks(uniform(domain, 0), even), 700);

  const Forest little(domain, [](const Node& node) { return amr::detail::ancestor(node, 0) == Node{} ? 1 : 0; });
  EXPECT_EQ(own_blocks(little, even.rebalanced(little, *comm)), comm->rank() == 0 ? 703 : 700);
  const Forest much(domain, [](const Node& node) { return amr::detail::ancestor(node, 0).position[0] < 7 ? 1 : 0; });
  EXPECT_EQ(own_blocks(much, even.rebalanced(much, *comm)), 700 + 210);

  // The 1,960 fine blocks take two steps each, so the ranks share 8,330 steps of a block.
  const Partition by_steps = even.rebalanced(much, *comm, {.ratio_log2 = 1});
  int steps = 0;
  for (const Leaf& leaf : leaves_along_curve(much, by_steps.range(comm->rank()))) steps += 1 << leaf.level;
  EXPECT_NEAR(steps, 8330.0 / 7, 1);
}

}  // namespace
}  // namespace ranks
