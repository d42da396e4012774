#include "mesh/partition.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace ranks {
namespace {

using amr::detail::Domain;

TEST(Curve, StepsFromFaceToFaceThroughACube) {
  for (const Domain& domain :
       {Domain{.dimensions = 2, .blocks = {32, 32, 1}}, Domain{.dimensions = 3, .blocks = {16, 16, 16}}}) {
    const std::vector<int> curve = blocks_along_curve(domain);
    for (std::size_t at = 1; at < curve.size(); ++at) {
      const auto [x, y, z] = amr::detail::difference(domain.position(curve[at]), domain.position(curve[at - 1]));
      ASSERT_EQ(std::abs(x) + std::abs(y) + std::abs(z), 1) << "at " << at;
    }
  }
}

TEST(Curve, VisitsEachBlockOfAnyBoxOnce) {
  std::vector<int> curve = blocks_along_curve(Domain{.dimensions = 3, .blocks = {37, 1, 5}});
  std::vector<int> all(37 * 5);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(curve);
  EXPECT_EQ(curve, all);
}

TEST(Owners, StayAfterASmallChange) {
  const Domain domain{.dimensions = 2, .blocks = {64, 64, 1}, .levels = 2};
  const std::vector<int> curve = blocks_along_curve(domain);
  std::vector<std::int8_t> levels(curve.size());
  const std::vector<int> even = choose_owners(domain, curve, levels, 4);
  EXPECT_EQ(std::ranges::count(even, 3), 1024);
  levels[0] = levels[1] = 1;
  EXPECT_NE(choose_owners(domain, curve, levels, 4), even);
  EXPECT_EQ(choose_owners(domain, curve, levels, 4, even), even);
}

}  // namespace
}  // namespace ranks
