// In the default build, a kernel means what its C++ means, and reads nothing out of range.
#include <gtest/gtest.h>

#include <cmath>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "guarded_kernels.amr.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

class Guarded : public testing::Test {
 protected:
  /// A GPU tells of a fault at the next wait.
  void expect_fault(Phrases phrases, const std::function<void()>& launch) {
    expect_error(phrases, [&] {
      launch();
      mesh.synchronize();
    });
  }

  amr::Mesh<2> mesh{{.blocks = {2, 2}, .block_cells = 4, .upper = {1, 2}, .periodic = {true, true}}};
  Field u{mesh, "u"};
  Field v{mesh, "v"};
};

TEST_F(Guarded, AnOffsetBeyondTheReachThrowsAndOneWithinItIsRight) {
  ramp(u, 0);
  expect_fault({"guarded::shift", "'u'", "stated reach"}, [&] { guarded::shift(u, v, 2); });
  expect_fault({"guarded::shift"}, [&] { amr::chain([&] { guarded::shift(u, v, -1000000); }); });
  guarded::shift(u, v, -1);
  EXPECT_EQ(v.to_array(0)[0], 7.5 / 8);
}

TEST_F(Guarded, AnAxisThatDoesNotExistThrows) {
  for (const int axis : {-1, 2, 1 << 20}) {
    expect_fault({"step_along", "axis"}, [&] { guarded::step_along(u, v, axis); });
    expect_fault({"spacing_along", "'p'", "axis"}, [&] { guarded::spacing_along(u, axis); });
  }
  EXPECT_EQ(guarded::spacing_along(u, 1), 0.25);
}

TEST_F(Guarded, AnIndexBeyondATableThrows) {
  for (const int size : {0, 7})
    expect_fault({"look_up", "table 'columns'"}, [&] { guarded::look_up(v, std::vector<double>(size)); });
  guarded::look_up(v, std::vector<double>(8, 3));
  EXPECT_EQ(total(v), 3 * 64);
}

TEST_F(Guarded, StagesAndFluxesRunOnlyWhereTheyAreCalled) {
  amr::Field<int, 2> kind(mesh, "kind");
  amr::Field<int, 2> sums(mesh, "sums");
  // The 1 lies between zeros, so nothing asks for the rate that it would index.
  const std::vector row{0, 1, 0, 4, 6, 12, 0, 0};
  std::vector<int> kinds;
  for (int y = 0; y < 8; ++y) kinds.insert(kinds.end(), row.begin(), row.end());
  kind.from_array(kinds, 0);
  guarded::two_ratios(kind, kind, sums);
  const std::vector<int> ratios = sums.to_array(0);
  EXPECT_EQ(std::vector(ratios.begin(), ratios.begin() + 8), (std::vector{-1, -1, -1, 2, 2, -1, -1, -1}));
  guarded::outflow(kind, v, std::vector{0.0, 100.0, 20.0, 3.0});
  const std::vector<double> flows = v.to_array(0);
  EXPECT_EQ(std::vector(flows.begin(), flows.begin() + 8), (std::vector<double>{-1, -1, -1, 17, 80, -1, -1, -1}));
  expect_fault({"table 'rates'"}, [&] { guarded::outflow(kind, v, std::vector{0.0, 100.0, 20.0}); });
}

TEST_F(Guarded, AConceptFindsWhatItFindsOnTheHost) {
  EXPECT_EQ(guarded::weight_in_kernel(u), guarded::weight(guarded::Pair{}));
}

TEST_F(Guarded, AmountsMustBeNumbers) {
  amr::Sources<2> sources(mesh, std::vector<std::array<double, 2>>{{0.3, 0.3}, {0.6, 0.6}});
  expect_error({"number 1", "'u'", "NaN"}, [&] { sources.add(u, std::array{1.0, std::nan("")}); });
  expect_error({"number 0", "infinite"}, [&] { sources.add(u, std::array{HUGE_VAL, 1.0}); });
  EXPECT_EQ(total(u), 0);
}

TEST(Extremes, SeeEveryNodeButRunNoDivergenceBeyondTheBoundary) {
  amr::Mesh<2> mesh({.blocks = {2, 2}, .block_cells = 4, .levels = 2});
  mesh.refine({0, 0});
  mesh.regrid();
  Field nodes(mesh, "nodes", {.centring = amr::node, .transfer = amr::Transfer::linear});
  // The far corner, a node on each upper boundary, and a fine one on the coarse-fine interface.
  for (const int at : {(17 * 16) + 16, (17 * 4) + 16, (17 * 16) + 4, (17 * 3) + 8}) {
    std::vector<double> values(17 * 17);
    values[at] = 5;
    nodes.from_array(values, 1);
    EXPECT_EQ(greatest(nodes), 5) << at;
  }

  Field faces(mesh, "faces", {.centring = amr::face(0)});
  faces.set_boundary(0, amr::Side::upper, amr::neumann(1000));
  EXPECT_EQ(guarded::largest_divergence(faces), 0);

  amr::Field<int, 2> counts(amr::Mesh<2>({.blocks = {1, 1}, .block_cells = 4}), "counts", {.centring = amr::node});
  std::vector<int> values(25);
  values.back() = -7;
  counts.from_array(values, 0);
  EXPECT_EQ(guarded::least_before_raising(counts), -7);
  EXPECT_EQ(counts.to_array(0).back(), -6);
}

TEST(Sources, KeepTheirPlaceAtACoarseFineInterface) {
  amr::Mesh<2> mesh({.blocks = {2, 1}, .block_cells = 8, .levels = 2});
  mesh.refine({0, 0});
  mesh.regrid();
  for (const double x : {0.47, 0.49, 0.4999, 0.5, 0.51, 0.54}) {
    Field u(mesh, "u", {.transfer = amr::Transfer::constant});
    amr::Sources<2>(mesh, std::vector<std::array<double, 2>>{{x, 0.5}}).add(u, std::array{1.0});
    const std::vector<double> values = u.to_array(1);
    double moment = 0;
    for (int at = 0; at < 32 * 16; ++at) moment += values[at] * ((at % 32) + 0.5) / 32 / (32 * 16);
    EXPECT_NEAR(moment, x, 1e-14);
  }
}

}  // namespace
}  // namespace unit
