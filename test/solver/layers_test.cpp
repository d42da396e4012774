#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

#include <amr/poisson.hpp>

#include "fixtures.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

using amr::Side;
using std::numbers::pi;

/// Of a unit square, whose highest layer is a tenth as high as its lowest.
std::vector<double> faces_down_to(double depth, int layers) {
  std::vector<double> faces;
  for (int k = 0; k <= layers; ++k) faces.push_back(-depth * (std::pow(10, 1 - (1.0 * k / layers)) - 1) / 9);
  return faces;
}

amr::Mesh<3> basin(std::array<int, 2> blocks, int block_cells, int levels, double depth, int layers,
                   bool periodic = false) {
  amr::Mesh<3> mesh({.blocks = {blocks[0], blocks[1], 1},
                     .block_cells = block_cells,
                     .levels = levels,
                     .upper = {1, 1.0 * blocks[1] / blocks[0]},
                     .periodic = {false, periodic},
                     .max_block_cells = 16,
                     .layers = faces_down_to(depth, layers)});
  do mesh.refine_at({0.01, 0.3, 0});
  while (mesh.regrid());
  return mesh;
}

/// p = cos(pi x) cos(2 pi y) cos(pi z / 2 depth), which is zero at the bottom.
double error_of_closed_form(int scale, double depth) {
  const amr::Mesh<3> mesh = basin({4, 4}, 4 * scale, 2, depth, 8 * scale, true);
  const auto wave = [&](Position<3> at) {
    return std::cos(pi * at[0]) * std::cos(2 * pi * at[1]) * std::cos(pi * at[2] / 2 / depth);
  };
  Field<3> exact(mesh, "exact");
  Field<3> f(mesh, "f");
  Field<3> p(mesh, "p");
  p.set_boundary(2, Side::lower, amr::dirichlet(0));
  sample<3>(mesh, exact, wave);
  sample<3>(mesh, f, [&](Position<3> at) { return -pi * pi * (5 + (0.25 / depth / depth)) * wave(at); });
  EXPECT_LE((amr::Poisson<double, 3>().solve(p, f).iterations), 15);
  return largest_difference(p, exact, 0);
}

TEST(LayeredPoisson, IsOfSecondOrder) {
  for (const double depth : {0.5, 1e-3}) {
    const double coarse = error_of_closed_form(1, depth);
    EXPECT_LT(coarse, 0.04);
    EXPECT_GT(coarse / error_of_closed_form(2, depth), 3.5) << "at a depth of " << depth;
  }
}

TEST(LayeredPoisson, TakesFewIterationsOnCellsOfAnyFlatness) {
  for (const double flatness : {0.1, 1.0, 30.0, 1000.0})
    for (const auto& [blocks, levels, layers] :
         {std::tuple(std::array{4, 4}, 1, 20), std::tuple(std::array{7, 3}, 3, 7), std::tuple(std::array{5, 5}, 2, 1)})
      for (const amr::Smoother smoother : {amr::Smoother::jacobi, amr::Smoother::red_black}) {
        const amr::Mesh<3> mesh = basin(blocks, 8, levels, layers / flatness / 8 / blocks[0], layers, levels == 2);
        Field<3> f(mesh, "f");
        unit::fill_with_noise(f, levels - 1, 1);
        for (const int dirichlet_axis : {-1, 0, 2}) {
          Field<3> p(mesh, "p");
          if (dirichlet_axis >= 0) p.set_boundary(dirichlet_axis, Side::upper, amr::dirichlet(0));
          EXPECT_LE((amr::Poisson<double, 3>({.smoother = smoother, .remove_mean = true}).solve(p, f).iterations), 15)
              << flatness << " times as wide, " << levels << " levels, Dirichlet along " << dirichlet_axis;
        }
      }
}

TEST(LayeredPoisson, GivesStrataTheirResistanceOnEveryDevice) {
  const amr::Mesh<3> mesh(
      {.blocks = {2, 1, 1}, .block_cells = 4, .levels = 2, .start_level = 1, .layers = {0, 1, 1.5, 4}});
  Field<3> beta(mesh, "beta");
  sample<3>(mesh, beta, [](Position<3> at) { return at[2] < 1 ? 2 : (at[2] < 1.5 ? 0.25 : 5); });
  Field<3> p(mesh, "p");
  p.set_boundary(2, Side::lower, amr::dirichlet(0));
  p.set_boundary(2, Side::upper, amr::dirichlet(3));
  amr::Poisson<double, 3>({.tolerance = 1e-12}).solve(p, Field<3>(mesh, "f"), beta);
  // The resistances are 0.5, 2 and 0.5, so the flux is 1.
  for (const auto& [z, expected] : {std::pair(0.5, 0.25), std::pair(1.25, 1.5), std::pair(2.75, 2.75)})
    EXPECT_NEAR(p.at({0.3, 0.6, z}), expected, 1e-10);
}

TEST(LayeredPoisson, GoesRoundARidgeOnAnInterface) {
  const amr::Mesh<3> mesh = basin({4, 4}, 8, 2, 0.01, 10);
  Field<3> beta(mesh, "beta", {.transfer = amr::Transfer::constant});
  sample<3>(mesh, beta,
            [](Position<3> at) { return at[0] > 0.25 && at[0] < 0.32 && (at[2] < -0.001 || at[1] < 0.9) ? 0 : 1; });
  Field<3> p(mesh, "p");
  p.set_boundary(0, Side::lower, amr::dirichlet(0));
  p.set_boundary(0, Side::upper, amr::dirichlet(1));
  EXPECT_LE((amr::Poisson<double, 3>().solve(p, Field<3>(mesh, "f"), beta).iterations), 40);
  EXPECT_LT(p.at({0.2, 0.3, -0.005}), 0.02);
  EXPECT_GT(p.at({0.4, 0.3, -0.005}), 0.9);
}

}  // namespace
}  // namespace solving
