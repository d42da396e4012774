#include <gtest/gtest.h>

#include <cmath>

#include "swarms.hpp"

namespace swarm {
namespace {

TEST(Deposit, IsTheCloudInCellOfAPlainLoop) {
  Chance chance(3);
  constexpr int cells = 8;
  const amr::Mesh<3> mesh({.blocks = {2, 2, 2}, .block_cells = 4, .upper = {4, 4, 4}, .periodic = {true, true, true}});
  const std::vector<Mote<3>> start = chance.motes(mesh, 12000, false);
  std::vector<double> expected(std::size_t{cells} * cells * cells);
  for (const Mote<3>& mote : start)
    for (int corner = 0; corner < 8; ++corner) {
      int index = 0;
      double share = mote.mass * 8;
      for (int axis = 2; axis >= 0; --axis) {
        const double at = (2 * mote.position[axis]) - 0.5;
        const int cell = static_cast<int>(std::floor(at)) + ((corner >> axis) & 1);
        share *= 1 - std::abs(at - cell);
        index = (cells * index) + ((cell + cells) % cells);
      }
      expected[index] += share;
    }

  amr::Field<double, 3> density(mesh, "density");
  amr::Field<Pair, 3> pair(mesh, "pair");
  amr::Particles<Mote<3>> motes(mesh, "motes");
  motes.add(start);
  for (int times = 1; times <= 2; ++times) {
    weigh(motes, density, pair);
    const std::vector<double> densities = density.to_array(0);
    const std::vector<Pair> pairs = pair.to_array(0);
    for (std::size_t at = 0; at < expected.size(); ++at) {
      ASSERT_NEAR(densities[at] / expected[at], times, 1e-14);
      ASSERT_NEAR(pairs[at][0] / expected[at], times, 1e-6);
      ASSERT_NEAR(pairs[at][1] / expected[at] * -1e-20, times, 1e-6);
    }
  }
}

template <int D>
void compare_with_sources(int kind, amr::Centring centring) {
  Chance chance(10 + kind);
  amr::Mesh<D> mesh(chance.options<D>(kind));
  chance.refine(mesh);
  amr::Field<double, D> density(mesh, "density", {.centring = centring});
  if (!mesh.options().periodic[1]) density.set_boundary(1, amr::Side::lower, amr::dirichlet(3));
  amr::Field<double, D> expected(density, "expected");
  amr::Field<Pair, D> pair(mesh, "pair");
  const std::vector<Mote<D>> start = chance.motes(mesh, 200);
  std::vector<double> masses(start.size());
  std::ranges::transform(start, masses.begin(), &Mote<D>::mass);
  amr::Particles<Mote<D>> motes(mesh, "motes");
  motes.add(start);
  for (int round = 0; round < 2; ++round) {
    weigh(motes, density, pair);
    amr::Sources<D>(mesh, positions_of(start)).add(expected, masses);
    const std::vector<double> densities = density.to_array(2);
    for (std::size_t at = 0; const double value : expected.to_array(2)) ASSERT_NEAR(densities[at++], value, 1e-9);
    if (round == 0) chance.change(mesh);
  }
}

TEST(Deposit, AddsWhatSourcesAddForEveryCentring) {
  for (int kind = 0; kind < 4; ++kind) {
    SCOPED_TRACE(kind);
    for (const amr::Centring centring : centrings<2>()) compare_with_sources<2>(kind, centring);
    for (const amr::Centring centring : centrings<3>()) compare_with_sources<3>(kind, centring);
  }
}

TEST(Deposit, KeepsItsTotalOnInterfacesBoundariesAndLayers) {
  for (int kind = 0; kind < 4; ++kind) {
    Chance chance(20 + kind);
    amr::Mesh<3> mesh(chance.options<3>(kind));
    chance.refine(mesh);
    amr::Field<double, 3> density(mesh, "density");
    amr::Field<Pair, 3> pair(mesh, "pair");
    amr::Particles<Mote<3>> motes(mesh, "motes");
    double mass = 0;
    const std::vector<Mote<3>> start = chance.motes(mesh, 2000, false);
    for (const Mote<3>& mote : start) mass += mote.mass;
    motes.add(start);
    weigh(motes, density, pair);
    const int plane = mesh.cells(0)[0] * mesh.cells(0)[1];
    double total = 0;
    for (int at = 0; const double value : density.to_array(0)) {
      const int k = at++ / plane;
      total += value * mesh.spacing(0, 0) * mesh.spacing(1, 0) *
               (kind < 2 ? mesh.spacing(2, 0) : layer_faces[k + 1] - layer_faces[k]);
    }
    EXPECT_NEAR(total / mass, 1, 1e-14) << kind;
  }
}

TEST(Deposit, KeepsItsCentroidBesideAnInterface) {
  amr::Mesh<2> mesh({.blocks = {4, 1}, .block_cells = 4, .levels = 2, .upper = {16, 4}});
  mesh.refine({1, 0});
  mesh.regrid();
  for (const double x : {3.6, 4.0, 4.1, 7.9, 8.0, 8.3}) {
    amr::Field<double, 2> density(mesh, "density", {.transfer = amr::Transfer::constant});
    amr::Field<Pair, 2> pair(mesh, "pair");
    amr::Particles<Mote<2>> motes(mesh, "motes");
    motes.add({Kind::light, {x, 1.7}, {}, 1, {}});
    weigh(motes, density, pair);
    double moment = 0;
    for (int at = 0; const double value : density.to_array(1)) moment += value / 4 * ((at++ % 32) + 0.5) / 2;
    EXPECT_NEAR(moment, x, 1e-14);
  }
}

TEST(Deposit, ASmallAmountSurvivesBesideALargeOne) {
  const amr::Mesh<2> mesh({.blocks = {1, 1}, .block_cells = 4, .upper = {4, 4}});
  amr::Field<double, 2> density(mesh, "density");
  amr::Field<Pair, 2> pair(mesh, "pair");
  amr::Particles<Mote<2>> motes(mesh, "motes");
  motes.add({Kind::heavy, {0.5, 0.5}, {}, 3e10, {}});
  motes.add({Kind::light, {2.5, 0.5}, {}, -7e-10, {}});
  weigh(motes, density, pair);
  EXPECT_EQ(density.to_array(0)[0], 3e10);
  EXPECT_NEAR(density.to_array(0)[2], -7e-10, 1e-24);
}

}  // namespace
}  // namespace swarm
