// A time step leaves the data on the device, and takes few launches.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "kernels.amr.hpp"
#include "scene.hpp"
#include "way_kernels.amr.hpp"

namespace on_gpu {
namespace {

constexpr int steps = 10;

/// What one step costs, once the first few have made their plans and tried their ways.
amr::CudaCounters cost_of(const std::function<void()>& step) {
  for (int n = 0; n < 12; ++n) step();
  const amr::CudaCounters before = amr::cuda_counters();
  for (int n = 0; n < steps; ++n) step();
  const amr::CudaCounters after = amr::cuda_counters();
  const auto each = [&](auto counter) { return (after.*counter - before.*counter + steps - 1) / steps; };
  using Counters = amr::CudaCounters;
  return {each(&Counters::launches),         each(&Counters::allocations),
          each(&Counters::copies_to_device), each(&Counters::copies_to_host),
          each(&Counters::synchronizations), 0,
          each(&Counters::graphs_recorded),  (after.graphs_replayed - before.graphs_replayed) / steps};
}

void expect_only_launches(const amr::CudaCounters& cost, int launches) {
  EXPECT_EQ(cost.launches, launches);
  EXPECT_EQ(cost.allocations, 0);
  EXPECT_EQ(cost.copies_to_device, 0);
  EXPECT_EQ(cost.copies_to_host, 0);
  EXPECT_EQ(cost.synchronizations, 0);
}

TEST(Traffic, AStepOnAnAdaptiveMeshIsTwoLaunches) {
  Scene scene;
  const auto step = [&] {
    smooth(scene.u, scene.next);
    swap(scene.u, scene.next);
  };
  expect_only_launches(cost_of(step), 2);
}

TEST(Traffic, SamplesAndAMovingBoundaryAddAFixedFew) {
  Scene scene(amr::detail::gpu_kind(), amr::node);
  double boundary = 0;
  const auto step = [&] {
    scene.u.set_boundary(0, amr::Side::lower, amr::dirichlet(++boundary));
    smooth(scene.u, scene.next);
    swap(scene.u, scene.next);
  };
  // The boundary's value, its nodal values after that and after the swap, the finer blocks' nodal values, the halos,
  // and the kernel.
  expect_only_launches(cost_of(step), 6);
}

/// On a uniform mesh, and on one of three levels.
std::array<std::int64_t, 2> launches_of(void (*kernel)(const amr::Field<double, 3>&, amr::Field<double, 3>&),
                                        amr::Centring centring) {
  std::array<std::int64_t, 2> launches{};
  amr::Mesh<3> mesh({.blocks = {4, 2, 1}, .block_cells = 4, .levels = 3, .device = amr::detail::gpu_kind()});
  amr::Field<double, 3> u(mesh, "u", {.centring = centring});
  u.set_boundary(0, amr::Side::lower, amr::dirichlet(1));
  u.set_boundary(2, amr::Side::upper, amr::neumann(2));
  amr::Field<double, 3> next(u, "next");
  for (std::int64_t& count : launches) {
    count = cost_of([&] {
              kernel(u, next);
              swap(u, next);
            }).launches;
    for (int level = 1; level < 3; ++level) {
      mesh.refine({0, 0, 0});
      mesh.regrid({.buffer = 0});
    }
  }
  return launches;
}

TEST(Traffic, ConstantBoundariesNeedNoLaunchAndFluxesOrSamplesAddOne) {
  using Launches = std::array<std::int64_t, 2>;
  EXPECT_EQ(launches_of(slanted, amr::cell), (Launches{1, 2}));
  EXPECT_EQ(launches_of(conserved, amr::cell), (Launches{1, 3}));
  EXPECT_EQ(launches_of(slanted, amr::node), (Launches{2, 3}));
}

TEST(Traffic, AChainIsReplayedWithItsNewArgumentsAndAfterARegrid) {
  const auto run = [](Scene& scene, double height) {
    amr::chain([&] {
      smooth(scene.u, scene.next);
      swap(scene.u, scene.next);
      elevate(scene.u, height);
    });
  };
  Scene on_gpu;
  Scene on_cpu(amr::Device::cpu);
  double height = 0;
  for (int round = 0; round < 2; ++round) {
    const amr::CudaCounters cost = cost_of([&] {
      ++height;
      for (Scene* scene : {&on_gpu, &on_cpu}) run(*scene, height);
    });
    expect_only_launches(cost, 3);
    EXPECT_EQ(cost.graphs_recorded, 0);
    EXPECT_EQ(cost.graphs_replayed, 1);
    EXPECT_EQ(on_gpu.u.to_array(2), on_cpu.u.to_array(2));
    for (Scene* scene : {&on_gpu, &on_cpu}) {
      scene->mesh.refine({5, 1});
      scene->mesh.regrid();
    }
  }
}

TEST(Traffic, AChainKeepsItsOrderAroundResultsAndFieldsThatEnd) {
  Scene on_gpu;
  Scene on_cpu(amr::Device::cpu);
  for (int round = 0; round < 12; ++round)
    for (Scene* scene : {&on_gpu, &on_cpu})
      amr::chain([&] {
        {
          Field between(scene->u, "between");
          smooth(scene->u, between);
          smooth(between, scene->u);
        }
        elevate(scene->u, checked(scene->u));
      });
  EXPECT_EQ(on_gpu.u.to_array(2), on_cpu.u.to_array(2));
}

TEST(Traffic, ATableIsSentOnlyWhenItHasChanged) {
  Scene scene;
  std::vector<double> heights(100);
  expect_only_launches(cost_of([&] { lift(scene.u, heights); }), 1);
  const auto change_and_lift = [&] {
    ++heights.back();
    lift(scene.u, heights);
  };
  expect_only_launches(cost_of(change_and_lift), 2);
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
  EXPECT_EQ(cost.launches, 1);
  EXPECT_EQ(cost.allocations, 0);
  EXPECT_EQ(cost.copies_to_device, 0);
  EXPECT_EQ(cost.copies_to_host, 1);
  EXPECT_EQ(cost.synchronizations, 1);
}

TEST(Traffic, ARegridSendsItsPlansInOneCopyAndMovesAllFieldsInOneLaunch) {
  Scene scene;
  bool up = false;
  const amr::CudaCounters cost = cost_of([&] {
    (up = !up) ? scene.mesh.refine({5, 1}) : scene.mesh.coarsen({5, 1});
    EXPECT_TRUE(scene.mesh.regrid());
  });
  EXPECT_EQ(cost.launches, 2);  // the other takes the plans to their places
  EXPECT_EQ(cost.copies_to_device, 1);
  EXPECT_EQ(cost.copies_to_host, 0);
  EXPECT_LE(cost.synchronizations, 1);
}

}  // namespace
}  // namespace on_gpu
