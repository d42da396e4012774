// These run with AMR_DEVICE=cuda.
#include <gtest/gtest.h>

#include <cstdlib>

#include <amr/device.hpp>

#include "air.hpp"
#include "les/series.hpp"

namespace les {
namespace {

const Keys town{
    "mesh.size=[96,24,48]",   "mesh.cells=[32,8,16]",     "mesh.block_cells=4",       tower(),
    "buildings.origin=[0,6]", "scalar.source=[50,20,10]", "scheme.subgrid=deardorff", "scheme.divergence=1e-3"};
const Keys plain{"mesh.size=[80,80,80]",      "mesh.cells=[16,16,16]", "mesh.levels=1",
                 "sides.x=periodic",          "buildings.map=none",    "scalar.source=none",
                 "scheme.advection=central2", "scheme.divergence=1e-3"};

TEST(OnCuda, AStepFetchesOnlyScalarsAndAgreesWithTheCpu) {
  for (const Keys& keys : {town, plain}) {
    setenv("AMR_DEVICE", GPU_NAME, 1);
    Flow<3> flow = default_flow<3>(keys);
    flow.step();
    const amr::CudaCounters before = amr::cuda_counters();
    flow.step();
    const Totals totals = totals_of(flow);
    const amr::CudaCounters after = amr::cuda_counters();
    EXPECT_GT(after.launches, before.launches);
    EXPECT_EQ(after.copies_to_device, before.copies_to_device);
    // Each reduced number takes 576 bytes. No field or plane here is a multiple of that, and a field takes 32 KiB.
    EXPECT_EQ((after.bytes_to_host - before.bytes_to_host) % 576, 0);
    EXPECT_LT(after.bytes_to_host - before.bytes_to_host, 32 * 1024);

    setenv("AMR_DEVICE", "cpu", 1);
    Flow<3> other = default_flow<3>(keys);
    for (int step = 0; step < 2; ++step) other.step();
    EXPECT_NEAR(totals.kinetic_energy / totals_of(other).kinetic_energy, 1, 1e-10);
    EXPECT_NEAR(totals.heat / totals_of(other).heat, 1, 1e-8);
  }
}

TEST(OnCuda, TheWeatherAgreesWithTheCpu) {
  const Keys keys{"mesh.size=[48,24,24]",
                  "mesh.cells=[16,8,8]",
                  "mesh.levels=1",
                  tower(),
                  "buildings.origin=[0,6]",
                  "scalar.source=none",
                  "top.damping_depth=0",
                  "scheme.divergence=1e-3",
                  "trees.map=" + map_file(30, 12, 9),
                  "wind.direction=80",
                  "inflow.length=6",
                  "moisture.enabled=true",
                  "air.humidity=100",
                  "sun.enabled=true",
                  "surfaces.rays=16",
                  "surfaces.spin_up=0"};
  std::vector<std::array<double, 5>> found;
  for (const char* device : {GPU_NAME, "cpu"}) {
    setenv("AMR_DEVICE", device, 1);
    Flow<3> flow = default_flow<3>(keys);
    flow.step();
    const Totals totals = totals_of(flow);
    found.push_back({totals.kinetic_energy, totals.heat, flow.moisture()->water().cloud, flow.surfaces()->budget()[7],
                     flow.surfaces()->streets()[2]});
  }
  for (std::size_t at = 0; at < 5; ++at) EXPECT_NEAR(found[0][at] / found[1][at], 1, 1e-6) << at;
}

}  // namespace
}  // namespace les
