// The ready-made tag against closed forms.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <amr/app.hpp>

#include "kernels.amr.hpp"

namespace {

using amr::app::build_first_mesh;
using amr::app::tag_by_interpolation_error;

constexpr int finest = 2;

/// The unit square or cube, whose spacing is 1/8 at level 0.
template <int D>
amr::Mesh<D> unit_box(int start_level) {
  amr::MeshOptions<D> options{.block_cells = 4, .levels = finest + 1, .start_level = start_level};
  options.blocks.fill(2);
  return amr::Mesh<D>(options);
}

/// The level of a mesh whose blocks all have the same, and otherwise -1.
template <int D>
int uniform_level(const amr::Mesh<D>& mesh) {
  const int level = mesh.level({});
  return static_cast<double>(mesh.leaf_cells()) == std::pow(mesh.cells(level)[0], D) ? level : -1;
}

/// Sets a cell- or node-centred field to a function of the position along one axis, at the points of `level`.
template <class T, int D>
void fill_along(const amr::Mesh<D>& mesh, amr::Field<T, D>& field, int axis, int level, const auto& function) {
  const bool at_nodes = field.options().centring == amr::node;
  const auto points = [&](int along) { return mesh.cells(level)[along] + (at_nodes ? 1 : 0); };
  std::vector<T> values = field.to_array(level);
  std::size_t stride = 1;
  for (int along = 0; along < axis; ++along) stride *= points(along);
  for (std::size_t at = 0; at < values.size(); ++at) {
    const auto index = static_cast<double>(at / stride % points(axis));
    values[at] = static_cast<T>(function((index + (at_nodes ? 0 : 0.5)) * mesh.spacing(axis, level)));
  }
  field.from_array(values, level);
}

/// The level after `regrids` regrids under u = x², whose error of interpolation is h² everywhere. Its ghost cells
/// continue it exactly, since its gradients on the boundaries are 0 and 2.
template <class T, int D>
int level_under_parabola(amr::Centring centring, int axis, int start_level, double tolerance, int regrids = 1) {
  amr::Mesh<D> mesh = unit_box<D>(start_level);
  amr::Field<T, D> u(mesh, "u", {.centring = centring});
  u.set_boundary(axis, amr::Side::upper, amr::neumann(2));
  for (int regrid = 0; regrid < regrids; ++regrid) {
    fill_along(mesh, u, axis, mesh.level({}), [](double x) { return x * x; });
    tag_by_interpolation_error(u, tolerance);
    mesh.regrid();
  }
  return uniform_level(mesh);
}

template <class T, int D>
void expect_thresholds_of_parabola() {
  constexpr double error = 1.0 / 256;  // at level 1
  for (const amr::Centring centring : {amr::cell, amr::node})
    for (int axis = 0; axis < D; ++axis) {
      const auto level = [&](double tolerance) { return level_under_parabola<T, D>(centring, axis, 1, tolerance); };
      EXPECT_THAT((std::array{level(0.999 * error), level(1.001 * error), level(7.99 * error), level(8.01 * error)}),
                  testing::ElementsAre(2, 1, 1, 0))
          << D << "D, " << sizeof(T) << " bytes, axis " << axis << ", at nodes: " << (centring == amr::node);
    }
}

TEST(Refinement, ParabolaCrossesBothThresholdsWhereItsClosedFormSays) {
  expect_thresholds_of_parabola<float, 2>();
  expect_thresholds_of_parabola<float, 3>();
  expect_thresholds_of_parabola<double, 2>();
  expect_thresholds_of_parabola<double, 3>();
}

TEST(Refinement, CoarsenedBlockIsNotRefinedAgain) {
  for (int regrids = 1; regrids <= 3; ++regrids)
    EXPECT_EQ((level_under_parabola<double, 2>(amr::cell, 0, 2, 8.01 / 1024, regrids)), 1);
}

TEST(Refinement, LinearFieldIsCoarsenedAcrossCoarseFineInterfaces) {
  amr::Mesh<2> mesh({.blocks = {4, 4}, .block_cells = 4, .levels = finest + 1});
  for (int level = 0; level < finest; ++level) {
    mesh.refine({1, 1});
    mesh.regrid();
  }
  amr::Field<double, 2> u(mesh, "u");
  u.set_boundary(1, amr::Side::lower, amr::dirichlet(3.0));
  u.set_boundary(1, amr::Side::upper, amr::neumann(50));
  fill_along(mesh, u, 1, finest, [](double y) { return 3 + (50 * y); });
  for (int level = finest; level > 0; --level) {
    EXPECT_EQ(mesh.level({1, 1}), level);
    tag_by_interpolation_error(u, 1e-11);
    mesh.regrid();
  }
  EXPECT_EQ(uniform_level(mesh), 0);
}

TEST(Refinement, FaceFieldIsJudgedAlongItsNormalAndAcrossIt) {
  for (const int axis : {0, 1}) {
    amr::Mesh<2> mesh = unit_box<2>(0);
    amr::Field<double, 2> u(mesh, "u", {.centring = amr::face(0)});
    u.set_boundary(axis, amr::Side::upper, amr::neumann(2));
    std::vector<double> values;
    for (int j = 0; j < 8; ++j)
      for (int i = 0; i <= 8; ++i) values.push_back(std::pow((axis == 0 ? i : j + 0.5) / 8, 2));
    u.from_array(values, 0);
    tag_by_interpolation_error(u, 1.001 / 64);
    EXPECT_FALSE(mesh.regrid());
    tag_by_interpolation_error(u, 0.999 / 64);
    mesh.regrid();
    EXPECT_EQ(uniform_level(mesh), 1);
  }
}

TEST(Refinement, StrongestOfSeveralFieldsWins) {
  amr::Mesh<2> mesh = unit_box<2>(1);
  amr::Field<float, 2> curved(mesh, "curved");
  const amr::Field<double, 2> flat(mesh, "flat");
  curved.set_boundary(0, amr::Side::upper, amr::neumann(2));
  fill_along(mesh, curved, 0, 1, [](double x) { return x * x; });
  tag_by_interpolation_error(curved, 2.0 / 256);
  tag_by_interpolation_error(flat, 1e-3);
  EXPECT_FALSE(mesh.regrid());
  tag_by_interpolation_error(flat, 1e-3);
  EXPECT_TRUE(mesh.regrid());
}

TEST(Refinement, PointFunctionJudgesOneComponent) {
  amr::Mesh<2> mesh = unit_box<2>(0);
  amr::Field<std::array<double, 2>, 2> q(mesh, "q");
  q.set_boundary(0, amr::Side::upper, amr::neumann(2), 1);
  std::vector<std::array<double, 2>> values(64);
  for (int at = 0; at < 64; ++at) values[at] = {100.0 * (at % 2), std::pow(((at % 8) + 0.5) / 8, 2)};
  q.from_array(values, 0);
  tag_second_component(q, 1.001 / 64);
  EXPECT_FALSE(mesh.regrid());
  tag_second_component(q, 0.999 / 64);
  mesh.regrid();
  EXPECT_EQ(uniform_level(mesh), 1);
}

TEST(Refinement, FrontIsFollowedWithoutFlicker) {
  constexpr int blocks = 32;
  amr::Mesh<2> mesh({.blocks = {blocks, 1}, .block_cells = 4, .levels = finest + 1, .upper = {blocks, 1}});
  amr::Field<double, 2> u(mesh, "u");
  double front = 6;
  const auto fill_and_tag = [&] {
    fill_along(mesh, u, 0, finest, [&](double x) { return std::tanh(2 * (x - front)); });
    tag_by_interpolation_error(u, 1e-3);
  };
  build_first_mesh(mesh, fill_and_tag);
  std::array<std::vector<int>, blocks> levels;
  for (int step = 0; step < 160; ++step) {
    ASSERT_EQ(mesh.level({static_cast<int>(front), 0}), finest);
    ASSERT_LT(mesh.leaf_cells(), blocks * 256 / 4);
    for (int block = 0; block < blocks; ++block) levels[block].push_back(mesh.level({block, 0}));
    front += 0.125;
    fill_and_tag();
    mesh.regrid();
  }
  // Each block that the front has crossed was refined once and coarsened once.
  for (int block = 12; block < 20; ++block) {
    const auto repeats = std::ranges::unique(levels[block]);
    levels[block].erase(repeats.begin(), repeats.end());
    EXPECT_THAT(levels[block], testing::ElementsAre(0, 1, 2, 1, 0)) << block;
  }
}

TEST(Refinement, FieldThatIsConfinedToARegionIsRefusedByName) {
  const amr::Mesh<2> mesh = unit_box<2>(0);
  const amr::Region<2> left(mesh, [](std::array<int, 2> block) { return block[0] == 0; });
  const amr::Field<double, 2> u(left, "heat");
  EXPECT_THAT(
      [&] { tag_by_interpolation_error(u, 1); },
      testing::ThrowsMessage<amr::Error>(testing::AllOf(testing::HasSubstr("'heat'"), testing::HasSubstr("region"))));
}

TEST(Refinement, ToleranceMustBeANumberOfAtLeastZero) {
  const amr::Mesh<2> mesh = unit_box<2>(0);
  const amr::Field<double, 2> u(mesh, "heat");
  for (const double tolerance : {-1.0, std::nan("")})
    EXPECT_THAT([&] { tag_by_interpolation_error(u, tolerance); },
                testing::ThrowsMessage<amr::Error>(testing::HasSubstr("tolerance for field 'heat'")));
}

}  // namespace
