// Fields and launches that are confined to some blocks.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"
#include "stage_kernels.amr.hpp"

namespace unit {
namespace {

using Region = amr::Region<2>;
using Block = Region::Block;

bool is_left(const Block& block) { return block[0] < 2; }

/// Three levels, boundaries or none, and a region with a part.
template <int D>
struct RandomScene {
  explicit RandomScene(int seed) : engine(seed), mesh(options(seed)) {
    for (int round = 0; round < 2; ++round) stir_levels();
  }

  int below(int count) { return static_cast<int>(engine() % count); }

  amr::MeshOptions<D> options(int seed) {
    amr::MeshOptions<D> made{.block_cells = D == 2 && seed % 4 == 0 ? 16 : 4, .levels = 3};
    for (int axis = 0; axis < D; ++axis)
      made.blocks[axis] = 2 + below(D == 2 ? 4 : 2), made.periodic[axis] = below(3) == 0;
    return made;
  }

  void stir_levels() {
    for (int count = 0; count < 6; ++count) {
      std::array<int, D> block{};
      for (int axis = 0; axis < D; ++axis) block[axis] = below(mesh.options().blocks[axis]);
      count < 3 ? mesh.refine(block) : mesh.coarsen(block);
    }
    mesh.regrid();
  }

  amr::FieldOptions placement() {
    return {std::array{amr::cell, amr::node, amr::face(below(D)), amr::edge(below(D))}[below(4)],
            static_cast<amr::Transfer>(below(4))};
  }

  std::mt19937_64 engine;
  amr::Mesh<D> mesh;
  amr::Region<D> region{mesh, [this](const auto&) { return below(3) > 0; }};
  amr::Region<D> part{mesh, [this](const auto& block) { return region.contains(block) && below(3) > 0; }};
};

TEST(Region, ALaunchChangesTheCellsOfItsBlocksAlone) {
  for (int seed = 0; seed < 6; ++seed) {
    RandomScene<2> scene(seed);
    Field u(scene.mesh, "u");
    Field everywhere(u, "everywhere");
    Field within(u, "within");
    fill_with_noise(u, 2, seed);
    staged::one_pass(u, everywhere);
    staged::one_pass(scene.region, u, within);

    // The coarsest array mixes no blocks.
    std::vector<double> expected = everywhere.to_array(0);
    const int row = scene.mesh.cells(0)[0];
    const int edge = scene.mesh.options().block_cells;
    std::int64_t cells = 0;
    for (int at = 0; at < std::ssize(expected); ++at) {
      const Block block{at % row / edge, at / row / edge};
      if (scene.region.contains(block))
        cells += 1 << (2 * scene.mesh.level(block));
      else
        expected[at] = 0;
    }
    EXPECT_EQ(within.to_array(0), expected) << "seed " << seed;
    EXPECT_EQ(repeat_int64(scene.region, 1), cells);
  }
}

/// `step(region, noise, a, b)` leaves zeros in whole fields where confined ones store nothing.
template <class T, int D>
void expect_as_whole_fields(int seed, auto step) {
  RandomScene<D> scene(seed);
  using AnyField = amr::Field<T, D>;
  AnyField noise(scene.mesh, "noise", scene.placement());
  fill_with_noise(noise, 2, seed);
  const std::array options{scene.placement(), scene.placement()};
  std::array whole{AnyField(scene.mesh, "a", options[0]), AnyField(scene.mesh, "b", options[1])};
  std::array confined{AnyField(scene.region, "a", options[0]), AnyField(scene.region, "b", options[1])};
  for (auto* pair : {&whole, &confined}) {
    if (!scene.mesh.options().periodic[0]) (*pair)[0].set_boundary(0, amr::Side::upper, amr::dirichlet(0.25));
    for (const auto* region : {&scene.region, &scene.part, &scene.region}) step(*region, noise, (*pair)[0], (*pair)[1]);
  }
  for (int level = 0; level < 3; ++level)
    for (int number = 0; number < 2; ++number)
      EXPECT_TRUE(confined[number].to_array(level) == whole[number].to_array(level))
          << "seed " << seed << ", level " << level << ", field " << number;
}

TEST(Region, AConfinedFieldIsAWholeOneWithZerosOutside) {
  for (int seed = 0; seed < 24; ++seed)
    expect_as_whole_fields<double, 2>(seed, [](const Region& region, const Field& noise, Field& a, Field& b) {
      stir(region, noise, a);
      stir(region, a, b);
      Field like(a, "like");
      average(region, b, like);
      relax(region, a, like, b);
    });
}

TEST(Region, SoItIsIn3D) {
  for (int seed = 0; seed < 4; ++seed)
    expect_as_whole_fields<float, 3>(seed, [](const auto& region, const auto& noise, auto& a, auto& b) {
      smoulder(region, noise, a);
      smoulder(region, a, b);
      smoulder(region, b, a);
    });
}

TEST(Region, AConfinedFieldFollowsRegridsAndArrays) {
  for (int seed = 0; seed < 6; ++seed) {
    RandomScene<2> scene(seed);
    Field confined(scene.region, "confined");
    fill_with_noise(confined, 2, seed);
    Field whole(scene.mesh, "whole");
    fetch(scene.region, confined, whole, 0, 0);
    scene.stir_levels();
    Field expected(scene.mesh, "expected");
    fetch(scene.region, whole, expected, 0, 0);
    EXPECT_TRUE(confined.to_array(2) == expected.to_array(2)) << "seed " << seed;
    EXPECT_GT(least(scene.region, confined), -1);
    EXPECT_GT(total(scene.region, confined), 0);
  }
}

TEST(Region, ATagMarksItsBlocksAlone) {
  amr::Mesh<2> mesh({.blocks = {4, 1}, .block_cells = 4, .levels = 2});
  const Field u(mesh, "u");
  extreme(Region(mesh, [](const Block& block) { return block[0] % 2 == 1; }), u, -1);
  mesh.regrid();
  EXPECT_EQ(levels_of(mesh), (std::vector{0, 1, 0, 1}));
}

TEST(Region, ASmallFieldFitsWhereAWholeOneWouldNot) {
  const amr::Mesh<2> mesh({.blocks = {1024, 1024}, .block_cells = 512});
  const Region corner(mesh, [](const Block& block) { return block == Block{7, 9}; });
  Field u(corner, "u");
  add(corner, u, 2);
  EXPECT_EQ(total(corner, u), 2 * 512 * 512);
}

TEST(Region, RegionsComeAndGo) {
  std::optional mesh = three_levels();
  Field u(*mesh, "u");
  Field v(u, "v");
  Field expected(u, "expected");
  fill_with_noise(u, 2, 1);
  average(u, expected);
  for (int column = 0; column < 4; ++column)
    average(Region(*mesh, [&](const Block& block) { return block[0] == column; }), u, v);
  EXPECT_TRUE(v.to_array(2) == expected.to_array(2));

  Field last(Region(*mesh, is_left), "last");
  mesh.reset();
  fill_with_noise(last, 0, 1);
  EXPECT_NE(last.at({0.3, 0.8}), 0);
  EXPECT_EQ(last.at({0.8, 0.8}), 0);
}

TEST(Region, MisuseIsNamed) {
  const amr::Mesh<2> mesh = three_levels();
  const Region left(mesh, is_left);
  const Region all(mesh, [](const Block&) { return true; });
  const Region none(mesh, [](const Block&) { return false; });
  Field whole(mesh, "whole");
  Field half(left, "half");
  expect_error({"unit::add", "field 'half'", "confined"}, [&] { add(half, 1); });
  expect_error({"unit::average", "field 'half' does not hold"}, [&] { average(all, half, whole); });
  expect_error({"swap", "different regions"}, [&] { swap(whole, half); });
  expect_error({"different meshes"}, [&] { add(Region(three_levels(), is_left), whole, 1); });
  expect_error({"unit::least", "empty"}, [&] { least(none, whole); });
  expect_error({"block {4, 0} is out of range"}, [&] { return left.contains({4, 0}); });
  EXPECT_EQ(total(none, half), 0);
  EXPECT_EQ(left.block_count(), 8);

  Field twin(Region(mesh, is_left), "twin");
  add(left, twin, 3);
  swap(twin, half);
  EXPECT_EQ(greatest(left, half), 3);
}

}  // namespace
}  // namespace unit
