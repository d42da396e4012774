// Boundary kernels, against closed forms and against boundaries that are the same everywhere.
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

using amr::Side;

/// What each cell of a uniform mesh reads at an offset.
std::vector<double> read_at(const Field& u, const amr::Mesh<2>& mesh, int dx, int dy) {
  Field seen(mesh, "seen");
  fetch(u, seen, dx, dy);
  return seen.to_array(mesh.level({0, 0}));
}

TEST(BoundaryCondition, MirrorsInValuesAndGradientsThatVary) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}, .block_cells = 4});
  Field u(mesh, "u");
  add(u, 10);
  slope(amr::dirichlet(u, 1, Side::upper), amr::cell, 1);
  slope(amr::neumann(u, 0, Side::lower), amr::cell, 8);
  const std::vector<double> above = read_at(u, mesh, 0, 2);
  const std::vector<double> left = read_at(u, mesh, -2, 0);
  for (int n = 0; n < 8; ++n) {
    const double along = (n + 0.5) / 8;
    EXPECT_EQ(above[(7 * 8) + n], (2 * (1 + along + (2 * 7.5 / 8))) - 10);
    EXPECT_EQ(left[n * 8], 10 - (3 * (1 + (0.5 / 8) + (2 * along))));
  }
  // Beyond a boundary's own end, its values are mirrored.
  EXPECT_EQ(read_at(u, mesh, 2, 2)[63], above[62]);
}

TEST(BoundaryCondition, SamplesTakeTheValuesAtEveryLevelAndKeepThemThroughRegrids) {
  amr::Mesh<2> mesh = three_levels();
  Field u(mesh, "u", {.centring = amr::node});
  slope(amr::dirichlet(u, 0, Side::lower), amr::node, 1);
  slope(amr::dirichlet(u, 0, Side::upper), amr::node, 2);
  const auto expect_slopes = [](const Field& field) {
    const std::vector<double> values = field.to_array(0);
    for (int j = 0; j <= 16; ++j) {
      EXPECT_EQ(values[j * 17], 1 + (j / 8.0)) << field.name() << " at " << j;
      EXPECT_EQ(values[(j * 17) + 16], 2 * (2 + (j / 8.0))) << field.name() << " at " << j;
    }
  };
  add(u, 100);
  expect_slopes(u);
  mesh.coarsen({0, 0});
  mesh.refine({3, 2});
  ASSERT_TRUE(mesh.regrid());
  add(u, 100);
  expect_slopes(u);
  EXPECT_EQ(u.to_array(2)[(35 * 65) + 64], 2 * (2 + (35 / 32.0)));

  Field like(u, "like");
  expect_slopes(like);
  Field other(mesh, "other", {.centring = amr::node});
  swap(u, other);
  expect_slopes(u);
  u.set_boundary(0, Side::lower, amr::dirichlet(7));
  EXPECT_EQ(u.to_array(0)[3 * 17], 7);
}

TEST(BoundaryCondition, AConstantFunctionEqualsAConstantBoundary) {
  for (const amr::Centring centring : {amr::cell, amr::node, amr::face(0), amr::face(1)}) {
    const amr::Mesh<2> mesh = three_levels();
    Field varying(mesh, "varying", {.centring = centring});
    Field plain(varying, "plain");
    const Field five = [&] {
      Field field(mesh, "five");
      add(field, 5);
      return field;
    }();
    for (const int axis : {0, 1}) {
      outflow(amr::dirichlet(varying, axis, Side::lower), five, 0.5);
      outflow(amr::neumann(varying, axis, Side::upper), five, 0.5);
      plain.set_boundary(axis, Side::lower, amr::dirichlet(5));
      plain.set_boundary(axis, Side::upper, amr::neumann(5));
    }
    fill_with_noise(varying, 1, 1);
    fill_with_noise(plain, 1, 1);
    for (const int step : {-2, 2}) {
      Field a(mesh, "a", {.centring = centring});
      Field b(a, "b");
      fetch(varying, a, step, step);
      fetch(plain, b, step, step);
      EXPECT_TRUE(a.to_array(2) == b.to_array(2));
    }
  }
}

TEST(BoundaryCondition, AnOutflowReadsItsOwnFieldAsItWas) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}, .block_cells = 4});
  Field u(mesh, "u", {.centring = amr::face(0)});
  fill_with_noise(u, 0, 1);
  std::vector<double> plain = u.to_array(0);
  for (int step = 0; step < 3; ++step) {
    outflow(amr::dirichlet(u, 0, Side::upper), u, 0.25);
    for (int j = 0; j < 8; ++j) plain[(9 * j) + 8] -= 0.25 * (plain[(9 * j) + 8] - plain[(9 * j) + 7]);
  }
  EXPECT_EQ(u.to_array(0), plain);
}

TEST(BoundaryCondition, EachBoundaryOfABoxTakesOneComponent) {
  amr::Mesh<3> mesh({.blocks = {2, 2, 2}, .block_cells = 4, .levels = 2});
  mesh.refine({0, 1, 1});
  mesh.regrid();
  for (int boundary = 0; boundary < 6; ++boundary) {
    amr::Field<Pair, 3> u(mesh, "u", {.centring = amr::node});
    slope_3d(amr::dirichlet(u, boundary / 2, static_cast<Side>(boundary % 2), 1), amr::node);
    const std::vector<Pair> values = u.to_array(0);
    for (int at = 0; at < 9 * 9 * 9; ++at) {
      const std::array index{at % 9, at / 9 % 9, at / 81};
      const float linear = static_cast<float>(index[0] + (2 * index[1]) + (4 * index[2])) / 8;
      ASSERT_EQ(values[at], (Pair{0, index[boundary / 2] == boundary % 2 * 8 ? linear : 0}))
          << boundary << " at " << at;
    }
  }
}

TEST(BoundaryCondition, MisuseIsNamed) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}, .periodic = {true, false}});
  Field u(mesh, "u");
  const Field elsewhere(three_levels(), "elsewhere");
  expect_error({"'u'", "periodic"}, [&] { slope(amr::dirichlet(u, 0, Side::lower), amr::cell, 1); });
  expect_error({"outflow", "different meshes"}, [&] { outflow(amr::dirichlet(u, 1, Side::lower), elsewhere, 1); });
}

}  // namespace
}  // namespace unit
