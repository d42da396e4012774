#include <gtest/gtest.h>

#include <numeric>

#include <amr/poisson.hpp>

#include "expect_error.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

using unit::expect_error;
using Solver = amr::Poisson<double, 2>;

class Refusal : public testing::Test {
 protected:
  Refusal() {
    sample<2>(mesh, f, [](Position<2> at) { return at[0]; });
  }

  amr::Mesh<2> mesh{{.blocks = {2, 2}}};
  Field<2> p{mesh, "p"};
  Field<2> f{mesh, "f"};
  Field<2> beta{mesh, "beta"};
};

TEST_F(Refusal, OfARightHandSideWithNoSolution) {
  expect_error({"no solution", "'f'", "off by 0.5", "remove_mean"}, [&] { Solver().solve(p, f); });
  EXPECT_EQ(p.to_array(0), std::vector(256, 0.0));
  EXPECT_LE(Solver({.remove_mean = true}).solve(p, f).residual, 1e-8);
  const std::vector<double> values = p.to_array(0);
  EXPECT_NEAR(std::reduce(values.begin(), values.end()), 0, 1e-13);
  EXPECT_NEAR(values[0] - values[15], 1.0 / 12, 1e-3);

  // A Dirichlet boundary behind a solid lets nothing through.
  p.set_boundary(1, amr::Side::lower, amr::dirichlet(0));
  sample<2>(mesh, beta, [](Position<2> at) { return at[1] < 0.25 ? 0 : 1; });
  expect_error({"no solution", "off by 0.375"}, [&] { Solver().solve(p, f, beta); });
  sample<2>(mesh, beta, [](Position<2> at) { return std::abs(at[1] - 0.5) < 0.25 ? 0 : 1; });
  expect_error({"did not converge", "pocket"}, [&] { Solver().solve(p, f, beta); });
}

TEST_F(Refusal, OfAToleranceThatIsNotReached) {
  p.set_boundary(0, amr::Side::lower, amr::dirichlet(0));
  sample<2>(mesh, f, [](Position<2> at) { return std::exp(at[0] * at[1]); });
  expect_error({"'p' did not converge", "after 2 iterations"}, [&] { Solver({.max_iterations = 2}).solve(p, f); });
  expect_error({"did not converge", "rounding"}, [&] { Solver({.tolerance = 1e-18}).solve(p, f); });
}

TEST_F(Refusal, OfValuesThatAreNotNumbers) {
  p.set_boundary(0, amr::Side::lower, amr::dirichlet(0));
  Solver solver;
  sample<2>(mesh, beta, [](Position<2> at) { return at[0] < 0.9 ? 1 : -2; });
  expect_error({"'beta' holds -2"}, [&] { solver.solve(p, f, beta); });
  sample<2>(mesh, beta, [](Position<2> at) { return at[0] < 0.9 ? 1 : HUGE_VAL; });
  expect_error({"'beta' holds a NaN or an infinity"}, [&] { solver.solve(p, f, beta); });
  expect_error({"right-hand side", "NaN"}, [&] { solver.solve(p, beta); });
  beta.set_boundary(0, amr::Side::lower, amr::dirichlet(0));
  expect_error({"first guess", "NaN"}, [&] { solver.solve(beta, f); });
  EXPECT_LE(solver.solve(p, f).residual, 1e-8);
}

TEST_F(Refusal, OfFieldsAndOptionsThatDoNotSuit) {
  Solver solver;
  Field<2> faces(mesh, "faces", {.centring = amr::face(0)});
  Field<2> limited(mesh, "limited", {.transfer = amr::Transfer::limited});
  const Field<2> other(amr::Mesh<2>({.blocks = {2, 2}}), "other");
  expect_error({"both the solution and the right"}, [&] { solver.solve(p, p); });
  expect_error({"both the solution and beta"}, [&] { solver.solve(p, f, p); });
  expect_error({"'other'", "different meshes"}, [&] { solver.solve(p, other); });
  expect_error({"'other'", "different meshes"}, [&] { solver.solve(p, f, other); });
  expect_error({"'faces' must be a field of cells"}, [&] { solver.solve(faces, f); });
  expect_error({"'faces' must be a field of amr::face(1)"}, [&] { solver.solve(p, f, {faces, faces}); });
  expect_error({"'limited'", "linear"}, [&] { solver.solve(limited, f); });
  expect_error({"tolerance is 0"}, [] { Solver({.tolerance = 0}); });
  expect_error({"sweeps is 0"}, [] { Solver({.sweeps = 0}); });
  expect_error({"directions is -1"}, [] { Solver({.directions = -1}); });
}

}  // namespace
}  // namespace solving
