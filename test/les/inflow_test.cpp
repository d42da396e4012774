// Open sides in any wind, their turbulence, and soundings.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "air.hpp"
#include "les/series.hpp"
#include "les/site/sounding.hpp"

namespace les {
namespace {

/// A tower in the middle of a square.
Flow<3> square(const Keys& more) {
  Keys keys{"mesh.size=[72,72,24]",
            "mesh.cells=[24,24,8]",
            "mesh.levels=1",
            tower(),
            "top.damping_depth=0",
            "scalar.source=none",
            "start.velocity_noise=0",
            "start.temperature_noise=0",
            "scheme.divergence=1e-9",
            "time.step=0.3",
            "time.end=3"};
  keys.insert(keys.end(), more.begin(), more.end());
  return default_flow<3>(keys);
}

TEST(Inflow, GivesTheSameFlowFromEveryQuarter) {
  for (const auto& [first, sides] :
       {std::pair(270, "sides.y=periodic"), {270, "sides.y=inflow-outflow"}, {240, "sides.y=inflow-outflow"}}) {
    std::array<double, 3> expected{};
    for (int quarter = 0; quarter < 4; ++quarter) {
      Flow<3> flow = square({sides, "wind.direction=" + std::to_string((first + (90 * quarter)) % 360)});
      finish(flow);
      const std::array force = force_of(flow);
      if (quarter == 0) expected = force;
      EXPECT_GT(std::hypot(force[0], force[1]), 10);
      for (int axis = 0; axis < 3; ++axis)
        EXPECT_NEAR(force[axis], expected[axis], 1e-3) << first << " turned " << quarter << " times";
      EXPECT_LT(greatest_divergence_of(flow), 1e-6);
      expected = {expected[1], -expected[0], expected[2]};
    }
  }
}

TEST(Inflow, HasTheTurbulenceThatIsAskedFor) {
  Flow<3> flow = square({"buildings.map=none", "inflow.intensity=0.1", "inflow.length=6", "wind.velocity=[-4,0]",
                         "wind.exponent=0", "scheme.divergence=1e-3", "time.end=60"});
  double variance = 0;
  double mean = 0;
  std::vector<Position> inlet;
  for (int y = 0; y < 24; ++y)
    for (int z = 1; z < 7; ++z) inlet.push_back({72, 1.5 + (3 * y), 1.5 + (3 * z)});
  while (flow.time() < 60) {
    flow.step();
    for (const double u : flow.fields().velocity[0].at(inlet)) {
      mean += u / (200 * 144);
      variance += (u + 4) * (u + 4) / (200 * 144);
    }
  }
  EXPECT_NEAR(mean, -4, 0.05);
  EXPECT_NEAR(std::sqrt(variance) / 0.4, 1, 0.15);
  EXPECT_GT(std::ranges::max(amr::slice(flow.fields().velocity[2], 0, 36).values), 0.2);
}

constexpr Air earth{9.81, 1e5, 1.2};

TEST(Sounding, ReadsTheSameHoweverItWasSaved) {
  const std::vector<double> clean =
      parse_sounding("height,theta,u,v,vapour\n0,300,0,-2.5,10\n500,301,5,0,8\n", "file", earth, 400);
  EXPECT_THAT(clean, testing::ElementsAre(0, 300, 0, -2.5, 0.01, 500, 301, 5, 0, 0.008));
  for (const char* text :
       {"\xEF\xBB\xBFHeight (m);Theta [K];U;V;Vapour\r\n\r\n0;300;0;-2,5;10\r\n;;;;\r\n500;301;5;0;8",
        "Noon, height 20 m\n\nvapour\theight\ttheta\tdirection\tspeed\n8\t500\t301\t270\t5\n10\t0\t300\t360\t2.5\n",
        "\"height\", \"theta\", u, v, vapour,\n0, 300, 0, \"-2,5\", 10,\n500, 301, 5, 0, 8,\n",
        "height,,theta,u,v,vapour,remarks\n0,,300,0,-2.5,10,on the roof\n500,,301,5,0,8\n",
        "  height  theta  u  v  vapour\n 0  300  0  -2.5  10\n 500  301  5  0  8\n"})
    EXPECT_EQ(parse_sounding(text, "file", earth, 400), clean) << text;
}

TEST(Sounding, TurnsTemperatureAndHumidityIntoTheModels) {
  const std::vector<double> rows =
      parse_sounding("height,temperature,u,v,humidity\n0,293.15,1,0,50\n1000,283.37,1,0,50\n", "file", earth, 1000);
  EXPECT_NEAR(sounding_at(rows, 1000, 0).theta, 293.15, 0.01);
  EXPECT_NEAR(sounding_at(rows, 0, 0).vapour, 7.35e-3, 0.1e-3);
}

TEST(Sounding, IsRefusedWithItsLine) {
  for (const auto& [text, message] :
       {std::pair("height,theta,u,v\n0,27,1,0\n", "file:2: 'theta' must be a number from 150"),
        {"height,theta,u,v\n0,300,1,0\n100,300,1,0\n", "file:3: the sounding ends at 100 m"},
        {"height,theta,u,v\n0,300,1,0\n0,300,1,0\n", "file:3: the heights must"},
        {"height,theta,u,v\n0,300,1\n", "file:2: this row has 3 values"},
        {"height,theta,u\n0,300,1\n", "file:1: there is no column 'v'"},
        {"height,theta,u,v,vapor\n0,300,1,0,9\n", "file:1: the column 'vapor' is none of"},
        {"height,theta,u,v,vapour\n0,300,1,0,0.012\n", "looks like a fraction"},
        {"height (ft),theta,u,v\n0,300,1,0\n", "file:1: 'height' must be in m, not (ft)"},
        {"height theta speed [kt] direction\n0 300 1 0\n", "file:1: 'speed' must be in m/s, not [kt]"},
        {"height,theta,u,v\n450,300,1,0\n", "file:2: the sounding begins above"},
        {"height,theta,u,v,vapour\n0,300,1,0,60\n", "this air holds only 22"},
        {"0,300,1,0\n", "no line names the columns"}})
    EXPECT_THAT([given = text] { parse_sounding(given, "file", earth, 400); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(message)));
}

TEST(Sounding, IsASteadyStateWithItsDampingLayer) {
  const std::string file =
      text_file("sounding", "height,theta,u,v\n0,300,-1,2\n12,300,-2,3\n18,303,-5,1\n24,303.5,-3,0.5\n");
  Flow<3> flow = default_flow<3>(
      {"mesh.size=[24,24,24]", "mesh.cells=[8,8,8]", "mesh.levels=1", "buildings.map=none", "scalar.source=none",
       "start.velocity_noise=0", "start.temperature_noise=0", "sounding.file=" + file, "sides.y=inflow-outflow",
       "ground.kind=free-slip", "ground.heat_flux=none", "scheme.subgrid=none", "air.viscosity=0", "air.diffusivity=0",
       "top.damping_depth=15", "top.damping_rate=0.5", "scheme.divergence=1e-12", "time.end=5"});
  finish(flow);
  EXPECT_NEAR(flow.fields().velocity[0].at({12, 10.5, 16.5}), -4.25, 1e-8);
  EXPECT_NEAR(flow.fields().velocity[1].at({10.5, 12, 19.5}), 0.875, 1e-8);
  EXPECT_NEAR(flow.fields().theta.now.at({10.5, 10.5, 19.5}), 303.125, 1e-8);
}

}  // namespace
}  // namespace les
