// The sun and the sky, against published figures.
#include "les/radiation/sky.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "air.hpp"
#include "les/radiation/rrtm.hpp"

namespace les {
namespace {

constexpr double degree = std::numbers::pi / 180;

Sun sun_for(const Keys& keys) {
  const Radiation radiation = read_settings(run_file(keys)).radiation.value_or(Radiation());
  return sun_at(radiation.start, radiation.latitude, radiation.longitude);
}

/// The US standard troposphere.
AirColumn test_column() {
  AirColumn column{{101325}, {288.15}};
  column.extend(0, 0.008 * vapour_over_air);
  return column;
}

TEST(Sun, StandsWhereNrelsExampleHasIt) {
  const Sun sun = sun_for({"sun.date=2003-10-17", "sun.time=12:30:30", "sun.utc_offset=-7", "sun.latitude=39.742476",
                           "sun.longitude=-105.1786"});
  EXPECT_NEAR(sun.zenith, 50.11162, 0.01);
  EXPECT_NEAR(sun.azimuth, 194.34024, 0.01);
  EXPECT_NEAR(sun.strength, 1361 / (0.9965423 * 0.9965423), 0.2);
}

TEST(Sun, CirclesTheSouthPoleAtTheTiltOfTheAxis) {
  // The solstice was at 9:21 UTC.
  for (const char* time : {"sun.time=3:00", "sun.time=15:00"})
    EXPECT_NEAR(sun_for({"sun.date=2024-12-21", time, "sun.utc_offset=0", "sun.latitude=-90"}).zenith,
                90 - 23.438 - 0.038, 0.01);
}

TEST(Sky, GivesKondosFigures) {
  const double hectopascals = 6.1078 * std::pow(10, 7.5 * 21.08 / (237.3 + 21.08));
  const AirColumn air{{1e5}, {303.15}, {vapour_over_air * hectopascals / (1000 - hectopascals)}};
  const double cosine = 1000 / 1013.25 / 1.035;
  const Sunlight light = kondo_short_wave({std::acos(cosine) / degree, 0, 1324.8}, air, 0.1, 0.2);
  EXPECT_NEAR(light.diffuse + (light.beam * cosine), 866.7, 0.3);
  EXPECT_NEAR(light.beam, 810.7, 0.3);
  EXPECT_NEAR(kondo_long_wave(air), 405.8, 0.1);
}

TEST(Sky, HasNoBeamAtTheHorizon) { EXPECT_LT(kondo_short_wave({89.99, 0, 1361}, test_column(), 0.1, 0.2).beam, 1); }

TEST(Sky, LosesDudhiasShares) {
  EXPECT_NEAR(vapour_absorption(2.5), 0.1285, 1e-4);
  const auto passed = [](const AirColumn& column) {
    const Sunlight light = dudhia_short_wave({60, 0, 1000}, column);
    return (light.diffuse + (light.beam / 2)) / 500;
  };
  AirColumn dry = test_column();
  std::ranges::fill(dry.vapour, 0);
  const double scattered = std::exp(-2e-5 * (dry.pressure.front() - dry.pressure.back()) / 9.80665);
  EXPECT_NEAR(passed(dry), scattered, 5e-4);
  // A slant path of 100 g/m2 reflects 70% and absorbs 7%.
  dry.cloud.back() = 0.099 / 2 / dry.mass(dry.cloud.size() - 1);
  EXPECT_NEAR(passed(dry), 0.23 * scattered, 5e-4);
  const AirColumn thin{{1e3, 500}, {288, 288}, {25 / 2.0 / (500 / 9.80665)}, {0}};
  EXPECT_NEAR(passed(thin), 1 - 0.1285 - 0.00102, 1e-4);
}

TEST(Sky, IsNeverNegativeNorBrighterThanTheSun) {
  for (const double vapour : {0.0, 1e-3, 0.04})
    for (const double zenith : {0.0, 60.0, 85.0, 89.0, 89.999, 95.0}) {
      AirColumn column{{101325}, {305}};
      column.extend(0, vapour);
      for (const Sunlight& light :
           {kondo_short_wave({zenith, 0, 1361}, column, 0.3, 1), dudhia_short_wave({zenith, 0, 1361}, column)}) {
        EXPECT_GE(std::min(light.beam, light.diffuse), 0);
        EXPECT_LE(light.beam + (light.diffuse / std::abs(std::cos(zenith * degree))), 1361 + 1e-9);
      }
    }
}

TEST(Sky, GivesTheTestColumnsLongWaves) {
  if (!has_rrtm) GTEST_SKIP() << "les was built without RTE-RRTMGP";
  AirColumn column = test_column();
  const LongWaves clear = rrtm_long_wave(column, {4e-4, 0, 0});
  EXPECT_NEAR(clear.down_at_ground, 276.8, 1);
  EXPECT_NEAR(clear.up_at_top, 277.1, 1);
  column.cloud[0] = 0.1;
  EXPECT_NEAR(rrtm_long_wave(column).down_at_ground, glow(288.15), 1);
}

}  // namespace
}  // namespace les
