// Offsets, scales, and coefficients that no coarse grid resolves.
#include <gtest/gtest.h>

#include <cstdio>
#include <string_view>

#include <amr/poisson.hpp>

#include "expect_error.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

using amr::Side;
using Solver = amr::Poisson<double, 2>;

/// p'' = f / beta, with p = boundary at x = 0 and no gradient at x = 1. The scheme is off by a constant, h^2 / 8.
void expect_parabola(double boundary, double source, double coefficient, double guess) {
  SCOPED_TRACE(testing::Message() << boundary << ' ' << source << ' ' << coefficient << ' ' << guess);
  const amr::Mesh<2> mesh({.blocks = {4, 4}, .block_cells = 32});
  Field<2> p(mesh, "p");
  Field<2> f(mesh, "f");
  Field<2> beta(mesh, "beta");
  p.set_boundary(0, Side::lower, amr::dirichlet(boundary));
  sample<2>(mesh, p, [&](Position<2>) { return guess; });
  sample<2>(mesh, f, [&](Position<2>) { return source; });
  sample<2>(mesh, beta, [&](Position<2>) { return coefficient; });
  EXPECT_LE(Solver().solve(p, f, beta).iterations, 14);
  const double x = 127.5 / 128;
  const double unit = source / coefficient;
  EXPECT_NEAR((p.to_array(0)[127] - boundary) / unit, (x * x / 2) - x - (1.0 / 128 / 128 / 8),
              1e-7 + std::abs(4e-16 * boundary / unit));
}

TEST(Units, DoNotMatter) {
  for (const double guess : {0.0, 101325.0}) expect_parabola(101325, 1, 1, guess);
  expect_parabola(101325, 1e-6, 1, 101325);
  expect_parabola(0, 1e-60, 1, 1);
  for (const double scale : {1e-290, 1e-170, 1e170, 1e300}) {
    expect_parabola(0, scale, 1, 1);
    expect_parabola(1000 * scale / 1e8, scale / 1e8, 1, 0);
    expect_parabola(0, 1, std::sqrt(scale), 0);
  }
  expect_parabola(0, 1e-200, 1e-200, 0);
}

TEST(Units, AnOffsetInTheGuessDoesNotMatterWithoutADirichletBoundary) {
  const amr::Mesh<2> mesh({.blocks = {4, 4}, .block_cells = 32});
  Field<2> p(mesh, "p");
  Field<2> f(mesh, "f");
  sample<2>(mesh, p, [](Position<2>) { return 101325; });
  sample<2>(mesh, f, [](Position<2> at) { return at[0] - 0.5; });
  Solver().solve(p, f);
  EXPECT_NEAR(p.to_array(0)[0], 1.0 / 24, 1e-4);
}

TEST(Units, WhatADoubleCannotCarryIsRefused) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}});
  Field<2> p(mesh, "p");
  Field<2> f(mesh, "f");
  Field<2> beta(mesh, "beta");
  p.set_boundary(0, Side::lower, amr::dirichlet(0));
  sample<2>(mesh, f, [](Position<2>) { return 1e-310; });
  unit::expect_error({"right-hand side", "too small"}, [&] { Solver().solve(p, f); });
  sample<2>(mesh, f, [](Position<2>) { return 1e-290; });
  unit::expect_error({"'beta'", "0 on every face"}, [&] { Solver().solve(p, f, beta); });
  sample<2>(mesh, beta, [](Position<2>) { return 1e40; });
  unit::expect_error({"solution", "too small"}, [&] { Solver().solve(p, f, beta); });
}

/// All of f must leave through the one Dirichlet boundary, at the upper end of x. Returns the solution.
template <int D>
std::vector<double> expect_all_to_drain(const amr::Mesh<D>& mesh,
                                        const std::function<double(std::array<int, 3>)>& beta_of) {
  const int level = mesh.options().levels - 1;
  const int cells = mesh.cells(level)[0];
  const auto index = [&](Position<D> at) {
    return std::array{static_cast<int>(at[0] * cells), static_cast<int>(at[1] * cells),
                      D == 3 ? static_cast<int>(at[D - 1] * cells) : 0};
  };
  Field<D> p(mesh, "p");
  Field<D> f(mesh, "f");
  Field<D> beta(mesh, "beta", {.transfer = amr::Transfer::constant});
  p.set_boundary(0, Side::upper, amr::dirichlet(0));
  sample<D>(mesh, beta, [&](Position<D> at) { return beta_of(index(at)); });
  sample<D>(mesh, f, [&](Position<D> at) { return beta_of(index(at)) > 0 ? 1 : 0; });
  const int iterations = amr::Poisson<double, D>().solve(p, f, beta).iterations;
  if (amr::rank() == 0) std::printf("%d iterations\n", iterations);
  EXPECT_LE(iterations, 40);

  // The blocks at that boundary have level 0.
  const std::vector<double> values = p.to_array(0);
  const std::vector<double> betas = beta.to_array(0);
  const std::vector<double> sources = f.to_array(0);
  const std::size_t row = mesh.cells(0)[0];
  double left = 0;
  for (std::size_t at = 0; at < values.size(); ++at)
    left += sources[at] + (at % row == row - 1 ? 2 * betas[at] * values[at] * static_cast<double>(row * row) : 0);
  EXPECT_NEAR(left / static_cast<double>(values.size()), 0, 1e-7);
  return values;
}

double bubbles(std::array<int, 3> at) {
  return std::hypot((at[0] % 13) - 6, (at[1] % 11) - 5, ((at[2] + 5) % 10) - 5) < 4 ? 1000 : 1;
}

amr::Mesh<2> refined_in_the_middle() {
  amr::Mesh<2> mesh({.blocks = {6, 6}, .block_cells = 8, .levels = 2, .periodic = {false, true}});
  for (const std::array block : {std::array{2, 2}, {3, 2}, {2, 0}}) mesh.refine(block);
  mesh.regrid();
  return mesh;
}

TEST(RoughBeta, BubblesDropsAndThinWallsTakeFewIterations) {
  const amr::Mesh<2> square({.blocks = {8, 8}, .block_cells = 16});
  expect_all_to_drain<2>(square, bubbles);
  expect_all_to_drain<2>(square, [](auto at) { return 1 / bubbles(at); });
  // Boundaries of one cell, with a gap at alternate ends.
  expect_all_to_drain<2>(
      square, [](auto at) { return at[0] % 32 == 13 && (at[0] % 64 == 13 ? at[1] > 5 : at[1] < 122) ? 0 : 1; });
  expect_all_to_drain<2>(square, [](auto at) { return at[0] % 21 == 9 || at[1] % 25 == 6 ? 1e-3 : 1; });
  expect_all_to_drain<3>(amr::Mesh<3>({.blocks = {2, 2, 2}, .block_cells = 16}), bubbles);
}

/// same_bits.cmake compares what it prints.
TEST(RoughBeta, BubblesCrossInterfacesOnEveryDevice) {
  const std::vector<double> values = expect_all_to_drain<2>(refined_in_the_middle(), bubbles);
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  if (amr::rank() == 0) std::printf("bits %zx\n", std::hash<std::string_view>()(bytes));
}

TEST(RoughBeta, AWallBesideOrAcrossAnInterfaceDoesNotLeak) {
  const amr::Mesh<2> mesh = refined_in_the_middle();
  for (const int column : {13, 14, 15, 16, 17, 20, 30, 31, 32, 33, 34}) {
    Field<2> p(mesh, "p");
    Field<2> beta(mesh, "beta", {.transfer = amr::Transfer::constant});
    sample<2>(mesh, beta, [&](Position<2> at) { return static_cast<int>(at[0] * 48) == column ? 0 : 1; });
    p.set_boundary(0, Side::lower, amr::dirichlet(10));
    p.set_boundary(0, Side::upper, amr::dirichlet(11));
    EXPECT_LE(Solver({.tolerance = 1e-10}).solve(p, Field<2>(mesh, "f"), beta).iterations, 40);
    double error = 0;
    for (int at = 0; const double value : p.to_array(0))
      if (const int x = at++ % 48; x != column) error = std::max(error, std::abs(value - (x < column ? 10 : 11)));
    EXPECT_LT(error, 1e-7) << column;
  }
}

}  // namespace
}  // namespace solving
