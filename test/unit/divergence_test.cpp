// Face fields that keep their divergence.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

using Place = std::array<int, 3>;

/// Random faces, with unequal spacings and with boundary conditions of each kind.
template <int D>
class Faces {
 public:
  explicit Faces(int seed) : engine_(seed), mesh(random_options()) {
    for (int axis = 0; axis < D; ++axis) {
      b.emplace_back(mesh, "b", amr::FieldOptions{amr::face(axis), static_cast<amr::Transfer>(engine_() % 4)});
      fill_with_noise(b[axis], 0, engine_());
      if (mesh.options().periodic[axis]) continue;
      b[axis].set_boundary(axis, amr::Side::lower, amr::dirichlet(0.3));
      if constexpr (D == 2) slope(amr::dirichlet(b[axis], axis, amr::Side::upper), amr::face(axis), 0.2);
    }
    if constexpr (D == 2)
      amr::keep_divergence(b[0], b[1]);
    else
      amr::keep_divergence(b[0], b[1], b[2]);
  }

  void regrid_at_random() {
    for (int count = 0; count < 2; ++count) {
      std::array<double, D> position{};
      std::array<int, D> root{};
      for (int axis = 0; axis < D; ++axis) {
        position[axis] = mesh.options().upper[axis] * (engine_() % 1001) / 1000;
        root[axis] = static_cast<int>(engine_() % mesh.options().blocks[axis]);
      }
      mesh.refine_at(position);
      mesh.coarsen(root);
    }
    mesh.regrid();
  }

  /// Calls `visit(cell, divergence)` for each cell of a level.
  template <class Visit>
  void for_each_divergence(int level, Visit visit) const {
    Place cells{1, 1, 1};
    std::ranges::copy(mesh.cells(level), cells.begin());
    std::vector<std::vector<double>> faces;
    faces.reserve(D);
    for (const auto& field : b) faces.push_back(field.to_array(level));
    for (int number = 0; number < cells[0] * cells[1] * cells[2]; ++number) {
      const Place cell{number % cells[0], number / cells[0] % cells[1], number / cells[0] / cells[1]};
      double sum = 0;
      for (int axis = 0; axis < D; ++axis) {
        Place shape = cells;
        shape[axis] += mesh.options().periodic[axis] ? 0 : 1;
        Place above = cell;
        above[axis] = (cell[axis] + 1) % shape[axis];
        const auto at = [&](const Place& face) {
          return faces[axis][face[0] + (shape[0] * (face[1] + (shape[1] * face[2])))];
        };
        sum += (at(above) - at(cell)) / mesh.spacing(axis, level);
      }
      visit(cell, sum);
    }
  }

 private:
  amr::MeshOptions<D> random_options() {
    amr::MeshOptions<D> options{.block_cells = 4, .levels = D == 2 ? 5 : 3, .max_block_cells = 4 << (engine_() % 3)};
    for (int axis = 0; axis < D; ++axis) {
      options.blocks[axis] = 1 + static_cast<int>(engine_() % 3);
      options.upper[axis] = 1 + (0.4 * axis);
      options.periodic[axis] = engine_() % 2 == 0;
    }
    return options;
  }

  std::mt19937_64 engine_;

 public:
  amr::Mesh<D> mesh;
  std::vector<amr::Field<double, D>> b;
};

/// Every cell that descends from one of level 0 has its divergence, whether the mesh stores it or not.
template <int D>
void expect_divergence_kept(int seed) {
  Faces<D> faces(seed);
  const auto coarse_cells = faces.mesh.cells(0);
  std::vector<double> coarse;
  faces.for_each_divergence(0, [&](const Place&, double divergence) { coarse.push_back(divergence); });
  for (int round = 0; round < 6; ++round) faces.regrid_at_random();
  for (int level = 0; level < faces.mesh.options().levels; ++level) {
    double worst = 0;
    faces.for_each_divergence(level, [&](const Place& cell, double divergence) {
      const int parent =
          (cell[0] >> level) + (coarse_cells[0] * ((cell[1] >> level) + (coarse_cells[1] * (cell[2] >> level))));
      worst = std::max(worst, std::abs(divergence - coarse[parent]));
    });
    EXPECT_LT(worst * faces.mesh.spacing(0, level), 2e-14) << "seed " << seed << ", level " << level;
  }
}

TEST(Divergence, IsKeptByRegridsAndReadsIn2D) {
  for (int seed = 0; seed < (runs_on_cpu() ? 40 : 6); ++seed) expect_divergence_kept<2>(seed);
}

TEST(Divergence, IsKeptByRegridsAndReadsIn3D) {
  for (int seed = 0; seed < (runs_on_cpu() ? 12 : 2); ++seed) expect_divergence_kept<3>(seed);
}

// Its planning would take hours if the work multiplied with each level.
TEST(Divergence, IsReadManyLevelsAboveTheMesh) {
  if (!runs_on_cpu()) GTEST_SKIP() << "the emulator is too slow for a million points";
  const amr::Mesh<2> mesh({.blocks = {1, 1}, .block_cells = 4, .levels = 9, .periodic = {false, true}});
  Field x(mesh, "x", {amr::face(0)});
  Field y(mesh, "y", {amr::face(1)});
  x.set_boundary(0, amr::Side::lower, amr::neumann(1));
  x.set_boundary(0, amr::Side::upper, amr::neumann(1));
  ramp(x, -0.125);
  amr::keep_divergence(x, y);
  const std::vector<double> faces = x.to_array(8);
  for (std::size_t at = 0; at < faces.size(); ++at) ASSERT_EQ(faces[at], static_cast<double>(at % 1025) / 1024) << at;
}

class Tied : public testing::Test {
 protected:
  Tied() {
    fill_with_noise(x, 1, 1);
    fill_with_noise(y, 1, 2);
    amr::keep_divergence(x, y);
  }

  /// What the last cells of the fine block read of `x`, in the middle of the coarse cells beyond.
  std::vector<double> halo() {
    fetch(x, copy, 2, 0);
    std::vector<double> column(8);
    for (int row = 0; row < 8; ++row) column[row] = copy.to_array(1)[(16 * row) + 7];
    return column;
  }
  std::vector<double> prolonged() {
    std::vector<double> column(8);
    for (int row = 0; row < 8; ++row) column[row] = x.to_array(1)[(16 * row) + 9];
    return column;
  }

  amr::Mesh<2> mesh = [] {
    amr::Mesh<2> made({.blocks = {2, 1}, .block_cells = 4, .levels = 2, .periodic = {true, true}});
    made.refine({0, 0});
    made.regrid();
    return made;
  }();
  Field x{mesh, "x", {amr::face(0)}};
  Field y{mesh, "y", {amr::face(1)}};
  Field copy{mesh, "copy"};
};

TEST_F(Tied, AWriteOrASwapOfOneRenewsTheHalosOfAll) {
  const std::vector<double> first = halo();
  EXPECT_EQ(first, prolonged());
  twist(copy, y);
  const std::vector<double> second = halo();
  EXPECT_NE(second, first);
  EXPECT_EQ(second, prolonged());
  Field other(y, "other");
  swap(y, other);
  EXPECT_NE(halo(), second);
  EXPECT_EQ(halo(), prolonged());
}

TEST_F(Tied, ANewBlockTakesTheFacesOfItsFineNeighbour) {
  const std::vector<double> before = x.to_array(1);
  mesh.refine({1, 0});
  mesh.regrid();
  EXPECT_EQ(x.to_array(1), before);
}

TEST_F(Tied, EndsWithEitherField) {
  Field untied(x, "untied");
  untied.from_array(x.to_array(1), 1);
  EXPECT_NE(x.to_array(1), untied.to_array(1));
  static_cast<void>(halo());
  y = Field(y, "another");
  EXPECT_EQ(halo(), prolonged());
  const std::vector<double> alone = x.to_array(1);
  for (std::size_t at = 0; at < alone.size(); ++at) EXPECT_NEAR(alone[at], untied.to_array(1)[at], 1e-15);
}

TEST_F(Tied, RefusesOtherFields) {
  expect_error({"keep_divergence", "'y'", "face(0)"}, [&] { amr::keep_divergence(y, x); });
  Field elsewhere(three_levels(), "elsewhere", {amr::face(1)});
  expect_error({"different meshes"}, [&] { amr::keep_divergence(x, elsewhere); });
  Field confined(amr::Region<2>(mesh, [](const auto& root) { return root[0] == 0; }), "confined", {amr::face(1)});
  expect_error({"same region"}, [&] { amr::keep_divergence(x, confined); });
  amr::Field<int, 2> i(mesh, "i", {amr::face(0)});
  amr::Field<int, 2> j(mesh, "j", {amr::face(1)});
  expect_error({"integers"}, [&] { amr::keep_divergence(i, j); });
}

}  // namespace
}  // namespace unit
