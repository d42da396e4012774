// The solver on blocks that split.
#include <gtest/gtest.h>

#include <cmath>

#include <amr/poisson.hpp>

#include "plummer.amr.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

// The cube's side is 128 times the sphere's radius, and each level halves the part of it that it refines.
TEST(Forest, GivesThePotentialOfAPlummerSphereOnEightLevels) {
  amr::Mesh<3> mesh(
      {.blocks = {8, 8, 8}, .levels = 8, .lower = {-64, -64, -64}, .upper = {64, 64, 64}, .max_block_cells = 8});
  do near_centre(mesh, 16);
  while (mesh.regrid({.coarsen = false}));
  ASSERT_EQ(mesh.level_at({0, 0, 0}), 7);
  Field<3> p(mesh, "p");
  Field<3> f(mesh, "f");
  plummer_density(f);
  for (int axis = 0; axis < 3; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
      plummer_potential(amr::dirichlet(p, axis, side), axis);
  const int iterations = amr::Poisson<double, 3>().solve(p, f).iterations;
  EXPECT_LE(iterations, 12);
  EXPECT_LT(plummer_error(p), 0.005);
}

/// The disc conducts `contrast` times better, and the coarse-fine interfaces of five levels cross it.
void expect_flow_past_a_disc(int largest_edge, double contrast) {
  amr::Mesh<2> forest(
      {.blocks = {2, 1}, .block_cells = 4, .levels = 6, .periodic = {false, true}, .max_block_cells = largest_edge});
  do forest.refine_at({0.3, 0.99});
  while (forest.regrid());
  Field<2> beta(forest, "beta", {.transfer = amr::Transfer::constant});
  sample<2>(forest, beta, [&](Position<2> at) { return std::hypot(at[0] - 0.3, at[1] - 0.8) < 0.15 ? contrast : 1; });
  Field<2> p(forest, "p");
  p.set_boundary(0, amr::Side::lower, amr::dirichlet(0));
  p.set_boundary(0, amr::Side::upper, amr::dirichlet(1));
  const Field<2> f(forest, "f");
  EXPECT_LE((amr::Poisson<double, 2>({.tolerance = 1e-10}).solve(p, f, beta).iterations), contrast == 1 ? 14 : 40);
  if (contrast == 1) {
    Field<2> exact(p, "exact");
    sample<2>(forest, exact, [](Position<2> at) { return at[0]; });
    EXPECT_LT(largest_difference(p, exact, 5), 1e-8);
  } else {
    // A far better conductor is nearly at one potential.
    EXPECT_NEAR(p.at({0.24, 0.8}), p.at({0.36, 0.8}), 1e-2);
  }
}

TEST(Forest, ConvergesWithBlocksOfAnyEdgeOnEveryDevice) {
  for (const int edge : {4, 8, 16})
    for (const double contrast : {1.0, 1e4}) {
      SCOPED_TRACE(testing::Message() << "edge " << edge << ", contrast " << contrast);
      expect_flow_past_a_disc(edge, contrast);
    }
}

}  // namespace
}  // namespace solving
