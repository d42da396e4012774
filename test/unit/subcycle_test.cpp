#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <random>
#include <stdexcept>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"
#include "layered_mesh.hpp"
#include "small_layer_kernels.amr.hpp"
#include "subcycle_kernels.amr.hpp"

namespace unit {
namespace {

using Step = std::function<void(double, double)>;

/// Periodic, with each level around one point.
template <int D>
amr::Mesh<D> nested(int roots, int levels, int block_cells, int max_block_cells, double centre = 0.4) {
  amr::MeshOptions<D> options{.block_cells = block_cells, .levels = levels, .max_block_cells = max_block_cells};
  options.blocks.fill(roots);
  options.periodic.fill(true);
  amr::Mesh<D> mesh(options);
  std::array<double, D> position{};
  position.fill(centre);
  for (int level = 1; level < levels; ++level) {
    mesh.refine_at(position);
    mesh.regrid();
  }
  return mesh;
}

TEST(Subcycle, EachLevelTakesItsOwnSteps) {
  for (const amr::SubcycleOptions options : {amr::SubcycleOptions{}, {.ratio = 4}, {.from_level = 1}}) {
    const amr::Mesh<2> mesh = three_levels();
    amr::Field<std::array<double, 2>, 2> clock(mesh, "clock");
    amr::Field<std::array<double, 2>, 2> next(clock, "next");
    std::map<double, std::vector<double>> times;
    const auto step = [&](double t, double dt) {
      times[dt].push_back(t);
      cycled::tick(clock, next, std::vector{dt});
      swap(clock, next);
    };
    amr::subcycle({clock}, 3, 1, step, options);
    for (const auto& [level, x] : {std::pair(0, 0.9), {1, 0.4}, {2, 0.1}}) {
      const double steps = std::pow(options.ratio, std::max(level - options.from_level, 0));
      EXPECT_EQ(clock.at({x, 0.1}), (std::array{1.0, steps}));
      EXPECT_EQ(next.at({x, 0.1}), (std::array{1 - (1 / steps), steps - 1}));
      if (options.from_level > 0) continue;
      ASSERT_EQ(std::ssize(times[1 / steps]), steps);
      for (int number = 0; number < steps; ++number) EXPECT_EQ(times[1 / steps][number], 3 + (number / steps));
    }
  }
}

TEST(Subcycle, EveryReadSeesTheReadersTime) {
  for (const amr::Centring centring : {amr::cell, amr::node})
    for (const int ratio : {2, 4}) {
      const amr::Mesh<2> mesh = nested<2>(4, 4, 4, 4);
      Field clock(mesh, "clock", {centring});
      Field next(clock, "next");
      Field worst(clock, "worst");
      const auto step = [&](double t, double dt) {
        cycled::watch(clock, next, worst, t, dt);
        swap(clock, next);
      };
      for (int time = 0; time < 2; ++time) amr::subcycle({clock}, time, 1, step, {ratio});
      EXPECT_EQ(greatest(worst), 0);
      EXPECT_THAT(clock.to_array(3), testing::Each(2));
    }
}

TEST(Subcycle, ABoundaryConditionFollowsTheTimeOfEachLevel) {
  for (const amr::Centring centring : {amr::cell, amr::node}) {
    const amr::Mesh<2> mesh = three_levels();
    Field clock(mesh, "clock", {centring});
    Field next(clock, "next");
    Field worst(clock, "worst");
    amr::subcycle({clock}, 0, 1, [&](double t, double dt) {
      clock.set_boundary(1, amr::Side::lower, amr::dirichlet(t));
      cycled::watch(clock, next, worst, t, dt);
      clock.set_boundary(1, amr::Side::lower, amr::dirichlet(t + dt));
      swap(clock, next);
    });
    EXPECT_EQ(greatest(worst), 0);
    EXPECT_THAT(clock.to_array(2), testing::Each(1));
  }
}

/// All that tiers pass to each other must then be what an ordinary launch reads.
TEST(Subcycle, WithOneStepForAllItGivesTheBitsOfPlainSteps) {
  for (int seed = 0; seed < 12; ++seed) {
    const auto run = [&](bool subcycles) {
      std::mt19937_64 engine(seed);
      const auto below = [&](int count) { return static_cast<int>(engine() % count); };
      amr::Mesh<2> mesh({.blocks = {2 + below(4), 2 + below(4)},
                         .block_cells = 4,
                         .levels = 4,
                         .periodic = {below(2) == 0, false},
                         .max_block_cells = 4 << below(3)});
      for (int round = 0; round < 6; ++round) {
        mesh.refine_at({0.1 + (below(3) / 10.0), 0.1 + (below(2) / 20.0)});
        mesh.regrid();
      }
      const auto placement = [&] {
        return amr::FieldOptions{std::array{amr::cell, amr::node, amr::face(below(2))}[below(3)],
                                 static_cast<amr::Transfer>(below(4))};
      };
      const amr::Region<2> region(mesh, [&](const auto&) { return below(4) > 0; });
      Field u(mesh, "u", placement());
      Field v(mesh, "v", placement());
      Field confined(region, "confined", placement());
      Field density(mesh, "density", seed % 2 == 0 ? amr::FieldOptions{.prolong = unit::parent} : amr::FieldOptions{});
      Field next(density, "next");
      Field x(mesh, "x", {amr::face(0)});
      Field y(mesh, "y", {amr::face(1)});
      amr::keep_divergence(x, y);
      u.set_boundary(1, amr::Side::lower, amr::dirichlet(0.3));
      slope(amr::dirichlet(v, 1, amr::Side::lower), v.options().centring, 2);
      const std::array all{&u, &v, &confined, &density, &next, &x, &y};
      for (Field* field : all) fill_with_noise(*field, 3, engine());
      amr::Sources<2> sources(mesh, std::vector<std::array<double, 2>>{{0.25, 0.125}, {0.5, 0.5}});
      const Step step = [&](double, double) {
        stir(u, v);
        sources.add(u, std::array{1e-5, 1e-4});
        stir(region, v, confined);
        twist(region, confined, u);
        cycled::flow(density, next, 1, 0, 1e-3);
        swap(density, next);
        twist(density, x);
        twist(x, y);
        cycled::flow(density, next, 1, 0, 1e-3);
        twist(y, u);
      };
      for (int round = 0; round < 2; ++round)
        subcycles ? amr::subcycle({u}, 0, 1, step, {.from_level = 3}) : step(0, 1);
      std::vector<std::vector<double>> values;
      values.reserve(all.size());
      for (const Field* field : all) values.push_back(field->to_array(3));
      return values;
    };
    EXPECT_TRUE(run(true) == run(false)) << "seed " << seed;
  }
}

/// Of one, two or three stages. The last two overwrite the state that their first stage has read.
template <int D>
void expect_conservation(const amr::Mesh<D>& mesh, int stages, int ratio, bool marks) {
  amr::Field<double, D> u(mesh, "u");
  amr::Field<double, D> first(u, "first");
  amr::Field<double, D> second(u, "second");
  fill_with_noise(u, mesh.options().levels - 1, 5);
  const std::vector<double> start = u.to_array(0);
  const double before = cycled::integral(u);
  const Step step = [&](double, double dt) {
    cycled::flow(u, first, 1, 0, dt);
    if (stages == 1) return swap(u, first);
    if (marks) amr::mark_stage(first, u, 1);
    cycled::flow(first, second, 1, 0, dt);
    if (stages == 2) return cycled::mix(second, u, 0.5);
    cycled::mix(u, second, 0.75);
    if (marks) amr::mark_stage(second, u, 0.5);
    cycled::flow(second, first, 1, 0, dt);
    cycled::mix(first, u, 2.0 / 3);
  };
  for (int round = 0; round < 2; ++round) amr::subcycle({u}, 0, 0.1 * mesh.spacing(0, 0), step, {ratio});
  EXPECT_NEAR(cycled::integral(u), before, 1e-15) << stages << " stages, ratio " << ratio;
  EXPECT_NE(u.to_array(0), start);
}

TEST(Subcycle, FluxesAreConserved) {
  for (const int stages : {1, 2, 3}) {
    expect_conservation(nested<2>(16, 4, 4, 4), stages, 2, false);
    expect_conservation(nested<2>(8, 3, 8, 8, 0.01), stages, 4, true);
    expect_conservation(nested<2>(5, 3, 4, 64), stages, 2, true);
  }
  expect_conservation(nested<3>(5, 3, 4, 4), 1, 2, false);
  expect_conservation(nested<3>(3, 2, 4, 8), 2, 2, false);
}

TEST(Subcycle, FluxesInFaceFieldsAreConserved) {
  const amr::Mesh<2> mesh = nested<2>(8, 4, 4, 4);
  Field u(mesh, "u");
  Field x(mesh, "x", {amr::face(0)});
  Field y(mesh, "y", {amr::face(1)});
  fill_with_noise(u, 3, 1);
  const double before = cycled::integral(u);
  const Step stored = [&](double, double dt) {
    cycled::store_flux(u, x, 0);
    cycled::store_flux(u, y, 1);
    cycled::drain(u, x, y, dt);
  };
  const Step carried = [&](double, double dt) {
    cycled::drain(u, x, y, dt);
    cycled::push(u, x, y, dt);
  };
  for (const Step& step : {stored, carried, carried}) {
    amr::subcycle({u}, 0, 0.2 * mesh.spacing(0, 0), step);
    EXPECT_NEAR(cycled::integral(u), before, 1e-15);
  }
}

/// Each scheme is written with rates, and with increments that hold the time step. Its flux depends on that step in
/// both.
TEST(Subcycle, AFluxMayHoldTheTimeStep) {
  const auto run = [](int scheme, bool holds_step) {
    const amr::Mesh<2> mesh = nested<2>(8, 3, 4, 4);
    Field u(mesh, "u");
    Field next(u, "next");
    Field x(mesh, "x", {amr::face(0)});
    Field y(mesh, "y", {amr::face(1)});
    Field stored_step(mesh, "stored step");
    fill_with_noise(u, 2, 1);
    const double before = cycled::integral(u);
    const Step step = [&](double, double dt) {
      const cycled::Factors factors{.dt = dt, .inside = holds_step ? dt : 1, .outside = holds_step ? 1 : dt};
      if (scheme != 1) {
        cycled::outflow(u, next, factors);
        cycled::store(stored_step, factors.outside);
        return scheme == 0 ? cycled::subtract(next, u, std::vector{factors.outside})
                           : cycled::subtract_product(next, stored_step, u);
      }
      cycled::store_lax_wendroff(u, x, factors, 0);
      cycled::store_lax_wendroff(u, y, factors, 1);
      cycled::drain(u, x, y, factors.outside);
    };
    for (int round = 0; round < 2; ++round) amr::subcycle({u}, 0, mesh.spacing(0, 0) / 4, step);
    EXPECT_NEAR(cycled::integral(u), before, 1e-15) << scheme << holds_step;
    return u.to_array(2);
  };
  for (const int scheme : {0, 1, 2}) EXPECT_EQ(run(scheme, true), run(scheme, false)) << scheme;
}

TEST(Subcycle, AStoredFluxMayHoldTheTimeStepInOneTerm) {
  const amr::Mesh<2> mesh = nested<2>(8, 3, 4, 4);
  Field u(mesh, "u");
  Field x(mesh, "x", {amr::face(0)});
  Field y(mesh, "y", {amr::face(1)});
  fill_with_noise(u, 2, 1);
  const double before = cycled::integral(u);
  amr::subcycle({u}, 0, mesh.spacing(0, 0) / 4, [&](double, double dt) {
    cycled::store_lax_friedrichs(u, x, y, dt);
    cycled::drain(u, x, y, 1);
  });
  EXPECT_NEAR(cycled::integral(u), before, 1e-15);
}

TEST(Subcycle, AStateThatDecaysWithTheTimeStepIsNoIncrement) {
  const amr::Mesh<2> mesh = three_levels();
  Field u(mesh, "u");
  Field decayed(u, "decayed");
  add(u, 1);
  amr::subcycle({u}, 0, 1e-3, [&](double, double dt) {
    cycled::decay(u, decayed, std::exp(-dt), dt);
    average(decayed, u);
  });
  EXPECT_THAT(u.to_array(2), testing::Each(testing::DoubleNear(1, 3e-3)));
}

TEST(Subcycle, ConstrainedTransportKeepsTheDivergence) {
  const amr::Mesh<2> mesh = nested<2>(6, 3, 4, 4);
  Field potential(mesh, "potential", {amr::node});
  Field x(mesh, "x", {amr::face(0)});
  Field y(mesh, "y", {amr::face(1)});
  amr::keep_divergence(x, y);
  cycled::wave(potential, amr::node, 0, 1);
  cycled::add_curl(potential, x, y, 1);
  for (int round = 0; round < 3; ++round)
    amr::subcycle({x, y}, 0, 0.2 * mesh.spacing(0, 0), [&](double, double dt) {
      cycled::induce(x, y, potential);
      cycled::add_curl(potential, x, y, dt);
    });
  Field divergence(mesh, "divergence");
  cycled::drain(divergence, x, y, 1);
  EXPECT_LT(cycled::distance(divergence, Field(mesh, "zero")), 1e-11);
  EXPECT_GT(greatest(x), 5);
}

TEST(Subcycle, LayersAndTheirSurfaceStepTogether) {
  const auto run = [](std::optional<amr::SubcycleOptions> options) {
    amr::MeshOptions<3> periodic = layered_options(5);
    periodic.periodic[0] = true;
    amr::Mesh<3> mesh(periodic);
    refine_twice(mesh.surface());
    amr::Field<double, 3> u(mesh, "u");
    amr::Field<double, 3> next(u, "next");
    amr::Field<double, 3> pressure(mesh, "pressure", {amr::face(2)});
    Field speed(mesh.surface(), "speed");
    Field faster(speed, "faster");
    fill_with_noise(u, 2, 1);
    fill_with_noise(speed, 2, 2);
    const double before = layered::integral(u);
    const Step step = [&](double, double dt) {
      average(speed, faster);
      swap(speed, faster);
      layered::transport(u, speed, next);
      cycled::mix(next, u, dt);
      layered::weigh(0.0, u, pressure);
    };
    options ? amr::subcycle({u, speed}, 0, 1, step, *options) : step(0, 1);
    return std::pair(pressure.to_array(2), layered::integral(u) - before);
  };
  EXPECT_EQ(run({{.from_level = 2}}), run(std::nullopt));
  EXPECT_NEAR(run({{.ratio = 4}}).second, 0, 1e-14);
}

/// The order of the greatest error, where a quarter of the square is refined.
double order_of(const std::function<double(const amr::Mesh<2>&, int)>& error) {
  const auto on = [&](int block_cells) { return error(nested<2>(2, 2, block_cells, 256), block_cells); };
  return std::log2(on(16) / on(32));
}

TEST(Subcycle, MarkedRungeKuttaStagesKeepTheThirdOrder) {
  const auto error = [](const amr::Mesh<2>& mesh, int steps) {
    Field u(mesh, "u", {amr::node});
    Field first(u, "first");
    Field second(u, "second");
    cycled::wave(u, amr::node, 0, 1);
    constexpr double end = 0.35;
    for (int number = 0; number < steps; ++number)
      amr::subcycle({u}, 0, end / steps, [&](double, double dt) {
        cycled::advect(u, u, first, 1, dt);
        amr::mark_stage(first, u, 1);
        cycled::advect(u, first, second, 0.25, dt);
        amr::mark_stage(second, u, 0.5);
        cycled::advect(u, second, first, 2.0 / 3, dt);
        swap(u, first);
      });
    cycled::wave(first, amr::node, 2 * end, 1);
    return cycled::distance(u, first);
  };
  EXPECT_GT(order_of(error), 2.9);
}

TEST(Subcycle, MarkedLeapfrogKeepsTheSecondOrder) {
  const auto error = [](const amr::Mesh<2>& mesh, int steps) {
    using std::numbers::sqrt2;
    Field pressure(mesh, "pressure");
    Field x(mesh, "x", {amr::face(0)});
    Field y(mesh, "y", {amr::face(1)});
    cycled::wave(pressure, amr::cell, 0, 1);
    cycled::wave(x, amr::face(0), 0, 1 / sqrt2);
    cycled::wave(y, amr::face(1), 0, 1 / sqrt2);
    constexpr double end = 0.2;
    // The pressure lags by half of each level's own step.
    const auto shift_pressure = [&](double share) {
      amr::subcycle({pressure}, 0, end / steps,
                    [&](double t, double dt) { cycled::drain(pressure, x, y, t == 0 ? share * dt : 0); });
    };
    shift_pressure(-0.5);
    for (int number = 0; number < steps; ++number)
      amr::subcycle({pressure, x, y}, 0, end / steps, [&](double, double dt) {
        cycled::drain(pressure, x, y, dt);
        amr::mark_stage(pressure, pressure, 0.5);
        cycled::push(pressure, x, y, dt);
        for (const Field* velocity : {&x, &y}) amr::mark_stage(*velocity, *velocity, 1);
      });
    Field exact(x, "exact");
    cycled::wave(exact, amr::face(0), sqrt2 * end, 1 / sqrt2);
    return cycled::distance(x, exact);
  };
  EXPECT_GT(order_of(error), 1.8);
}

TEST(Subcycle, AKernelThatAmendsTheStateFirstKeepsTheSecondOrder) {
  const auto error = [](const amr::Mesh<2>& mesh, int steps) {
    Field u(mesh, "u");
    Field rate(u, "rate");
    cycled::wave(u, amr::cell, 0, 1);
    constexpr double end = 0.1;
    for (int number = 0; number < steps; ++number)
      amr::subcycle({u}, 0, end / steps, [&](double t, double dt) {
        if (t > 0 || number % 4 > 0) add(u, 0);
        cycled::outflow(u, rate, {.dt = dt, .inside = 1, .outside = 1});
        cycled::subtract(rate, u, std::vector{dt});
      });
    cycled::wave(rate, amr::cell, 2 * end, 1);
    return cycled::distance(u, rate);
  };
  EXPECT_GT(order_of(error), 1.8);
}

TEST(Subcycle, DiffusionKeepsTheSecondOrder) {
  const auto error = [](const amr::Mesh<2>& mesh, int block_cells) {
    Field u(mesh, "u");
    Field next(u, "next");
    cycled::wave(u, amr::cell, 0, 1);
    const int steps = block_cells * block_cells / 64;
    constexpr double end = 1.0 / 1280;
    const Step step = [&](double, double dt) {
      cycled::flow(u, next, 0, 1, dt);
      swap(u, next);
    };
    for (int number = 0; number < steps; ++number) amr::subcycle({u}, 0, end / steps, step, {.ratio = 4});
    cycled::wave(next, amr::cell, 0, std::exp(-8 * std::numbers::pi * std::numbers::pi * end));
    return cycled::distance(u, next);
  };
  EXPECT_GT(order_of(error), 1.8);
}

TEST(Subcycle, SourcesAndStationsActOnce) {
  const amr::Mesh<2> mesh = nested<2>(4, 3, 4, 4);
  Field u(mesh, "u");
  Field next(u, "next");
  const std::vector<std::array<double, 2>> places{{0.4, 0.4}, {0.5, 0.45}, {0.9, 0.9}, {0.75, 0.3}};
  amr::Sources<2> sources(mesh, places);
  amr::Stations<double, 2> stations(mesh, places);
  std::vector<double> expected;
  const auto expect_a_row = [&] { std::ranges::copy(u.at(places), std::back_inserter(expected)); };
  for (int round = 0; round < 2; ++round) {
    expect_a_row();
    amr::subcycle({u}, round * 0.01, 0.01, [&](double, double dt) {
      stations.record(u);
      sources.add(u, std::vector(places.size(), dt));
      cycled::flow(u, next, 0, 0.01, dt);
      stations.record(next);
      swap(u, next);
    });
    expect_a_row();
  }
  EXPECT_NEAR(cycled::integral(u), 0.08, 1e-16);
  EXPECT_EQ(stations.take(), expected);
}

TEST(Subcycle, APointwiseKernelMayActAtSomeTimesOnly) {
  const amr::Mesh<2> mesh = three_levels();
  Field u(mesh, "u");
  amr::subcycle({u}, 0, 1, [&](double t, double dt) {
    if (t >= 0.5) add(u, dt);
  });
  EXPECT_EQ(u.at({0.1, 0.1}), 0.5);
  EXPECT_EQ(u.at({0.9, 0.9}), 0);
}

TEST(Subcycle, RefusesByNameAndChangesNothing) {
  amr::Mesh<2> mesh = three_levels();
  Field u(mesh, "u");
  Field next(u, "next");
  Field elsewhere(three_levels(), "elsewhere");
  Field nodes(mesh, "nodes", {amr::node});
  amr::Field<int, 2> faces(mesh, "faces", {amr::face(0)});
  amr::Field<int, 2> more_faces(faces, "more faces");
  std::optional<Field> doomed(std::in_place, u, "doomed");
  amr::Stations<double, 2> stations(mesh, std::vector<std::array<double, 2>>{{0.5, 0.5}});
  const auto expect_refusal = [&](Phrases phrases, const std::function<void(double)>& call) {
    expect_error(phrases, [&] {
      amr::subcycle({u}, 0, 1, [&](double, double dt) {
        add(u, 1);
        call(dt);
      });
    });
    EXPECT_EQ(total(u), 0);
  };
  expect_refusal({"subcycle", "regrid"}, [&](double) { mesh.regrid(); });
  expect_refusal({"subcycle", "total", "reduction"}, [&](double) { total(u); });
  expect_refusal({"subcycle", "extreme", "tag"}, [&](double) { extreme(u, 1); });
  expect_refusal({"subcycle", "to_array"}, [&](double) { static_cast<void>(u.to_array(0)); });
  expect_refusal({"subcycle", "a new field"}, [&](double) { const Field made(u, "made"); });
  expect_refusal({"subcycle", "outflow"}, [&](double) { outflow(amr::dirichlet(u, 0, amr::Side::lower), u, 1); });
  expect_refusal({"cannot hold this: subcycle"}, [&](double) { amr::subcycle({u}, 0, 1, [](double, double) {}); });
  expect_refusal({"'elsewhere'", "not on the mesh"}, [&](double) { add(elsewhere, 1); });
  expect_refusal({"destroyed"}, [&](double) { doomed.reset(); });
  expect_refusal({"level 1", "average on 'u' 'next' in the place of nothing more"},
                 [&](double dt) { dt < 1 ? average(u, next) : void(); });
  expect_refusal({"'nodes' is no stage of field 'u'"}, [&](double) { amr::mark_stage(nodes, u, 1); });
  expect_refusal({"stations", "'u'", "start"}, [&](double) { stations.record(u), add(u, 1); });
  expect_refusal({"'more faces'", "integers"}, [&](double) {
    cycled::count_faces(faces, more_faces);
    cycled::count_faces(more_faces, faces);
  });

  const Step nothing = [](double, double) {};
  expect_error({"ratio is 3"}, [&] { amr::subcycle({u}, 0, 1, nothing, {.ratio = 3}); });
  expect_error({"from_level", "level 3"}, [&] { amr::subcycle({u}, 0, 1, nothing, {.from_level = 3}); });
  expect_error({"finite"}, [&] { amr::subcycle({u}, 0, NAN, nothing); });
  expect_error({"no field"}, [&] { amr::subcycle({}, 0, 1, nothing); });
  expect_error({"different meshes"}, [&] { amr::subcycle({u, elsewhere}, 0, 1, nothing); });
}

TEST(Subcycle, AStepThatThrowsLeavesEachLevelAtItsLastStep) {
  const amr::Mesh<2> mesh = three_levels();
  Field clock(mesh, "clock");
  Field next(clock, "next");
  Field worst(clock, "worst");
  const Step step = [&](double t, double dt) {
    if (t == 0.5) throw std::runtime_error("enough");
    cycled::watch(clock, next, worst, t, dt);
    swap(clock, next);
  };
  EXPECT_THROW(amr::subcycle({clock}, 0, 1, step), std::runtime_error);
  EXPECT_EQ(clock.at(std::vector<std::array<double, 2>>{{0.1, 0.1}, {0.4, 0.1}, {0.9, 0.9}}),
            (std::vector{0.5, 0.5, 1.0}));
}

}  // namespace
}  // namespace unit
