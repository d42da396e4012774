// Each force and each model alone, against its closed form.
#include <gtest/gtest.h>

#include "air.hpp"
#include "les/kernels/similarity.hpp"
#include "les/series.hpp"

namespace les {
namespace {

TEST(Forces, TheWindTurnsClockwiseAroundTheGeostrophicOne) {
  Flow<3> flow = bare_flow<3>({"wind.velocity=[0.2,0.1]", "wind.coriolis=1", "time.step=0.02", "time.end=1"});
  fill(flow, flow.fields().velocity[0], constant(0.7));
  finish(flow);
  EXPECT_LT(greatest_error(flow, flow.fields().velocity[0], constant(0.2 + (0.5 * std::cos(1.0)))), 1e-6);
  EXPECT_LT(greatest_error(flow, flow.fields().velocity[1], constant(0.1 - (0.5 * std::sin(1.0)))), 1e-6);
}

TEST(Forces, TheDampingLayerRelaxesTheWindAndTheTemperature) {
  Flow<2> flow = bare_flow<2>({"ground.kind=free-slip", "top.damping_depth=0.5", "top.damping_rate=2",
                               "start.temperature_noise=1", "time.step=0.01", "time.end=1"});
  fill(flow, flow.fields().velocity[0], constant(1));
  fill(flow, flow.fields().theta.now, constant(301));
  finish(flow);
  const Formula left = [](const Position& x) { return std::exp(-2 * std::pow(std::max((2 * x[1]) - 1, 0.0), 2)); };
  EXPECT_LT(greatest_error(flow, flow.fields().velocity[0], left), 1e-6);
  EXPECT_LT(greatest_error(flow, flow.fields().theta.now, [&](const Position& x) { return 300 + left(x); }), 1e-6);
}

TEST(Forces, AStableLayerSwingsAtTheFrequencyOfGravityWaves) {
  // N = 1, and this mode's frequency is N / sqrt(2).
  Flow<2> flow = bare_flow<2>({"mesh.size=[2,1]", "mesh.cells=[64,32]", "ground.kind=free-slip", "air.gravity=300",
                               "air.inversion_height=0", "air.lapse_rate=1", "scheme.advection=central2",
                               "scheme.correction=every-stage", "time.step=0.05", "time.end=4"});
  const Formula theta = [&](const Position& x) {
    return 300 + x[1] +
           (1e-4 * std::cos(turn * x[0] / 2) * std::sin(turn * x[1] / 2) * std::cos(flow.time() / std::sqrt(2)));
  };
  fill(flow, flow.fields().theta.now, theta);
  finish(flow);
  EXPECT_LT(greatest_error(flow, flow.fields().theta.now, theta), 1e-6);
}

TEST(Forces, APushBetweenWallsGivesPoiseuillesProfile) {
  Flow<2> flow = bare_flow<2>({"mesh.cells=[8,16]", "ground.kind=no-slip", "top.lid=0", "air.viscosity=1",
                               "wind.acceleration=[8,0]", "time.end=2"});
  finish(flow);
  // The scheme's walls shift it by h².
  EXPECT_LT(greatest_error(flow, flow.fields().velocity[0],
                           [](const Position& x) { return (4 * x[1] * (1 - x[1])) + (1.0 / 256); }),
            1e-7);
}

TEST(Forces, BuildingsTakeTheWholePushOfASteadyFlow) {
  Flow<2> flow = bare_flow<2>({"mesh.size=[48,48]", "mesh.cells=[32,32]", tower(), "buildings.roughness=none",
                               "buildings.heat_flux=0", "air.viscosity=10", "scheme.correction=last-stage",
                               "wind.acceleration=[0.01,0]", "time.end=200"});
  finish(flow);
  // It acts on all velocities but the 9 by 8 that lie in the building or on it.
  EXPECT_NEAR(force_of(flow)[0] / (0.01 * 1.5 * 1.5 * ((32 * 32) - (9 * 8))), 1, 1e-3);
  EXPECT_NEAR(force_of(flow)[1], 0, 1e-6);
}

TEST(Subgrid, SmagorinskysViscosityInAStratifiedShear) {
  for (const double lapse : {0.0, 0.5, 2.0}) {
    Flow<3> flow = bare_flow<3>({"ground.kind=free-slip", "scheme.subgrid=smagorinsky", "air.gravity=300"});
    fill(flow, flow.fields().velocity[1], [](const Position& x) { return 2 * x[2]; });
    fill(flow, flow.fields().theta.now, [&](const Position& x) { return 300 + (lapse * x[2]); });
    flow.settle();
    const double expected = std::pow(0.17 / 8, 2) * 2 * std::sqrt(std::max(1 - (3 * lapse / 4), 0.0));
    EXPECT_NEAR(flow.fields().km.at({0.5, 0.5, 0.5}), expected, 1e-15);
    EXPECT_NEAR(flow.fields().kh.at({0.5, 0.5, 0.5}), 3 * expected, 1e-15);
  }
}

TEST(Subgrid, DeardorffsEnergyDecaysInCalmAir) {
  Flow<3> flow = bare_flow<3>({"scheme.subgrid=deardorff", "time.step=0.002", "time.end=0.2"});
  fill(flow, flow.fields().tke->now, constant(1));
  flow.settle();
  finish(flow);
  const double root = 1 / (1 + (0.7 * 8 * 0.2 / 2));
  EXPECT_LT(greatest_error(flow, flow.fields().tke->now, constant(root * root)), 1e-5);
  EXPECT_LT(greatest_error(flow, flow.fields().km, constant(0.1 / 8 * root)), 1e-6);
}

/// The rise of a quantity from the roughness length of 0.1 m to 5 m, over its scale. It integrates Businger and Dyer's
/// gradient by the midpoint rule.
double rise(double obukhov, double power) {
  constexpr int parts = 2000;
  double sum = 0;
  for (int part = 0; part < parts; ++part) {
    const double zeta = 0.1 * std::pow(50, (part + 0.5) / parts) / obukhov;
    sum += zeta > 0 ? 1 + (5 * zeta) : std::pow(1 - (16 * zeta), -power);
  }
  return sum * std::log(50) / parts / 0.4;
}

TEST(Similarity, RecoversTheFluxesThatMadeAProfile) {
  constexpr double buoyancy = 9.81 / 300;
  for (const double obukhov : {-0.2, -3.0, -100.0, 1e9, 200.0, 20.0, 3.0})
    for (const bool has_temperature : {false, true}) {
      // Two profiles carry the same flux down, and the less stable is taken.
      if (obukhov == 3 && !has_temperature) continue;
      const double friction = 0.3;
      const double heat = -std::pow(friction, 3) / (0.4 * buoyancy * obukhov);
      const SurfaceFluxes found =
          surface_fluxes(friction * rise(obukhov, 0.25), 300 - (heat / friction * rise(obukhov, 0.5)), 5,
                         {0.1, buoyancy, has_temperature, has_temperature ? 300 : heat});
      EXPECT_NEAR(found.stress / (friction * friction), 1, 1e-4) << obukhov << " " << has_temperature;
      EXPECT_NEAR(found.heat / heat, 1, 1e-3) << obukhov << " " << has_temperature;
    }
}

TEST(Similarity, TheAirGetsTheGroundsFluxes) {
  for (const std::string subgrid : {"none", "smagorinsky", "deardorff"}) {
    Flow<3> flow = bare_flow<3>({"mesh.size=[80,80,80]", "ground.kind=monin-obukhov", "ground.temperature=303",
                                 "air.gravity=9.81", "air.viscosity=1e-5", "air.diffusivity=1e-5",
                                 "wind.velocity=[3,4]", "scheme.subgrid=" + subgrid, "time.end=1e-3"});
    finish(flow);
    const SurfaceFluxes given = surface_fluxes(5, 300, 5, flow.settings().sides.ground);
    double momentum = 0;
    for (const double v : flow.fields().velocity[1].to_array(0)) momentum += (v - 4) * 10 / 64;
    EXPECT_NEAR(momentum / 1e-3 / given.stress, -0.8, 1e-4) << subgrid;
    EXPECT_NEAR(totals_of(flow).heat / (80 * 80) / 1e-3 / given.heat, 1, 1e-4) << subgrid;
  }
}

}  // namespace
}  // namespace les
