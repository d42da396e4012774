#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <amr/poisson.hpp>

#include "expect_error.hpp"
#include "kernels.amr.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

using amr::Side;
using Floats = amr::Field<float, 2>;
using unit::expect_error;

class InFloat : public testing::Test {
 protected:
  InFloat() {
    mesh.refine({1, 0});
    mesh.regrid();
  }

  void fill(Floats& field, auto value) const {
    Field<2> wide(mesh, "wide");
    sample<2>(mesh, wide, value);
    const std::vector<double> values = wide.to_array(1);
    field.from_array(std::vector<float>(values.begin(), values.end()), 1);
  }

  void expect_solution(auto value) const {
    Floats exact(mesh, "exact");
    fill(exact, value);
    EXPECT_THAT(p.to_array(0), testing::Pointwise(testing::FloatNear(2e-6F), exact.to_array(0)));
  }

  amr::Mesh<2> mesh{{.blocks = {6, 4}, .block_cells = 16, .levels = 2}};
  Floats p{mesh, "p"};
  Floats f{mesh, "f"};
  amr::Poisson<float, 2> solver;
};

TEST_F(InFloat, FollowsBoundariesThatVaryOnEveryDevice) {
  rising_floats(amr::dirichlet(p, 0, Side::lower), 1, 1, 3);
  p.set_boundary(0, Side::upper, amr::neumann(2));
  rising_floats(amr::dirichlet(p, 1, Side::lower), 0, 1, 2);
  p.set_boundary(1, Side::upper, amr::neumann(3));
  EXPECT_LE(solver.solve(p, f).residual, 1e-8);
  expect_solution([](Position<2> at) { return 1 + (2 * at[0]) + (3 * at[1]); });

  mesh.refine({0, 2});
  mesh.regrid();
  p.set_boundary(0, Side::lower, amr::neumann(2));
  rising_floats(amr::dirichlet(p, 1, Side::lower), 0, -4, 2);
  solver.solve(p, f);
  expect_solution([](Position<2> at) { return -4 + (2 * at[0]) + (3 * at[1]); });
}

// With Neumann's conditions, the scheme is exact for a parabola.
TEST_F(InFloat, FollowsBeta) {
  fill(f, [](Position<2>) { return 6; });
  Floats beta(mesh, "beta");
  for (const double value : {3.0, 6.0}) {
    fill(beta, [=](Position<2>) { return value; });
    p.set_boundary(0, Side::upper, amr::neumann(6 / value));
    solver.solve(p, f, beta);
    const std::vector<float> values = p.to_array(0);
    EXPECT_NEAR(values[95] - values[0], 3 / value * ((95.5 * 95.5) - 0.25) / (96 * 96), 1e-5);
  }
}

TEST_F(InFloat, RefusesWhatItCannotSolveAndKeepsTheGuess) {
  fill(p, [](Position<2> at) { return at[0]; });
  const std::vector<float> guess = p.to_array(1);
  fill(f, [](Position<2>) { return 1; });
  expect_error({"no solution", "'f'"}, [&] { solver.solve(p, f); });
  expect_error({"'p'", "both the solution and the right-hand side"}, [&] { solver.solve(p, p); });
  expect_error({"'p'", "both the solution and beta"}, [&] { solver.solve(p, f, p); });
  p.set_boundary(0, Side::lower, amr::dirichlet(0));
  Floats beta(mesh, "beta");
  fill(beta, [](Position<2>) { return 1e-30; });
  fill(f, [](Position<2>) { return 1e30; });
  expect_error({"too large", "'p'", "floats"}, [&] { solver.solve(p, f, beta); });
  p.set_boundary(0, Side::lower, amr::neumann(0));
  EXPECT_EQ(p.to_array(1), guess);
}

}  // namespace
}  // namespace solving
