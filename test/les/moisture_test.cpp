// Kessler's scheme, and the account of water.
#include <gtest/gtest.h>

#include "air.hpp"
#include "kernels/kessler.amr.hpp"

namespace les {
namespace {

TEST(Moisture, CondensesUntilTheAirIsSaturated) {
  Flow<3> flow = bare_flow<3>(
      {"ground.kind=free-slip", "air.temperature=290", "air.pressure=1e5", "moisture.enabled=true", "time.end=1e-3"});
  auto& [vapour, cloud, rain] = *flow.fields().water;  // NOLINT(bugprone-unchecked-optional-access)
  fill(flow, vapour.now, constant(0.015));
  finish(flow);
  EXPECT_LT(greatest_error(flow, flow.fields().theta.now, constant(292.40)), 0.005);
  EXPECT_LT(greatest_error(flow, cloud.now, constant(0.963e-3)), 1e-6);
}

TEST(Moisture, TurnsCloudIntoRain) {
  double rain = 0;
  for (int step = 0; step < 3000; ++step) rain += coalesced(0.002 - rain, rain, 0.1);
  EXPECT_NEAR(rain / 1.144e-3, 1, 0.002);
}

TEST(Moisture, MakesTheAirLighter) {
  // N = 1 from the vapour alone, and this mode's frequency is N / sqrt(2).
  Flow<3> flow = bare_flow<3>({"mesh.size=[2,0.5,1]", "mesh.cells=[32,8,16]", "ground.kind=free-slip",
                               "air.gravity=329.1", "air.humidity=0", "moisture.enabled=true",
                               "scheme.advection=central2", "time.step=0.05", "time.end=4"});
  const Formula vapour = [&](const Position& x) {
    return 0.005 *
           (1 + x[2] +
            (1e-4 * std::cos(turn * x[0] / 2) * std::sin(turn * x[2] / 2) * std::cos(flow.time() / std::sqrt(2))));
  };
  Field<3>& field = flow.fields().water->front().now;  // NOLINT(bugprone-unchecked-optional-access)
  fill(flow, field, vapour);
  finish(flow);
  EXPECT_LT(greatest_error(flow, field, vapour), 0.005 * 3e-6);
}

TEST(Moisture, RainsThroughAnInterfaceOntoARoofAndLosesNothing) {
  for (const char* sides : {"sides.x=periodic", "sides.x=inflow-outflow"}) {
    Flow<3> flow = default_flow<3>({"mesh.size=[96,24,96]", "mesh.cells=[32,8,32]", "mesh.block_cells=4", tower(),
                                    "buildings.origin=[0,6]", "scalar.source=none", sides, "moisture.enabled=true",
                                    "scheme.divergence=1e-3", "time.end=6"});
    auto& [vapour, cloud, rain] = *flow.fields().water;  // NOLINT(bugprone-unchecked-optional-access)
    const double first = flow.moisture()->water().vapour;
    fill(flow, rain.now, [](const Position& x) { return x[2] > 9 && x[2] < 60 ? 0.003 : 0; });
    const double added = flow.moisture()->water().rain;
    finish(flow);
    const Water water = flow.moisture()->water();
    EXPECT_GT(water.fallen, added / 3);
    EXPECT_NEAR(water.drift * std::max(water.vapour + water.cloud + water.rain + water.fallen, first) / added, 1,
                1e-12);
    EXPECT_GE(std::ranges::min(rain.now.to_array(0)), 0);
  }
}

}  // namespace
}  // namespace les
