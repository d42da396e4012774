// The manual's host code, in the surroundings that its text implies.
#include <array>
#include <cmath>
#include <filesystem>
#include <vector>

#include <gtest/gtest.h>

#include <amr/files.hpp>
#include <amr/orthomin.hpp>
#include <amr/poisson.hpp>

#include "kernels.amr.hpp"

namespace {

TEST(Manual, Subcycles) {
  amr::Mesh<2> mesh({.blocks = {2, 2}, .levels = 2});
  mesh.refine({0, 0});
  mesh.regrid();
  amr::Field<double, 2> u(mesh, "u");
  amr::Field<double, 2> next(u, "next");
  amr::Field<double, 2> first(u, "first");
  amr::Field<double, 2> second(u, "second");
  u.from_array(std::vector<double>(256, 1), 0);
  const double time = 0;
  const double coarse_dt = 5e-4;
#include "subcycling-subcycling-1.cpp"
  const double before = u.at({0.2, 0.2});
#include "subcycling-what-a-level-reads-1.cpp"
  EXPECT_NEAR(u.at({0.2, 0.2}), before * std::exp(-coarse_dt), 1e-14);
}

constexpr double dt = 1e-5;
constexpr std::size_t cells = 64;

TEST(Manual, LaunchesKernels) {
  const double t = 0.05;
#include "host-meshes-and-fields-1.cpp"
  EXPECT_NEAR(u.at({0, 0}), 0.02, 1e-4);
}

TEST(Manual, BuildsTheInitialMeshAndRegrids) {
  const double t = 0.001;
#include "refinement-building-the-initial-mesh-1.cpp"
  EXPECT_EQ(mesh.level({8, 8}), 2);
  EXPECT_EQ(mesh.level({0, 0}), 0);
  const auto cells_at_first = mesh.leaf_cells();
#include "refinement-regridding-during-a-run-1.cpp"
  EXPECT_GT(mesh.leaf_cells(), cells_at_first);
}

// The mesh of docs/images/reductions.svg, with a 1 at each of its nodes in turn.
TEST(Manual, ReductionsVisitTheNodesInThePicture) {
  amr::Mesh<2> mesh({.blocks = {2, 1}, .block_cells = 4, .levels = 2, .upper = {16, 8}});
  mesh.refine({0, 0});
  mesh.regrid();
  amr::Field<double, 2> u(mesh, "u", {.centring = amr::node});
  constexpr std::size_t row = 17;
  for (std::size_t node = 0; node < row * 9; ++node) {
    const std::size_t i = node % row;
    const std::size_t j = node / row;
    if (i > 8 && (i % 2 == 1 || j % 2 == 1)) continue;
    std::vector<double> values(row * 9);
    values[node] = 1;
    u.from_array(values, 1);
    const bool is_left_out = i == 16 || j == 8 || (i == 8 && j % 2 == 1);
    const double cell_volume = i < 8 ? 1 : 4;
    EXPECT_EQ(mass(u), is_left_out ? 0 : cell_volume) << i << ", " << j;
    EXPECT_EQ(largest(u), 1) << i << ", " << j;
  }
}

TEST(Manual, SolvesPoisson) {
  const amr::Mesh<3> mesh({.blocks = {2, 2, 2}});
  amr::Field<double, 3> p(mesh, "p");
  amr::Field<double, 3> f(mesh, "f");
  f.from_array(std::vector<double>(4096, 2), 0);
#include "solvers-amrpoisson-1.cpp"
  EXPECT_LE(residual, 1e-8);
  EXPECT_NEAR(p.at({0.5, 0.5, 0.5}), -0.75, 1e-6);  // x² − 1, whose errors on the wall and between cells cancel
}

TEST(Manual, DiffusesThroughColumns) {
#include "layers-layers-and-columns-1.cpp"
  const std::size_t columns = std::size_t{192} * 80;
  const std::array<double, 4> before{1, 5, 2, 9};
  std::vector<double> values;
  for (const double value : before) values.insert(values.end(), columns, value);
  t.from_array(values, 0);
  const double kappa = 3e7;
#include "layers-a-tridiagonal-solve-2.cpp"
  EXPECT_NEAR(heat.at({500, 500}), 40 + 150 + 40 + 90, 1e-12);
  values = t.to_array(0);
  double lost = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    lost += (heights[k + 1] - heights[k]) * (before[k] - values[k * columns]);
    const double gradient = (values[(k + 1) * columns] - values[k * columns]) * 2 / (heights[k + 2] - heights[k]);
    EXPECT_NEAR(lost, -kappa * dt * gradient, 1e-12);
  }
}

class Square : public testing::Test {
 protected:
  Square() { u.from_array(std::vector<double>(cells * cells, 1), 0); }

  amr::Mesh<2> mesh{{.blocks = {16, 16}, .block_cells = 4, .levels = 2, .lower = {-1, -1}}};
  amr::Field<double, 2> u{mesh, "u"};
  amr::Field<double, 2> next{mesh, "next"};
};

TEST_F(Square, IntegratesANodeField) {
  amr::Field<double, 2> x(mesh, "x", {.centring = amr::node});
  std::vector<double> values = x.to_array(0);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<double>(at % (cells + 1)) / cells;
  x.from_array(values, 0);
  EXPECT_NEAR(integral(x), 2, 1e-14);
}

TEST_F(Square, Regions) {
#include "host-regions-1.cpp"
  EXPECT_NEAR(heat::total(layer, psi), dt / 2, 1e-15);
}

TEST_F(Square, SourcesAndStations) {
#include "sources-point-sources-and-stations-1.cpp"
  ASSERT_EQ(rows.size(), 2000);
  EXPECT_GT(rows[1998], 1);
  EXPECT_LT(rows[1999], 1);
}

TEST(Manual, Particles) {
#include "particles-particles-2.cpp"
  double evaporated = 0;
  for (const double density : vapour.to_array(0)) evaporated += density / (32 * 32);
  EXPECT_EQ(drops.size(), 63);
  EXPECT_NEAR(liquid(drops) + evaporated, 100, 1e-12);
}

TEST_F(Square, Chains) {
  heat::ignite(u, 0.001);
#include "chains-chains-1.cpp"
  EXPECT_NEAR(u.at({0, 0}), 0.5, 0.03);
}

TEST_F(Square, Files) {
#include "files-files-1.cpp"
  EXPECT_TRUE(std::filesystem::exists("out/u.png"));
}

TEST_F(Square, Netcdf) {
  const double t = 0;
#include "netcdf-writing-a-time-series-1.cpp"
  amr::Field<double, 2> depth(mesh, "depth");
#include "netcdf-reading-a-variable-1.cpp"
  EXPECT_EQ(depth.to_array(0), u.to_array(0));
}

TEST_F(Square, ConstantBoundaryConditions) {
  u.from_array(std::vector<double>(cells * cells, 3), 0);
#include "boundaries-constant-conditions-1.cpp"
  EXPECT_DOUBLE_EQ(u.at({-1, 0}), 1);
  EXPECT_DOUBLE_EQ(u.at({1, 0}), 3 - (0.5 * mesh.spacing(0, 0) / 2));
}

TEST_F(Square, VaryingBoundaryConditions) {
#include "boundaries-conditions-that-vary-along-the-boundary-2.cpp"
  EXPECT_NEAR(u.at({0.5, 1}), 1, 0.02);
}

TEST_F(Square, Transfers) {
#include "interfaces-your-own-prolongation-and-restriction-2.cpp"
  std::vector<double> stripes(4 * cells * cells, 1);
  for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = 3;
  k.from_array(stripes, 1);
  EXPECT_DOUBLE_EQ(k.to_array(0)[0], 1.5);
}

TEST_F(Square, KeepsDivergence) {
#include "interfaces-face-fields-that-keep-their-divergence-1.cpp"
  std::vector<double> faces = by.to_array(0);
  faces[(32 * cells) + 32] = 1;
  by.from_array(faces, 0);
  // By itself, a field of zeros would be prolonged to zeros.
  EXPECT_NE(bx.to_array(1), std::vector<double>(bx.to_array(1).size()));
}

TEST_F(Square, Orthomin) {
  auto& x = next;
  const auto& b = u;
#include "solvers-amrorthomin-1.cpp"
  EXPECT_NEAR(x.at({0, 0}), 1, 1e-9);
}

}  // namespace
