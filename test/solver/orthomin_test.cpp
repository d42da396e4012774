#include <gtest/gtest.h>

#include <amr/orthomin.hpp>

#include "expect_error.hpp"
#include "kernels.amr.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

TEST(Orthomin, UndoesTheUsersOperatorOnEveryDevice) {
  amr::Mesh<2> mesh({.blocks = {3, 2}, .block_cells = 4, .levels = 2});
  mesh.refine({1, 1});
  mesh.regrid();
  Field<2> known(mesh, "known");
  known.set_boundary(0, amr::Side::lower, amr::dirichlet(2));
  known.set_boundary(1, amr::Side::upper, amr::neumann(-3));
  sample<2>(mesh, known, [](Position<2> at) { return std::sin(40 * at[0] * at[1]); });
  Field<2> b(mesh, "b");
  drift(known, b);

  const auto apply = [](const Field<2>& in, Field<2>& out) { drift(in, out); };
  Field<2> x(known, "x");
  amr::Orthomin<double, 2> solver({.tolerance = 1e-11, .directions = 4});
  const amr::Convergence plain = solver.solve(x, b, apply);
  EXPECT_LE(plain.residual, 1e-11);
  EXPECT_LT(largest_difference(x, known, 1), 1e-9);
  EXPECT_EQ(solver.solve(x, b, apply).iterations, 0);

  // A preconditioner may change from call to call, as a rough solve does.
  amr::Orthomin<double, 2> rough({.tolerance = 1e-2});
  Field<2> y(known, "y");
  EXPECT_LE(
      solver.solve(y, b, apply, [&](const Field<2>& in, Field<2>& out) { rough.solve(out, in, apply); }).iterations, 6);
  EXPECT_LT(largest_difference(y, known, 1), 1e-9);
}

TEST(Orthomin, ConvergesWithAnyNumberOfDirections) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}});
  Field<2> known(mesh, "known");
  sample<2>(mesh, known, [](Position<2> at) { return std::sin(40 * at[0] * at[1]); });
  Field<2> b(mesh, "b");
  drift(known, b);
  for (const int directions : {0, 1, 2, 3, 50}) {
    Field<2> x(mesh, "x");
    amr::Orthomin<double, 2>({.tolerance = 1e-12, .max_iterations = 300, .directions = directions})
        .solve(x, b, [](const Field<2>& in, Field<2>& out) { drift(in, out); });
    EXPECT_LT(largest_difference(x, known, 0), 1e-10) << directions;
  }
}

/// The second step is the first again, but for a part in 10^9 that leads to the solution. The square of that part is
/// lost in any difference of products.
TEST(Orthomin, TakesADirectionThatNearlyRepeatsTheLast) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}});
  const auto wave = [](Position<2> at) { return std::sin(40 * at[0] * at[1]); };
  Field<2> known(mesh, "known");
  sample<2>(mesh, known, wave);
  Field<2> b(mesh, "b");
  drift(known, b);
  Field<2> x(mesh, "x");
  double part = 0;
  const auto precondition = [&](const Field<2>&, Field<2>& out) {
    sample<2>(mesh, out, [&](Position<2> at) { return std::exp(at[0]) + (part * wave(at)); });
    part = 1e-9;
  };
  const auto apply = [](const Field<2>& in, Field<2>& out) { drift(in, out); };
  EXPECT_EQ((amr::Orthomin<double, 2>({.tolerance = 1e-5}).solve(x, b, apply, precondition).iterations), 2);
}

TEST(Orthomin, OperatorThatThrowsLeavesTheGuess) {
  const amr::Mesh<2> mesh({.blocks = {1, 1}});
  Field<2> x(mesh, "x");
  x.from_array(std::vector(64, 5.0), 0);
  const Field<2> b(mesh, "b");
  amr::Orthomin<double, 2> solver;
  unit::expect_error({"the user's"},
                     [&] { solver.solve(x, b, [](const auto&, auto&) { throw amr::Error("the user's"); }); });
  EXPECT_EQ(x.to_array(0), std::vector(64, 5.0));
}

}  // namespace
}  // namespace solving
