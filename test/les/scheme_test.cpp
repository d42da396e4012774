// The numerics: orders, the projection, conservation and stability.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <random>

#include "air.hpp"
#include "les/series.hpp"

namespace les {
namespace {

const std::array<std::string, 5> schemes{"central2", "upwind3", "central4", "upwind5", "central6"};

/// Of a wave in the temperature and of one in a velocity, which a wind carries along `axis`.
std::array<double, 2> errors_of_waves(int order, int axis, int cells) {
  std::array counts{4, 4, 4};
  counts[axis] = cells;
  std::array size{4.0 / cells, 4.0 / cells, 4.0 / cells};
  size[axis] = 1;
  Flow<3> flow = bare_flow<3>({fmt::format("mesh.cells={}", counts), fmt::format("mesh.size={}", size),
                               "mesh.block_cells=4", "scheme.advection=" + schemes[order - 2],
                               "start.temperature_noise=1", "time.step=1e-4", "time.end=2e-4"});
  const double wind = axis == 1 ? -1 : 1;
  const Formula wave = [&](const Position& x) { return std::sin(turn * (x[axis] - (wind * flow.time()))); };
  Fields<3>& f = flow.fields();
  Field<3>& across = f.velocity[(axis + 1) % 3];
  fill(flow, f.velocity[axis], constant(wind));
  fill(flow, across, wave);
  fill(flow, f.theta.now, wave);
  flow.settle();
  finish(flow);
  return {greatest_error(flow, f.theta.now, wave), greatest_error(flow, across, wave)};
}

TEST(Advection, EachSchemeHasItsOrder) {
  for (int order = 2; order <= 6; ++order)
    for (int axis = 0; axis < 3; ++axis) {
      const auto coarse = errors_of_waves(order, axis, 16);
      const auto fine = errors_of_waves(order, axis, 32);
      for (const int part : {0, 1})
        EXPECT_NEAR(std::log2(coarse[part] / fine[part]), order, 0.1) << "axis " << axis << ", part " << part;
    }
}

TEST(Advection, StepsAreOfThirdOrder) {
  const auto error = [](const std::string& step) {
    Flow<2> flow = bare_flow<2>({"mesh.cells=[64,8]", "mesh.size=[1,0.125]", "wind.velocity=[1,0]",
                                 "scheme.advection=central6", "time.end=0.25", "time.step=" + step});
    const Formula wave = [&](const Position& x) { return 0.01 * std::sin(turn * (x[0] - flow.time())); };
    fill(flow, flow.fields().velocity[1], wave);
    finish(flow);
    return greatest_error(flow, flow.fields().velocity[1], wave);
  };
  EXPECT_NEAR(std::log2(error("0.0125") / error("0.00625")), 3, 0.05);
}

TEST(Advection, NoiseDoesNotGrowInFiftyDiagonalPeriodsThroughARefinedPatch) {
  for (int order = 2; order <= 6; ++order)
    for (const std::string correction : {"every-stage", "last-stage"}) {
      const std::string& scheme = schemes[order - 2];
      Flow<2> flow =
          bare_flow<2>({"mesh.cells=[40,40]", "mesh.levels=2", "mesh.block_cells=4", "mesh.refine=[0.2,0.6,0.2,0.6]",
                        "scheme.advection=" + scheme, "scheme.correction=" + correction, "air.temperature=1",
                        "scheme.divergence=1e-7", "start.temperature_noise=1", "time.end=50"});
      std::mt19937 random(5);
      Fields<2>& f = flow.fields();
      const std::array fields{&f.velocity[0], &f.velocity[1], &f.theta.now};
      for (Field<2>* field : fields)
        fill(flow, *field, [&](const Position&) { return 1 + std::uniform_real_distribution(-1e-3, 1e-3)(random); });
      flow.settle();
      const auto squared_noise = [&](const Field<2>& field) {
        double sum = 0;
        for (const double value : field.to_array(1)) sum += (value - 1) * (value - 1);
        return sum;
      };
      std::array<double, 2> before{HUGE_VAL, HUGE_VAL};
      for (int periods = 0; periods <= 50; periods += 10) {
        while (flow.time() < periods) flow.step();
        const std::array now{squared_noise(*fields[0]) + squared_noise(*fields[1]), squared_noise(*fields[2])};
        for (const int part : {0, 1})
          ASSERT_LE(now[part], before[part]) << scheme << ", " << correction << ", after " << periods;
        before = now;
      }
    }
}

/// The root mean square over the cells of the coarsest level, by a plain loop. Each holds the mean of its finer cells.
double divergence_in_periodic_square(Flow<2>& flow) {
  const int n = flow.mesh().cells(0)[0];
  const std::vector<double> u = flow.fields().velocity[0].to_array(0);
  const std::vector<double> v = flow.fields().velocity[1].to_array(0);
  double sum = 0;
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < n; ++i)
      sum += std::pow(u[(j * n) + ((i + 1) % n)] - u[(j * n) + i] + v[((j + 1) % n * n) + i] - v[(j * n) + i], 2);
  return std::sqrt(sum);
}

TEST(Projection, FollowsEveryStepAndEveryRegrid) {
  for (const std::string correction : {"every-stage", "last-stage"}) {
    Flow<2> flow = bare_flow<2>({"mesh.cells=[128,128]", "mesh.levels=3", "mesh.block_cells=4", "mesh.tolerance=0.1",
                                 "mesh.regrid_interval=2", "scheme.correction=" + correction});
    const auto swirl = [](const Position& x) {
      return 20 * std::exp(-200 * (std::pow(x[0] - 0.4, 2) + std::pow(x[1] - 0.5, 2)));
    };
    fill(flow, flow.fields().velocity[0], [&](const Position& x) { return 2 - ((x[1] - 0.5) * swirl(x)); });
    fill(flow, flow.fields().velocity[1], [&](const Position& x) { return (x[0] - 0.4) * swirl(x); });
    flow.settle();
    int regrids = 0;
    for (int step = 0; step < 40; ++step) {
      const std::int64_t cells = flow.mesh().leaf_cells();
      flow.step();
      regrids += flow.mesh().leaf_cells() != cells ? 1 : 0;
      ASSERT_LE(divergence_in_periodic_square(flow), 1e-11) << step;
      ASSERT_LE(greatest_divergence_of(flow), 128 * 1e-11) << step;  // if one cell held all of it
    }
    EXPECT_GE(regrids, 2);
    EXPECT_LT(flow.mesh().leaf_cells(), 128 * 128);
  }
}

/// One building of 12 by 12 by 6 m, in a corner that is refined, under a box that is too.
Keys with_tower(const Keys& keys) {
  Keys all{"mesh.size=[96,96,48]",
           "mesh.cells=[32,32,16]",
           "mesh.block_cells=4",
           "mesh.refine=[80,90,80,90,30,40]",
           tower(),
           "buildings.origin=[0,0]",
           "air.lapse_rate=0",
           "top.damping_depth=0",
           "scalar.source=[50,20,10]",
           "scheme.divergence=1e-11",
           "start.velocity_noise=1"};
  all.insert(all.end(), keys.begin(), keys.end());
  return all;
}

TEST(Projection, HoldsAmongBuildingsBetweenAnInflowAndAnOutflow) {
  Flow<3> flow = default_flow<3>(with_tower({"time.end=3"}));
  ASSERT_LT(flow.mesh().leaf_cells(), 32 * 32 * 16);
  finish(flow);
  EXPECT_LE(greatest_divergence_of(flow), 128 * 1e-11);
  for (const double x : {12.0, 18.0, 24.0}) EXPECT_EQ(flow.fields().velocity[0].at({x, 16.5, 4.5}), 0) << x;
  EXPECT_GT(flow.fields().velocity[0].at({18, 16.5, 7.5}), 1);
}

TEST(Conservation, HeatAndScalarGainExactlyWhatTheirSourcesGive) {
  for (const auto& [scheme, subgrid] : {std::pair{"upwind5", "smagorinsky"}, {"central4", "deardorff"}}) {
    Flow<3> flow = default_flow<3>(
        with_tower({"sides.x=periodic", "time.end=4", "mesh.tolerance=100", "mesh.regrid_interval=3",
                    fmt::format("scheme.advection={}", scheme), fmt::format("scheme.subgrid={}", subgrid)}));
    const Totals before = totals_of(flow);
    const std::int64_t cells = flow.mesh().leaf_cells();
    flow.mesh().refine({2, 1, 1});
    for (int step = 0; step < 3; ++step) flow.step();
    EXPECT_GT(flow.mesh().leaf_cells(), cells);
    finish(flow);
    EXPECT_EQ(flow.mesh().leaf_cells(), cells);
    const Totals after = totals_of(flow);
    EXPECT_EQ(after.volume, (96 * 96 * 48) - (12 * 12 * 6));
    const double heating = (0.1 * ((96 * 96) - (12 * 12))) + (0.04 * ((12 * 12) + (4 * 12 * 6)));
    EXPECT_NEAR(after.heat - before.heat, 4 * heating, 1e-16 * 300 * after.volume) << scheme;
    EXPECT_NEAR(after.scalar, 4, 1e-14) << scheme;
  }
}

TEST(Buildings, LieEightCellsFromAnyLevelJump) {
  Flow<3> flow = default_flow<3>({"mesh.block_cells=4", "mesh.levels=3", "scheme.advection=central6"});
  const std::vector<double> air = flow.fields().fluid.to_array(2);
  int solid = 0;
  for (int at = 0; at < std::ssize(air); ++at) {
    if (air[at] != 0) continue;
    ++solid;
    for (const int dx : {-8, 8})
      for (const int dy : {-8, 8})
        ASSERT_EQ(
            flow.mesh().level({((at % 128) + dx) / 16, ((at / 128) + 64 + dy) % 64 / 16, ((at / (128 * 64)) + 8) / 16}),
            2);
  }
  EXPECT_GT(solid, 5000);
  EXPECT_LT(flow.mesh().leaf_cells(), std::ssize(air) / 2);
}

}  // namespace
}  // namespace les
