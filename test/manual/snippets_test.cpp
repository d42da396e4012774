// The manual's host code, in the surroundings that its text implies.
#include <array>
#include <filesystem>
#include <vector>

#include <gtest/gtest.h>

#include <amr/files.hpp>
#include <amr/orthomin.hpp>
#include <amr/poisson.hpp>

#include "kernels.amr.hpp"

namespace {

constexpr double dt = 1e-5;
constexpr std::size_t cells = 64;

TEST(Manual, BuildsTheFirstMesh) {
  const double t = 0.001;
#include "host-meshes-and-fields-1.cpp"
  EXPECT_EQ(mesh.level({8, 8}), 2);
  EXPECT_EQ(mesh.level({0, 0}), 0);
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
  EXPECT_NEAR(heat::total(rim, psi), dt / 2, 1e-15);
}

TEST_F(Square, SourcesAndStations) {
#include "host-sources-and-stations-1.cpp"
  ASSERT_EQ(rows.size(), 2000);
  EXPECT_GT(rows[1998], 1);
  EXPECT_LT(rows[1999], 1);
}

TEST_F(Square, Chains) {
  heat::ignite(u, 0.001);
#include "host-chains-1.cpp"
  EXPECT_NEAR(u.at({0, 0}), 0.5, 0.03);
}

TEST_F(Square, Files) {
#include "files-files-1.cpp"
  EXPECT_TRUE(std::filesystem::exists("out/u.png"));
}

TEST_F(Square, Walls) {
#include "language-walls-that-vary-2.cpp"
  EXPECT_NEAR(u.at({0.5, 1}), 1, 0.02);
}

TEST_F(Square, Transfers) {
#include "language-your-own-transfers-2.cpp"
  std::vector<double> stripes(4 * cells * cells, 1);
  for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = 3;
  k.from_array(stripes, 1);
  EXPECT_DOUBLE_EQ(k.to_array(0)[0], 1.5);
}

TEST_F(Square, Orthomin) {
  auto& x = next;
  const auto& b = u;
#include "solvers-amrorthomin-1.cpp"
  EXPECT_NEAR(x.at({0, 0}), 1, 1e-9);
}

}  // namespace
