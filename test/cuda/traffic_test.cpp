// A time step leaves the data on the device, and takes few launches.
#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "kernels.amr.hpp"
#include "scene.hpp"

namespace on_gpu {
namespace {

constexpr int steps = 10;

/// What one step costs, once the first few have made their plans.
amr::CudaCounters cost_of(const std::function<void()>& step) {
  for (int n = 0; n < 2; ++n) step();
  const amr::CudaCounters before = amr::cuda_counters();
  for (int n = 0; n < steps; ++n) step();
  const amr::CudaCounters after = amr::cuda_counters();
  const auto each = [&](auto counter) { return (after.*counter - before.*counter + steps - 1) / steps; };
  using Counters = amr::CudaCounters;
  return {each(&Counters::launches), each(&Counters::allocations), each(&Counters::copies_to_device),
          each(&Counters::copies_to_host), each(&Counters::synchronizations)};
}

void expect_only_launches(const amr::CudaCounters& cost, int launches) {
  EXPECT_EQ(cost.launches, launches);
  EXPECT_EQ(cost.allocations, 0);
  EXPECT_EQ(cost.copies_to_device, 0);
  EXPECT_EQ(cost.copies_to_host, 0);
  EXPECT_EQ(cost.synchronizations, 0);
}

TEST(Traffic, AStepIsOneLaunchForTheStripsAndOneForEachSize) {
  Scene scene;
  const auto step = [&] {
    smooth(scene.u, scene.next);
    swap(scene.u, scene.next);
  };
  expect_only_launches(cost_of(step), 1 + Scene::levels);
}

TEST(Traffic, SamplesAndAMovingWallAddAFixedFew) {
  Scene scene(amr::Device::cuda, amr::node);
  double wall = 0;
  const auto step = [&] {
    scene.u.set_boundary(0, amr::Side::lower, amr::dirichlet(++wall));
    smooth(scene.u, scene.next);
    swap(scene.u, scene.next);
  };
  // The wall's value, its samples after that and after the swap, the finer blocks' samples, the strips, and all rims.
  expect_only_launches(cost_of(step), 6 + Scene::levels);
}

TEST(Traffic, ATableIsSentOnlyWhenItHasChanged) {
  Scene scene;
  std::vector<double> heights(100);
  expect_only_launches(cost_of([&] { lift(scene.u, heights); }), Scene::levels);
  const auto change_and_lift = [&] {
    ++heights.back();
    lift(scene.u, heights);
  };
  expect_only_launches(cost_of(change_and_lift), 1 + Scene::levels);
}

TEST(Traffic, SourcesAndStationsCopyNothingToTheHost) {
  Scene scene;
  const std::vector<std::array<double, 2>> sites{{0.1, 0.2}, {0.5, 0.5}, {0.9, 0.4}};
  amr::Sources<2> sources(scene.mesh, sites);
  amr::Stations<double, 2> stations(scene.mesh, sites);
  const auto step = [&] {
    sources.add(scene.u, std::array{1.0, 2.0, 3.0});
    stations.record(scene.u);
  };
  // The amounts, their addition, and the row.
  expect_only_launches(cost_of(step), 3);
}

TEST(Traffic, AReductionIsOneCopy) {
  const Scene scene;
  const amr::CudaCounters cost = cost_of([&] { total(scene.u); });
  EXPECT_EQ(cost.launches, Scene::levels + 1);
  EXPECT_EQ(cost.allocations, 0);
  EXPECT_EQ(cost.copies_to_device, 0);
  EXPECT_EQ(cost.copies_to_host, 1);
  EXPECT_EQ(cost.synchronizations, 1);
}

TEST(Traffic, ARegridMovesAllFieldsInOneLaunchAndFetchesNothing) {
  Scene scene;
  bool up = false;
  const amr::CudaCounters cost = cost_of([&] {
    (up = !up) ? scene.mesh.refine({5, 1}) : scene.mesh.coarsen({5, 1});
    EXPECT_TRUE(scene.mesh.regrid());
  });
  EXPECT_EQ(cost.launches, 1);
  EXPECT_EQ(cost.copies_to_host, 0);
  EXPECT_GT(cost.allocations, 0);
  EXPECT_GT(cost.copies_to_device, 0);
}

}  // namespace
}  // namespace on_gpu
