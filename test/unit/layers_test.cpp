// The values of a layered field are compared with 2D fields, and its kernels with plain loops over those values.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "layer_kernels.amr.hpp"
#include "layered_mesh.hpp"
#include "small_layer_kernels.amr.hpp"

namespace unit {
namespace {

using amr::Side;
using layered::Marked;
using Cell = std::array<int, 3>;
using Volume = amr::Field<double, 3>;

/// A field of `layered_options` as an array at one level, with the default boundary conditions.
template <class T>
class Plain {
 public:
  template <int D>
  Plain(const amr::Field<T, D>& field, const amr::Mesh<3>& mesh, int level)
      : mesh_(&mesh), level_(level), values_(field.to_array(level)), points_(mesh.cells(level)) {
    for (int axis = 0; axis < D; ++axis) nodal_[axis] = amr::detail::is_nodal_along(field.options().centring, axis);
    points_ = {points_[0] + nodal_[0], points_[1], D == 2 ? 1 : points_[2] + nodal_[2]};
  }

  [[nodiscard]] const Cell& points() const { return points_; }
  /// The finest level that touches a column.
  [[nodiscard]] int owner(int i, int j) const {
    int finest = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const double x = (i + 0.5 - (nodal_[0] * (corner % 2))) * mesh_->spacing(0, level_);
      const double y = (j + 0.5 - (corner < 2 ? 0 : nodal_[1])) * mesh_->spacing(1, level_);
      finest = std::max(finest, mesh_->level_at({std::clamp(x, 0.0, 3.0), y, -3}));
    }
    return finest;
  }
  [[nodiscard]] T operator[](Cell at) const {
    at[1] = (at[1] + points_[1]) % points_[1];
    for (const int axis : {0, 2})
      while (at[axis] < 0 || at[axis] >= points_[axis])
        at[axis] = at[axis] < 0 ? nodal_[axis] - 1 - at[axis] : (2 * points_[axis]) - 1 - nodal_[axis] - at[axis];
    return values_[at[0] + (points_[0] * (at[1] + (points_[1] * at[2])))];
  }
  [[nodiscard]] auto around(Cell at) const {
    return [this, at](int dx, int dy, int dz = 0) { return (*this)[{at[0] + dx, at[1] + dy, at[2] + dz}]; };
  }

 private:
  const amr::Mesh<3>* mesh_;
  int level_;
  std::vector<T> values_;
  Cell points_;
  Cell nodal_{};
};

/// Calls `expected(i, j)` for each column that the level owns, which gives its values from the bottom.
void expect_columns(const Plain<Marked>& out, int level, const std::function<std::vector<double>(int, int)>& expected) {
  int columns = 0;
  for (int j = 0; j < out.points()[1]; ++j)
    for (int i = 0; i < out.points()[0]; ++i) {
      if (out.owner(i, j) != level) continue;
      ++columns;
      const std::vector<double> column = expected(i, j);
      for (int k = 0; k < out.points()[2]; ++k)
        ASSERT_EQ((out[{i, j, k}]), (Marked{column[k], 1.0 * level}))
            << "at " << i << ", " << j << ", " << k << " of level " << level;
    }
  EXPECT_GT(columns, 0);
}

/// Of the layers, the cells along a block's edge, and the centring of the outputs.
class LayeredKernels : public testing::TestWithParam<std::tuple<int, int, amr::Centring>> {
 protected:
  LayeredKernels() {
    refine_twice(mesh.surface());
    fill_with_noise(u, 2, 1);
    fill_with_noise(v, 2, 2);
    fill_with_noise(a, 2, 3);
    fill_with_noise(b, 2, 4);
  }

  /// Checks `out` and `last` against a march through `value(arrays, cell)`.
  void expect_march(bool upward, const auto& value) {
    for (int level = 0; level < 3; ++level) {
      const Plain found(out, mesh, level);
      const auto at_level = value(level);
      const auto column = [&](int i, int j) {
        std::vector<double> values(found.points()[2]);
        layered::Memory memory = start;
        for (int turn = 0; turn < std::ssize(values); ++turn) {
          const int k = upward ? turn : found.points()[2] - 1 - turn;
          values[k] = layered::remember(memory, at_level({i, j, k}));
        }
        return values;
      };
      expect_columns(found, level, column);
      expect_columns(Plain(last, mesh, level), level,
                     [&](int i, int j) { return std::vector{upward ? column(i, j).back() : column(i, j).front()}; });
    }
  }

  const int layers = std::get<0>(GetParam());
  const amr::Centring centring = std::get<2>(GetParam());
  const layered::Memory start{0.25, 7, true};
  amr::Mesh<3> mesh{layered_options(layers, std::get<1>(GetParam()))};
  Volume u{mesh, "u"};
  Volume v{mesh, "v", {.centring = amr::edge(1)}};
  Field a{mesh.surface(), "a"};
  Field b{mesh.surface(), "b", {.centring = amr::face(0)}};
  amr::Field<Marked, 3> out{mesh, "out", {centring, amr::Transfer::constant}};
  amr::Field<Marked, 2> last{
      mesh.surface(), "last", {centring == amr::node ? amr::node : amr::cell, amr::Transfer::constant}};
};

TEST_P(LayeredKernels, ReadWhatTheArraysHold) {
  for (const bool is_star : {true, false}) {
    is_star ? layered::read_star(u, out) : layered::read_box(u, a, b, out);
    for (int level = 0; level < 3; ++level) {
      const Plain pu(u, mesh, level);
      const Plain pa(a, mesh, level);
      const Plain pb(b, mesh, level);
      expect_columns(Plain(out, mesh, level), level, [&](int i, int j) {
        std::vector<double> column;
        for (int k = 0; k <= layers; ++k)
          column.push_back(is_star ? layered::star(pu.around({i, j, k}))
                                   : layered::box(pu.around({i, j, k})) +
                                         layered::under(pa.around({i, j, 0}), pb.around({i, j, 0})));
        return column;
      });
    }
  }
}

TEST_P(LayeredKernels, MarchUpwards) {
  layered::climb(start, u, v, out, last);
  expect_march(true, [&](int level) {
    return [pu = Plain(u, mesh, level), pv = Plain(v, mesh, level)](Cell at) {
      return layered::box(pu.around(at)) + layered::star(pv.around(at));
    };
  });
}

TEST_P(LayeredKernels, MarchDownwardsWithAStage) {
  layered::sink(start, u, a, out, last);
  const std::vector<double> faces = stretched(layers);
  // The images of the first and the last layer are placed by a sum, which rounds.
  const auto height = [&](int k) {
    const double lowest = faces[1] - faces[0];
    const double highest = faces[layers] - faces[layers - 1];
    if (k < 0) return faces[0] - (faces[0] - lowest);
    return k < layers ? faces[k + 1] - faces[k] : (faces[layers] + highest) - faces[layers];
  };
  expect_march(false, [&](int level) {
    return [&, pu = Plain(u, mesh, level), pa = Plain(a, mesh, level)](Cell at) {
      const auto bend = [&](Cell cell) { return layered::bent(pu.around(cell)) * pa[cell] * height(cell[2]); };
      return bend(at) - bend({at[0], at[1] + 1, at[2] - 1});
    };
  });
}

INSTANTIATE_TEST_SUITE_P(Shapes, LayeredKernels,
                         testing::Values(std::tuple(1, 4, amr::cell), std::tuple(2, 4, amr::node),
                                         std::tuple(3, 8, amr::face(0)), std::tuple(9, 4, amr::face(2)),
                                         std::tuple(17, 8, amr::node), std::tuple(34, 16, amr::cell),
                                         std::tuple(5, 32, amr::edge(0))));

TEST(Layers, EachLayerRegridsAsA2DFieldDoes) {
  constexpr int layers = 3;
  const std::vector<std::pair<amr::FieldOptions, amr::Centring>> kinds{
      {{amr::cell}, amr::cell},
      {{amr::node}, amr::node},
      {{amr::face(0), amr::Transfer::linear}, amr::face(0)},
      {{amr::face(2), amr::Transfer::limited}, amr::cell},
      {{amr::edge(0)}, amr::face(1)},
      {{.prolong = layered::tilted, .restrict = layered::diagonal}, amr::cell}};
  for (const auto& [options, flat_centring] : kinds) {
    amr::Mesh<3> mesh(layered_options(layers));
    amr::Mesh<2> flat(mesh.surface().options());
    Volume u(mesh, "u", options);
    u.set_boundary(0, Side::upper, amr::dirichlet(2));
    fill_with_noise(u, 1, 1);
    std::vector<Field> sheets;
    const std::vector<double> first = u.to_array(0);
    for (auto next = first.begin(); next != first.end();) {
      Field& sheet = sheets.emplace_back(
          flat, "sheet", amr::FieldOptions{flat_centring, options.transfer, options.prolong, options.restrict});
      sheet.set_boundary(0, Side::upper, amr::dirichlet(2));
      const auto points = std::ssize(sheet.to_array(0));
      sheet.from_array(std::vector(next, next + points), 0);
      next += points;
    }
    for (const double x : {2.9, 0.6}) {
      for (amr::Mesh<2>* each : {&mesh.surface(), &flat}) {
        each->coarsen({2, 0});
        refine_twice(*each, x);
      }
      EXPECT_EQ(mesh.leaf_cells(), layers * flat.leaf_cells());
      for (int level = 0; level < 3; ++level) {
        std::vector<double> stacked;
        for (const Field& sheet : sheets) std::ranges::copy(sheet.to_array(level), std::back_inserter(stacked));
        EXPECT_TRUE(u.to_array(level) == stacked) << "at level " << level;
      }
    }
  }
}

TEST(Layers, GiveAPointItsHeight) {
  const amr::Mesh<3> mesh({.blocks = {1, 1, 1}, .block_cells = 4, .layers = {-8, -4, -2, -1.5}});
  amr::Field<std::array<double, 5>, 3> found(mesh, "found", {.centring = amr::face(2)});
  layered::measure(found);
  const std::vector<std::array<double, 5>> expected{
      {-6, -8, 4, 0.25, 0.5}, {-3, -4, 2, 0.125, 2}, {-1.75, -2, 0.5, 0.03125, 4}, {-1.25, -1.5, 0.5, 0.03125, 4}};
  for (std::size_t k = 0; k < expected.size(); ++k) EXPECT_EQ(found.to_array(0)[16 * k], expected[k]);
  EXPECT_EQ(mesh.options().lower[2], -8);
  EXPECT_EQ(mesh.cells(0)[2], 3);
}

TEST(Layers, WeighAColumn) {
  amr::Mesh<3> mesh(layered_options(20));
  refine_twice(mesh.surface());
  Volume rho(mesh, "rho");
  Volume pressure(mesh, "pressure");
  rho.from_array(std::vector(rho.to_array(0).size(), 1000.0), 0);
  layered::weigh(5.0, rho, pressure);
  const double top = mesh.options().upper[2];
  for (const double x : {0.2, 1.9, 2.95})
    for (const double z : {-2.7, -1.234, top - 0.03})
      EXPECT_NEAR(pressure.at({x, 0.1, z}), 5 + (9810 * (top - z)), 1e-9);
  EXPECT_NEAR(layered::integral(rho), 3000 * (top + 3), 1e-9);
}

TEST(Layers, UpdateTheSurfaceOnceInEachLayerAndOnlyInTheRegion) {
  for (const auto& [centring, flat_centring] : {std::pair(amr::cell, amr::cell), std::pair(amr::node, amr::node)}) {
    amr::Mesh<3> mesh(layered_options(6));
    refine_twice(mesh.surface());
    const amr::Region<3> east(mesh, [](std::array<int, 3> root) { return root[0] > 0; });
    Volume out(east, "out", {centring});
    Field count(mesh.surface(), "count", {flat_centring});
    for (int round = 0; round < 2; ++round) layered::count_layers(east, 0, out, count);
    const double calls = centring == amr::node ? 14 : 12;
    EXPECT_EQ(count.at({0.3, 0.6}), 0);
    for (const double x : {1.5, 3.0}) {
      EXPECT_EQ(count.at({x, 0.1}), calls);
      EXPECT_EQ(out.at({x, 0.1, mesh.options().upper[2]}), calls);
    }
  }
}

TEST(Layers, KeepALinearProfileBeyondTheirEnds) {
  const amr::Mesh<3> mesh(layered_options(2));
  for (const amr::Centring centring : {amr::cell, amr::face(2)}) {
    amr::Field<std::array<double, 5>, 3> places(mesh, "places", {centring});
    layered::measure(places);
    Volume z(mesh, "z", {centring});
    for (const Side side : {Side::lower, Side::upper}) z.set_boundary(2, side, amr::neumann(1));
    std::vector<double> heights;
    for (const auto& place : places.to_array(0)) heights.push_back(place[centring == amr::cell ? 0 : 1]);
    z.from_array(heights, 0);
    for (const double height : {-3.0, -2.4, mesh.options().upper[2]})
      EXPECT_NEAR(z.at({1, 0.5, height}), height, 1e-14);
    amr::Field<Marked, 3> out(mesh, "out");
    layered::read_star(z, out);
    // The layers are 1/2 and 1/3 high, and their images follow as 1/3, 1/2, 1/2 and so on.
    const double half = centring == amr::cell ? 0.5 : 0;
    const double own = -3 + (half / 2);
    const double expected =
        (own - (5.0 / 3)) + (2 * (-3 + (7.0 / 6) + (half / 2))) + (3 * (-2.5 + (half / 3))) - (own * own);
    EXPECT_NEAR(out.to_array(0)[0][0], expected, 1e-14);
  }
}

TEST(Layers, ConserveAFluxAndASource) {
  amr::MeshOptions<3> options = layered_options(5);
  options.periodic[0] = true;
  amr::Mesh<3> mesh(options);
  refine_twice(mesh.surface());
  Volume u(mesh, "u");
  Volume next(mesh, "next");
  Field speed(mesh.surface(), "speed");
  fill_with_noise(u, 2, 1);
  fill_with_noise(speed, 2, 2);
  const double before = layered::integral(u);
  amr::Sources<3>(mesh, std::vector<std::array<double, 3>>{{1, 0.2, -2.4}, {2, 0.5, -3}}).add(u, std::vector{2.0, 0.5});
  amr::chain([&] {
    for (int step = 0; step < 3; ++step) {
      layered::transport(u, speed, next);
      swap(u, next);
    }
  });
  EXPECT_NEAR(layered::integral(u), before + 2.5, 1e-13);
  EXPECT_FALSE(u.to_array(2) == next.to_array(2));
}

TEST(Layers, TakeBoundaryValuesThatVaryThroughARegrid) {
  amr::Mesh<3> mesh(layered_options(4));
  Volume u(mesh, "u");
  Field offset(mesh.surface(), "offset");
  offset.from_array(std::vector(offset.to_array(0).size(), 10.0), 0);
  layered::height_on_wall(amr::dirichlet(u, 0, Side::upper), offset);
  layered::height_on_wall(amr::dirichlet(u, 2, Side::lower), offset);
  refine_twice(mesh.surface());
  EXPECT_NEAR(u.at({3, 0.1, -2.2}), 7.8, 1e-13);
  EXPECT_NEAR(u.at({0.5, 0.1, -3}), 7.25, 1e-13);
}

TEST(Layers, KeepTheDivergenceOfEachCell) {
  constexpr int layers = 3;
  amr::Mesh<3> mesh(layered_options(layers));
  std::vector<Volume> faces;
  for (int axis = 0; axis < 3; ++axis)
    fill_with_noise(faces.emplace_back(mesh, "face", amr::FieldOptions{amr::face(axis)}), 0, axis);
  amr::keep_divergence(faces[0], faces[1], faces[2]);
  const std::vector<double> z = stretched(layers);
  const auto divergence = [&](int level) {
    return [&, level, x = Plain(faces[0], mesh, level), y = Plain(faces[1], mesh, level),
            w = Plain(faces[2], mesh, level)](Cell at) {
      return ((x.around(at)(1, 0) - x[at]) / mesh.spacing(0, level)) +
             ((y.around(at)(0, 1) - y[at]) / mesh.spacing(1, level)) +
             ((w.around(at)(0, 0, 1) - w[at]) / (z[at[2] + 1] - z[at[2]]));
    };
  };
  const auto before = divergence(0);
  refine_twice(mesh.surface());
  const auto after = divergence(2);
  for (int number = 0; number < 48 * 32 * layers; ++number) {
    const Cell at{number % 48, number / 48 % 32, number / 48 / 32};
    ASSERT_NEAR(after(at), before({at[0] / 4, at[1] / 4, at[2]}), 1e-12);
  }
}

TEST(Layers, FollowATagOnTheSurfaceWhoseFieldsOutliveThem) {
  auto mesh = std::make_unique<amr::Mesh<3>>(layered_options(3));
  Field marker(mesh->surface(), "marker", {.transfer = amr::Transfer::constant});
  Volume u(*mesh, "u", {.centring = amr::face(2)});
  std::vector<double> values = marker.to_array(0);
  values[1] = 2;
  marker.from_array(values, 0);
  layered::beyond(marker, 1);
  EXPECT_TRUE(mesh->regrid());
  EXPECT_EQ(mesh->level({0, 0, 0}), 1);
  EXPECT_EQ(mesh->surface().level({0, 0}), 1);
  EXPECT_EQ(mesh->level_at({2, 0.5, -3}), 0);
  mesh.reset();
  u.set_boundary(2, Side::upper, amr::dirichlet(4));
  EXPECT_EQ(layered::highest(u, marker), 8);
}

TEST(Layers, RefuseWhatMakesNoSense) {
  const auto mesh_with = [](const std::function<void(amr::MeshOptions<3>&)>& change) {
    return [change] {
      amr::MeshOptions<3> options = layered_options(2);
      change(options);
      const amr::Mesh<3> mesh(options);
    };
  };
  expect_error({"rise", "entry 1"}, mesh_with([](auto& options) { options.layers = {0, -10, -20}; }));
  expect_error({"rise", "nan"}, mesh_with([](auto& options) { options.layers = {0, NAN}; }));
  expect_error({"1 entry", "1,024"}, mesh_with([](auto& options) { options.layers = {0}; }));
  expect_error({"1026 entries"}, mesh_with([](auto& options) { options.layers = stretched(1025); }));
  expect_error({"last entry must be 1"}, mesh_with([](auto& options) { options.blocks[2] = 2; }));
  expect_error({"periodic"}, mesh_with([](auto& options) { options.periodic[2] = true; }));
  expect_error({"only a 3D mesh"}, [] { amr::Mesh<2>({.blocks = {1, 1}, .layers = {0, 1}}); });

  const amr::Mesh<3> cube({.blocks = {1, 1, 1}});
  Volume p(cube, "p");
  expect_error({"only a mesh with layers"}, [&] { static_cast<void>(cube.surface()); });
  expect_error({"weigh", "needs a mesh with layers"}, [&] { layered::weigh(0, Volume(cube, "rho"), p); });

  const amr::Mesh<3> mesh(layered_options(2));
  const amr::Mesh<3> other(layered_options(2));
  Volume u(mesh, "u", {amr::node});
  Field cells(mesh.surface(), "cells");
  expect_error({"differ in height"}, [&] { static_cast<void>(mesh.spacing(2, 0)); });
  expect_error({"'flat'", "mesh.surface()"}, [&] { layered::highest(u, Field(three_levels(), "flat")); });
  expect_error({"different meshes"}, [&] { layered::highest(u, Field(other.surface(), "eta")); });
  expect_error({"corner", "2D function"}, [&] { Volume(mesh, "w", {.restrict = layered::corner}); });
  expect_error({"'cells'", "no points on those sides"}, [&] { layered::count_layers(0, u, cells); });
}

}  // namespace
}  // namespace unit
