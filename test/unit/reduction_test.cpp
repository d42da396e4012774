// Reductions at the limits of their types.
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// One row of blocks of 4, with these values in their first cells and 0 elsewhere.
Field one_value_per_block(const std::vector<double>& firsts) {
  Field u(amr::Mesh<2>({.blocks = {static_cast<int>(firsts.size()), 1}, .block_cells = 4}), "u");
  std::vector<double> values(16 * firsts.size());
  for (std::size_t block = 0; block < firsts.size(); ++block) values[4 * block] = firsts[block];
  u.from_array(values, 0);
  return u;
}

class OneNaN : public testing::TestWithParam<int> {
 protected:
  /// Every cell of small blocks. In large ones, a stride that meets each lane of a vector, and the last cell.
  static std::vector<std::size_t> places(std::size_t count) {
    std::vector<std::size_t> list{count - 1};
    for (std::size_t place = 0; place < count; place += (count / 200) | 1U) list.push_back(place);
    return list;
  }

  amr::Mesh<2> mesh{{.blocks = {2, 2}, .block_cells = GetParam()}};
};

TEST_P(OneNaN, MakesEveryReductionNaN) {
  Field u(mesh, "u");
  fill_with_noise(u, 0, 1);
  const std::vector<double> finite = u.to_array(0);
  for (const std::size_t place : places(finite.size())) {
    std::vector<double> values = finite;
    values[place] = std::copysign(std::numeric_limits<double>::quiet_NaN(), place % 3 == 0 ? -1.0 : 1.0);
    u.from_array(values, 0);
    ASSERT_TRUE(std::isnan(total(u))) << "at " << place;
    ASSERT_TRUE(std::isnan(least(u))) << "at " << place;
    ASSERT_TRUE(std::isnan(greatest(u))) << "at " << place;
  }
}

TEST_P(OneNaN, SparesTheOtherComponent) {
  amr::Field<Pair, 2> u(mesh, "u");
  const auto count = static_cast<std::size_t>(mesh.leaf_cells());
  for (const std::size_t place : places(count)) {
    std::vector<Pair> values(count, Pair{1, 1});
    values[place] = {-2, std::numeric_limits<float>::quiet_NaN()};
    u.from_array(values, 0);
    const Pair sum = total_pair(u);
    const Pair min = least_pair(u);
    const Pair max = greatest_pair(u);
    ASSERT_EQ((std::array{sum[0], min[0], max[0]}), (std::array{static_cast<float>(count - 3), -2.0F, 1.0F}));
    ASSERT_TRUE(std::isnan(sum[1]) && std::isnan(min[1]) && std::isnan(max[1])) << "at " << place;
  }
}

INSTANTIATE_TEST_SUITE_P(BlockEdge, OneNaN, testing::Values(4, 8, 16, 32, 128), testing::PrintToStringParamName());

TEST(Reduction, KeepsInfinities) {
  EXPECT_EQ(total(one_value_per_block({1, infinity, 2})), infinity);
  EXPECT_EQ(total(one_value_per_block({1, -infinity, 2})), -infinity);
  const Field both = one_value_per_block({infinity, 1, -infinity});
  EXPECT_TRUE(std::isnan(total(both)));
  EXPECT_EQ(least(both), -infinity);
  EXPECT_EQ(greatest(both), infinity);
}

TEST(Reduction, ExtremesOweNothingToTheirStartingValue) {
  Field u(three_levels(), "u");
  for (const double everywhere : {-3.0, 3.0, -infinity, infinity}) {
    ramp(u, 0);
    add(u, everywhere);
    EXPECT_EQ(least(u), everywhere + (0.5 / 64));
    EXPECT_EQ(greatest(u), everywhere + 1 - (0.5 / 16));
  }
}

TEST(Reduction, SumsBlocksExactlyAndRoundsOnce) {
  constexpr double most = std::numeric_limits<double>::max();
  EXPECT_EQ(total(one_value_per_block({1e100, 1e-100, -1e100})), 1e-100);
  EXPECT_EQ(total(one_value_per_block({most, most, -most})), most);
  EXPECT_EQ(total(one_value_per_block({most, most})), infinity);
  EXPECT_EQ(total(one_value_per_block({1, 0x1p-53})), 1);
  EXPECT_EQ(total(one_value_per_block({1, 0x1p-53, 0x1p-200})), 1 + 0x1p-52);
  EXPECT_EQ(total(one_value_per_block({-1, -0x1p-53, -0x1p-200})), -1 - 0x1p-52);
}

TEST(Reduction, SumsFloatsInDouble) {
  amr::Field<Pair, 2> u(amr::Mesh<2>({.blocks = {1, 1}, .block_cells = 32}), "u");
  std::vector<Pair> values(1024, Pair{1, 1});
  values.front()[0] = 0x1p40F;
  values.back()[0] = -0x1p40F;
  u.from_array(values, 0);
  EXPECT_EQ(total_pair(u), (Pair{1022, 1024}));
}

TEST(LargeCount, IsExactInASum) {
  amr::Mesh<2> mesh = three_levels();
  // The sum has more digits than a double.
  constexpr std::int64_t term = (std::int64_t{1} << 52) + 1;
  EXPECT_EQ(repeat_int64(mesh, term), term * mesh.leaf_cells());
  EXPECT_EQ(repeat_int64(mesh, -term), -term * mesh.leaf_cells());
}

TEST(LargeCount, IsExactInLeafCells) {
  amr::Mesh<3> mesh({.blocks = {3, 2, 1}, .block_cells = 2048, .levels = 2});
  constexpr std::int64_t per_block = std::int64_t{1} << 33;
  EXPECT_EQ(mesh.leaf_cells(), 6 * per_block);
  mesh.refine({0, 0, 0});
  mesh.regrid();
  EXPECT_EQ(mesh.leaf_cells(), 13 * per_block);
}

}  // namespace
}  // namespace unit
