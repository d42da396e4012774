// Blocks that split: what the model of test/property does not know, and meshes that are too deep for it.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"
#include "stage_kernels.amr.hpp"

namespace unit {
namespace {

template <int D>
using Position = std::array<double, D>;

template <int D>
void refine_towards(amr::Mesh<D>& mesh, const std::vector<Position<D>>& positions) {
  do {
    for (const Position<D>& position : positions) mesh.refine_at(position);
  } while (mesh.regrid());
}

/// Two roots along each axis that grow from 16 cells to blocks of 16, and their twin of 4 times as many small roots.
template <class T, int D>
class Twins {
 public:
  explicit Twins(int seed) : engine_(seed) {
    amr::MeshOptions<D> options{.block_cells = 16, .levels = 3, .max_block_cells = 16};
    for (int axis = 0; axis < D; ++axis) {
      options.blocks[axis] = axis + 1 < D ? 2 : 1;
      options.periodic[axis] = axis > 0 && engine_() % 2 == 0;
    }
    meshes_.emplace_back(options);
    for (int& blocks : options.blocks) blocks *= 4;
    options.block_cells = 4;
    meshes_.emplace_back(options);

    refine_towards<D>(meshes_[0], {random_position(), random_position()});
    const amr::Region<D> all(meshes_[1], [&](const std::array<int, D>& root) {
      roots_.push_back(root);
      return true;
    });
    do {
      for (const auto& root : roots_)
        if (meshes_[1].level(root) < meshes_[0].level_at(middle_of(root))) meshes_[1].refine(root);
    } while (meshes_[1].regrid());
  }

  void expect_same_bits() {
    EXPECT_EQ(meshes_[0].leaf_cells(), meshes_[1].leaf_cells());
    const amr::FieldOptions options{std::array{amr::cell, amr::node, amr::face(1), amr::edge(1)}[engine_() % 4]};
    std::vector<Position<D>> sites(200);
    for (Position<D>& site : sites) site = random_position();
    EXPECT_TRUE(results(meshes_[0], options, sites) == results(meshes_[1], options, sites));
  }

 private:
  /// Many lie on the sides of blocks.
  Position<D> random_position() {
    Position<D> position{};
    for (double& coordinate : position)
      coordinate = engine_() % 2 == 0 ? (engine_() % 9) / 8.0 : (engine_() % 1001) / 1000.0;
    return position;
  }
  [[nodiscard]] Position<D> middle_of(const std::array<int, D>& root) const {
    Position<D> position{};
    for (int axis = 0; axis < D; ++axis) position[axis] = (root[axis] + 0.5) / meshes_[1].options().blocks[axis];
    return position;
  }

  /// With fluxes, boundaries that vary, a region, sources and probes.
  static std::vector<std::vector<T>> results(const amr::Mesh<D>& mesh, const amr::FieldOptions& options,
                                             const std::vector<Position<D>>& sites) {
    const amr::Region<D> half(mesh, [&](const auto& root) { return 2 * root[0] < mesh.options().blocks[0]; });
    amr::Field<T, D> cells(mesh, "cells");
    amr::Field<T, D> next(mesh, "next");
    amr::Field<T, D> u(mesh, "u", options);
    amr::Field<T, D> v(mesh, "v", options);
    amr::Field<T, D> confined(half, "confined", options);
    fill_with_noise(cells, 2, 1);
    fill_with_noise(u, 2, 2);
    if constexpr (D == 2) {
      outflow(amr::dirichlet(u, 0, amr::Side::upper), u, 0.5);
      outflow(amr::neumann(u, 0, amr::Side::lower), u, 0.25);
    } else {
      slope_3d(amr::dirichlet(u, 0, amr::Side::upper), options.centring);
    }
    amr::Sources<D>(mesh, sites).add(u, std::vector<T>(sites.size(), 1e-4F));
    staged::one_pass(cells, next);
    twist(u, v);
    twist(half, v, confined);
    twist(half, confined, u);
    return {next.to_array(2), u.to_array(2), v.to_array(0), confined.to_array(1), u.at(sites)};
  }

  std::mt19937_64 engine_;
  std::vector<amr::Mesh<D>> meshes_;
  std::vector<std::array<int, D>> roots_;  ///< of the twin
};

TEST(Forest, GivesTheBitsOfItsTwinIn2D) {
  for (int seed = 0; seed < 24; ++seed) Twins<double, 2>(seed).expect_same_bits();
}

TEST(Forest, GivesTheBitsOfItsTwinIn3D) {
  for (int seed = 0; seed < (runs_on_cpu() ? 4 : 1); ++seed) Twins<float, 3>(seed).expect_same_bits();
}

// Each level after the first turns 8 blocks into 64.
TEST(Forest, EightLevelsAtAPointCostATree) {
  amr::Mesh<3> mesh({.blocks = {8, 8, 8}, .block_cells = 8, .levels = 8, .max_block_cells = 8});
  std::vector<Position<3>> around;
  around.reserve(8);
  for (int corner = 0; corner < 8; ++corner)
    around.push_back(
        {0.5 + (((corner & 1) - 0.5) * 1e-9), 0.5 + (((corner & 2) - 1) * 1e-9), 0.5 + (((corner & 4) - 2) * 1e-9)});
  refine_towards<3>(mesh, around);
  EXPECT_EQ(mesh.block_count(), 512 + (7 * 56));
  EXPECT_EQ(mesh.leaf_cells(), 462'848);
  EXPECT_EQ(mesh.level({3, 4, 3}), 7);
  EXPECT_EQ(mesh.level_at({0.5 + 0.01, 0.5, 0.5}), 4);
}

TEST(Forest, ReachesTwoToTheThirtyCellsAlongAnAxis) {
  amr::Mesh<2> mesh({.blocks = {256, 1},
                     .block_cells = 8,
                     .levels = 20,
                     .upper = {256, 1},
                     .periodic = {false, true},
                     .max_block_cells = 8});
  ASSERT_EQ(mesh.cells(19)[0], 1 << 30);
  Field u(mesh, "u");
  u.set_boundary(0, amr::Side::lower, amr::neumann(1));
  u.set_boundary(0, amr::Side::upper, amr::neumann(1));
  Field v(u, "v");
  ramp(u, 0);
  refine_towards<2>(mesh, {{256, 0}, {100.3, 0.7}});
  EXPECT_EQ(mesh.level_at({256, 0.9999999}), 18);
  // Every transfer and the mean of four neighbours keep a linear function.
  average(u, v);
  for (const Position<2>& position : {Position<2>{256 - 1e-6, 0}, {100.3, 0.7}, {100.31, 0.69}})
    EXPECT_NEAR(v.at(position), position[0], 1e-12);
  EXPECT_EQ(v.to_array(0)[803], 803.5 / 8);

  while (mesh.block_count() > 256) {
    for (int x = 0; x < 256; ++x) mesh.coarsen({x, 0});
    ASSERT_TRUE(mesh.regrid());
  }
  EXPECT_EQ(v.to_array(0)[803], 803.5 / 8);
}

TEST(Forest, SplitsAt64In3DAnd256In2DUnlessBlocksStartLarger) {
  EXPECT_EQ(amr::Mesh<3>({.blocks = {1, 1, 1}, .levels = 5, .start_level = 3}).block_count(), 1);
  EXPECT_EQ(amr::Mesh<3>({.blocks = {1, 1, 1}, .levels = 5, .start_level = 4}).block_count(), 8);
  EXPECT_EQ(amr::Mesh<2>({.blocks = {1, 1}, .levels = 7, .start_level = 6}).block_count(), 4);
  EXPECT_EQ(amr::Mesh<2>({.blocks = {1, 1}, .block_cells = 512, .levels = 2, .start_level = 1}).block_count(), 4);
}

TEST(Forest, RefusesWhatMakesNoSense) {
  for (const int edge : {4, 24, 0, -8})
    expect_error({"max_block_cells", "power of two"},
                 [&] { amr::Mesh<2>({.blocks = {1, 1}, .max_block_cells = edge}); });
  expect_error({"2^30"}, [] { amr::Mesh<2>({.blocks = {257, 1}, .levels = 20}); });
  expect_error({"too large"}, [] { amr::Mesh<3>({.blocks = {1, 1, 1}, .levels = 20, .start_level = 19}); });
  amr::Mesh<2> mesh({.blocks = {1, 1}});
  expect_error({"refine_at", "outside"}, [&] { mesh.refine_at({0.5, 1.5}); });
  expect_error({"level_at", "outside"}, [&] { static_cast<void>(mesh.level_at({std::nan(""), 0})); });
}

}  // namespace
}  // namespace unit
