// The energy balance of facets, and what it gives the air.
#include <gtest/gtest.h>

#include <complex>

#include "air.hpp"
#include "les/series.hpp"

namespace les {
namespace {

TEST(Surface, HasMascartsCoefficients) {
  const Mascart transfer(10, 0.1, 0.01);
  for (const auto& [richardson, drag, heat] :
       {std::tuple(-0.1, 10.304, 8.516), {0.0, 7.544, 6.797}, {0.1, 3.491, 3.145}}) {
    EXPECT_NEAR(1000 * transfer.drag(richardson), drag, 1e-3);
    EXPECT_NEAR(1000 * transfer.heat(richardson), heat, 1e-3);
  }
}

Balance insulated(const Material& material, const Light& light, double vapour) {
  return balanced(
      material, light, {300, vapour, 0, 1e5}, 1.2, 250, [](double) { return 20 / (1.2 * heat_capacity); },
      [](double) { return 0.0; });
}

TEST(Surface, BalancesDryAndWet) {
  EXPECT_NEAR(insulated({.albedo = 0.2, .emissivity = 0.95, .resistance = -1}, {800, 400}, 0)[0], 322.03, 0.005);
  // Without radiation, open water cools to the wet bulb, which is 19.4 C for air of 26.85 C and 11.1 g/kg.
  EXPECT_NEAR(insulated({}, {}, 0.0111)[0], 273.15 + 19.4, 0.25);
  const Material grass{.emissivity = 1, .resistance = 100, .has_stomata = true};
  EXPECT_LT(insulated(grass, {0, glow(300)}, 0.005)[2], 1e-3);
  EXPECT_GT(insulated(grass, {600, glow(300)}, 0.005)[2], 400);
}

TEST(Surface, ConductsTheDailyWave) {
  constexpr double day = 86400;
  constexpr int steps = 720;
  const Material ground{.conductivity = 1, .capacity = 2e6, .thickness = 0.6};
  Strata inside{};
  std::complex<double> wave;
  for (int step = 0; step < 12 * steps; ++step) {
    const Conduction conduction(inside, ground, 0, day / steps);
    const double flux = 100 * std::cos(turn * (step + 0.5) / steps);
    const double skin = (flux - conduction.flux(0)) / (conduction.flux(1) - conduction.flux(0));
    inside = conduction.after(skin);
    if (step >= 11 * steps) wave += std::polar(2.0 / steps, turn * (step + 1) / steps) * skin;
  }
  EXPECT_NEAR(std::abs(wave) / 8.29, 1, 0.01);
  EXPECT_NEAR(24 * std::arg(wave) / turn / 3, 1, 0.01);
}

TEST(Surface, LetsHeatThroughAWall) {
  const Conduction steady({}, {.conductivity = 2, .capacity = 1e6, .thickness = 0.25}, 295, 1e30);
  EXPECT_NEAR(steady.flux(305), 80, 1e-9);
}

TEST(HeatStress, IsTheAirsOwnInASaturatedRoom) {
  EXPECT_NEAR(radiant_temperature({0, glow(310)}), 310, 1e-9);
  EXPECT_NEAR(wet_bulb_globe({303, saturation(303, 1e5), 1, 1e5}, 303), 303, 1e-6);
  // In a strong wind, the wet bulb is nearly a psychrometer's, which reads 19.4 C here.
  EXPECT_NEAR(wet_bulb_globe({300, 0.0111, 10, 1e5}, 300), (0.7 * 292.55) + (0.3 * 300), 0.3);
}

const Keys sunny_town{"mesh.size=[48,48,96]",  "mesh.cells=[16,16,32]",  "mesh.block_cells=4",     "sides.x=periodic",
                      "top.damping_depth=0",   "scalar.source=none",     "scheme.divergence=1e-9", "surfaces.rays=32",
                      "surfaces.spin_up=1800", "surfaces.interval=0.75", "time.end=2.25"};

TEST(Surfaces, GiveTheAirTheirHeatAndTheirWater) {
  Keys keys = sunny_town;
  keys.insert(keys.end(), {tower(), "buildings.origin=[0,0]", "trees.map=" + map_file(30, 30, 9),
                           "moisture.enabled=true", "sun.time=10:00", "time.step=0.25"});
  Flow<3> flow = default_flow<3>(keys);
  const double first_heat = totals_of(flow).heat;
  const double first_vapour = flow.moisture()->water().vapour;
  double sensible = 0;
  double latent = 0;
  while (flow.time() < 2.25) {
    flow.step();
    const auto [zenith, azimuth, beam, diffuse, sky, net_short, net_long, heat, water, conducted, albedo, canyon] =
        flow.surfaces()->budget();
    sensible += 0.25 * heat;
    latent += 0.25 * water;
    // The long waves that the facets exchange are one interval old.
    EXPECT_NEAR((heat + water + conducted) / (net_short + net_long), 1, 0.002);
  }
  EXPECT_GT(std::min(sensible, latent), 10);
  EXPECT_NEAR((totals_of(flow).heat - first_heat) * flow.settings().air.density * heat_capacity / (48 * 48 * sensible),
              1, 1e-6);
  EXPECT_NEAR((flow.moisture()->water().vapour - first_vapour) * latent_heat / latent, 1, 1e-8);
  EXPECT_LT(std::abs(flow.moisture()->water().drift), 1e-14);
}

TEST(Surfaces, BrakeTheWindByTheirOwnRoughness) {
  // A black body under a sky that is as warm leaves the air neutral.
  Flow<3> flow =
      default_flow<3>({"mesh.size=[32,32,32]", "mesh.cells=[8,8,8]", "mesh.levels=1", "sides.x=periodic",
                       "top.damping_depth=0", "scalar.source=none", "buildings.map=none", "wind.velocity=[5,0]",
                       "wind.exponent=0", "start.velocity_noise=0", "start.temperature_noise=0", "sun.zenith=100",
                       "sky.measured=[0,0,459.2]", "surfaces.spin_up=0", "time.end=0.01"});
  finish(flow);
  const double mean = amr::plane_averages(flow.fields().velocity[0], 2, {2}).values[0] +
                      amr::plane_averages(flow.fields().velocity[0], 2, {6}).values[0] - 5;
  EXPECT_NEAR((5 - mean) * 4 / 0.01 / std::pow(0.4 * 5 / std::log(2 / 0.01), 2), 1, 0.002);
}

TEST(Trees, SlowAUniformWind) {
  Flow<3> flow = bare_flow<3>({"mesh.size=[8,8,16]", "mesh.cells=[8,8,16]", "ground.kind=free-slip",
                               "wind.velocity=[3,4]", "trees.map=" + map_file(0, 0, 8), "buildings.origin=[0,0]",
                               "trees.crown=0.5", "time.step=0.05", "time.end=2"});
  finish(flow);
  const Formula left = [](const Position& x) { return x[2] > 4 && x[2] < 8 ? 3 / (1 + (0.2 * 1 * 5 * 2)) : 3; };
  EXPECT_LT(greatest_error(flow, flow.fields().velocity[0], left), 1e-4);
}

}  // namespace
}  // namespace les
