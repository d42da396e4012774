#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "swarms.hpp"

namespace swarm {
namespace {

template <int D>
void compare_with_at(int kind, amr::Centring centring) {
  Chance chance(kind);
  amr::Mesh<D> mesh(chance.options<D>(kind));
  chance.refine(mesh);
  amr::Field<double, D> real(mesh, "real", {.centring = centring});
  amr::Field<Pair, D> pair(mesh, "pair", {.centring = centring, .transfer = amr::Transfer::limited});
  amr::Field<int, D> whole(mesh, "whole", {.centring = centring});
  for (int axis = 0; axis < D; ++axis)
    if (!mesh.options().periodic[axis]) {
      real.set_boundary(axis, amr::Side::lower, amr::dirichlet(3));
      real.set_boundary(axis, amr::Side::upper, amr::neumann(-20));
    }
  chance.fill(real, 2), chance.fill(pair, 2), chance.fill(whole, 2);
  amr::Particles<Mote<D>> motes(mesh, "motes");
  motes.add(chance.motes(mesh, 300));
  look(real, motes, pair, whole);

  const std::vector<Mote<D>> seen = motes.to_vector();
  const auto positions = positions_of(seen);
  const std::vector<double> reals = real.at(positions);
  const std::vector<Pair> pairs = pair.at(positions);
  const std::vector<int> wholes = whole.at(positions);
  for (std::size_t at = 0; at < seen.size(); ++at) {
    ASSERT_NEAR(seen[at].seen.real, reals[at], 1e-11) << at;
    ASSERT_NEAR(seen[at].seen.pair[1], pairs[at][1], 1e-4) << at;
    ASSERT_EQ(seen[at].seen.whole, wholes[at]) << at;
  }
}

TEST(Sample, GivesWhatAtGivesForEveryCentring) {
  for (int kind = 0; kind < 4; ++kind) {
    SCOPED_TRACE(kind);
    for (const amr::Centring centring : centrings<2>()) compare_with_at<2>(kind, centring);
    for (const amr::Centring centring : centrings<3>()) compare_with_at<3>(kind, centring);
  }
}

TEST(Sample, IsExactForAPlaneUpToThreeCellsAwayAndOnInterfaces) {
  Chance chance(1);
  amr::Mesh<2> mesh({.blocks = {4, 4}, .block_cells = 4, .levels = 3, .upper = {64, 64}, .max_block_cells = 4});
  chance.refine(mesh);
  const auto plane = [](const Vector<2>& at) { return (3 * at[0]) - (2 * at[1]); };
  for (const amr::Centring centring : {amr::cell, amr::face(1)}) {
    amr::Field<double, 2> real(mesh, "real", {.centring = centring});
    amr::Field<double, 2> density(mesh, "density");
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) {
      real.set_boundary(0, side, amr::neumann(3));
      real.set_boundary(1, side, amr::neumann(-2));
    }
    std::vector<double> values;
    const bool is_nodal = centring != amr::cell;
    for (int j = 0; j < (is_nodal ? 65 : 64); ++j)
      for (int i = 0; i < 64; ++i) values.push_back(plane({i + 0.5, j + (is_nodal ? 0 : 0.5)}));
    real.from_array(values, 2);
    std::vector<Mote<2>> start = chance.motes(mesh, 2000, false);
    double mass = 0;
    for (Mote<2>& mote : start) {
      for (double& cells : mote.velocity) cells = chance.below(7) - 3;
      mass += mote.mass;
    }
    amr::Particles<Mote<2>> motes(mesh, "motes");
    reflect_everywhere(motes, mesh);
    motes.add(start);
    leap(motes, real, density);

    const std::vector<Mote<2>> seen = motes.to_vector();
    for (std::size_t at = 0; at < seen.size(); ++at) {
      const double spacing = mesh.spacing(0, mesh.level_at(start[at].position));
      ASSERT_NEAR(seen[at].seen.real, plane(start[at].position) + (spacing * plane(start[at].velocity)), 1e-11) << at;
    }
    const std::vector<double> cells = density.to_array(0);
    EXPECT_NEAR(16 * std::reduce(cells.begin(), cells.end()), mass, 1e-13 * mass);
  }
}

TEST(Sample, TheNearestValueIsThatOfTheCell) {
  Chance chance(7);
  const amr::Mesh<3> mesh({.blocks = {2, 1, 1}, .block_cells = 4, .upper = {8, 4}, .layers = layer_faces});
  amr::Field<double, 3> real(mesh, "real");
  std::vector<double> numbers(mesh.leaf_cells());
  std::iota(numbers.begin(), numbers.end(), 0);
  real.from_array(numbers, 0);
  amr::Particles<Mote<3>> motes(mesh, "motes");
  motes.add(chance.motes(mesh, 200));
  peek_nearest(motes, real);
  for (const Mote<3>& mote : motes.to_vector()) {
    const auto [x, y, z] = mote.position;
    const auto layer = static_cast<double>(std::ranges::upper_bound(layer_faces, z) - layer_faces.begin() - 1);
    ASSERT_EQ(mote.seen.real, (32 * layer) + (8 * std::floor(y)) + std::floor(x));
  }
}

TEST(Sample, AConfinedFieldIsZeroElsewhere) {
  const amr::Mesh<2> mesh({.blocks = {2, 1}, .block_cells = 4, .upper = {8, 4}});
  const amr::Region<2> left(mesh, [](const std::array<int, 2>& root) { return root[0] == 0; });
  amr::Field<double, 2> real(left, "real");
  real.from_array(std::vector(32, 8.0), 0);
  amr::Particles<Mote<2>> motes(mesh, "motes");
  for (const double x : {1.0, 3.75, 4.25, 7.0}) motes.add({Kind::light, {x, 2}, {x, 2}, 1, {}});
  peek(motes, real);
  for (std::size_t at = 0; const double expected : {8, 6, 2, 0}) EXPECT_EQ(motes.to_vector()[at++].seen.real, expected);
}

TEST(Sample, ParticlesAmongLayersUseTheSurface) {
  Chance chance(2);
  amr::Mesh<3> mesh(chance.options<3>(3));
  chance.refine(mesh);
  amr::Field<double, 2> height(mesh.surface(), "height", {.centring = amr::node});
  amr::Field<double, 2> load(mesh.surface(), "load");
  amr::Field<double, 2> expected(mesh.surface(), "expected");
  chance.fill(height, 2);
  amr::Particles<Mote<3>> motes(mesh, "motes");
  motes.add(chance.motes(mesh, 100));
  use_surface(motes, height, load);
  for (const Mote<3>& mote : motes.to_vector()) {
    const Vector<2> place{mote.position[0], mote.position[1]};
    ASSERT_NEAR(mote.seen.real, height.at(place), 1e-11);
    const auto above = std::ranges::upper_bound(layer_faces, mote.position[2]);
    ASSERT_EQ(mote.seen.pair[0], static_cast<float>(above[0] - above[-1]));
    amr::Sources<2>(mesh.surface(), std::vector(1, place)).add(expected, std::array{mote.mass});
  }
  const std::vector<double> loads = load.to_array(2);
  for (std::size_t at = 0; const double value : expected.to_array(2)) ASSERT_NEAR(loads[at++], value, 1e-10);
}

}  // namespace
}  // namespace swarm
