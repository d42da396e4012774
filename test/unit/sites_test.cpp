// Sources and stations.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

using Positions = std::vector<std::array<double, 2>>;

/// Half of them lie on the lines of the finest grid, so some are on boundaries and on coarse-fine interfaces.
Positions scattered(int count) {
  std::mt19937_64 engine(count);
  Positions positions(count);
  for (auto& position : positions)
    for (double& x : position)
      x = engine() % 2 == 0 ? static_cast<double>(engine() % 17) / 16 : static_cast<double>(engine() % 1000) / 1000;
  return positions;
}

TEST(Sources, AnAmountIsSpreadWithLinearWeights) {
  const amr::Mesh<2> mesh({.blocks = {2, 1}, .block_cells = 4, .upper = {4, 2}, .periodic = {true, false}});
  Field u(mesh, "u", {.centring = amr::face(0)});
  // A quarter of the way from the last face to the first, and three quarters from row 1 to row 2.
  amr::Sources<2>(mesh, Positions{{3.625, 1.125}}).add(u, std::array{4.0});
  std::vector<double> expected(32);
  expected[8 + 7] = 3, expected[8] = 1, expected[16 + 7] = 9, expected[16] = 3;
  EXPECT_EQ(u.to_array(0), expected);
}

TEST(Sources, NothingIsLostAtBoundariesAndInterfaces) {
  amr::Mesh<2> mesh = three_levels();
  const Positions positions = scattered(200);
  std::vector<double> amounts(positions.size());
  std::iota(amounts.begin(), amounts.end(), 1);
  amr::Sources<2> sources(mesh, positions);
  Field u(mesh, "u");
  for (int round = 1; round <= 3; ++round) {
    sources.add(u, amounts);
    const std::vector<double> cells = u.to_array(0);
    EXPECT_NEAR(std::reduce(cells.begin(), cells.end()) / 256, round * 20100, 1e-9);
    mesh.refine({round, 2});
    mesh.regrid();
  }
}

TEST(Sources, ASampleStandsForHalfOfEachCellBesideIt) {
  amr::Mesh<2> mesh({.blocks = {2, 1}, .block_cells = 4, .levels = 2, .upper = {8, 4}});
  mesh.refine({0, 0});
  mesh.regrid();
  Field u(mesh, "u", {.centring = amr::face(0)});
  u.set_boundary(0, amr::Side::upper, amr::dirichlet(7));
  amr::Sources<2>(mesh, Positions{{0, 0.25}, {4, 2.5}, {8, 0.5}}).add(u, std::array{1.0, 3.0, 1.0});
  EXPECT_EQ(u.at({0, 0.25}), 1 / (0.25 * 0.5));
  EXPECT_EQ(u.at({4, 2.5}), 3 / (0.75 * 1));
  EXPECT_EQ(u.at({8, 0.5}), 7);
}

TEST(Sources, AKernelSeesWhatWasAddedAfterTheLast) {
  const amr::Mesh<2> mesh = three_levels();
  const Positions positions = scattered(50);
  amr::Sources<2> sources(mesh, positions);
  std::vector<std::vector<double>> results;
  for (const bool has_read : {false, true}) {
    Field u(mesh, "u", {.centring = amr::node});
    Field v(u, "v");
    if (has_read) average(u, v);
    sources.add(u, std::vector(positions.size(), 1.0));
    average(u, v);
    results.push_back(v.to_array(2));
  }
  EXPECT_TRUE(results[0] == results[1]);
}

TEST(Stations, RowsEqualProbesThroughRegrids) {
  amr::Mesh<2> mesh = three_levels();
  const Positions positions = scattered(20);
  amr::Stations<double, 2> stations(mesh, positions);
  Field u(mesh, "u", {.centring = amr::node});
  Field v(mesh, "v");
  fill_with_noise(u, 2, 1);
  std::vector<double> expected;
  for (int step = 0; step < 3; ++step) {
    stir(u, v);
    stir(v, u);
    for (const Field* field : {&u, &v}) {
      stations.record(*field);
      for (const double value : field->at(positions)) expected.push_back(value);
    }
    mesh.refine({step, 3});
    mesh.regrid();
  }
  EXPECT_TRUE(stations.take() == expected);
  EXPECT_TRUE(stations.take().empty());
}

TEST(Stations, ManyRowsOfPairsKeepTheirOrder) {
  const amr::Mesh<2> mesh({.blocks = {1, 1}, .block_cells = 4});
  using Pair = std::array<float, 2>;
  amr::Field<Pair, 2> u(mesh, "u");
  const Positions centre{{0.375, 0.625}};
  amr::Sources<2> source(mesh, centre);
  amr::Stations<Pair, 2> station(mesh, centre);
  std::vector<Pair> expected;
  for (int row = 1; row <= 1100; ++row) {
    source.add(u, std::vector(1, Pair{1.0F / 16, -1}));
    station.record(u);
    expected.push_back({static_cast<float>(row), -16 * static_cast<float>(row)});
  }
  EXPECT_TRUE(station.take() == expected);
}

TEST(Sites, MisuseIsNamed) {
  const amr::Mesh<2> mesh = three_levels();
  Field u(mesh, "u");
  Field half(amr::Region<2>(mesh, [](const auto& block) { return block[0] < 2; }), "half");
  const Field other(three_levels(), "other");
  expect_error({"sources, number 1", "1.5", "outside"}, [&] { amr::Sources<2>(mesh, Positions{{0, 0}, {1.5, 0}}); });
  expect_error({"stations, number 0", "outside"}, [&] { amr::Stations<double, 2>(mesh, Positions{{0, NAN}}); });
  const Positions two{{0.2, 0.8}, {0.5, 0.8}};
  amr::Sources<2> sources(mesh, two);
  expect_error({"there are 2", "given 1"}, [&] { sources.add(u, std::array{1.0}); });
  expect_error({"number 1", "beyond the region of field 'half'"}, [&] { sources.add(half, std::array{1.0, 1.0}); });
  expect_error({"field 'other'", "another mesh"}, [&] { amr::Stations<double, 2>(mesh, two).record(other); });
  EXPECT_EQ(total(u), 0);
}

}  // namespace
}  // namespace unit
