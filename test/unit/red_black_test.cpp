#include <gtest/gtest.h>

#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

TEST(RedBlack, EqualsAPlainLoopInPlace) {
  constexpr int n = 128;
  for (const int edge : {4, 16, 64}) {
    const amr::Mesh<2> mesh({.blocks = {n / edge, n / edge}, .block_cells = edge, .periodic = {true, true}});
    Field u(mesh, "u");
    Field f(mesh, "f");
    Field visits(mesh, "visits");
    fill_with_noise(u, 0, 1);
    fill_with_noise(f, 0, 2);
    std::vector<double> plain = u.to_array(0);
    const std::vector<double> source = f.to_array(0);
    const auto at = [](int i, int j) { return ((j + n) % n * n) + ((i + n) % n); };
    for (int colour = 0; colour < 2; ++colour)
      for (int j = 0; j < n; ++j)
        for (int i = (j + colour) % 2; i < n; i += 2)
          plain[at(i, j)] = (plain[at(i, j)] + plain[at(i - 1, j)] + 2 * plain[at(i + 1, j)] + plain[at(i, j - 1)] +
                             plain[at(i + 2, j + 1)] + source[at(i + 1, j + 1)]) /
                            8;
    relax(u, f, visits);
    EXPECT_TRUE(u.to_array(0) == plain) << "on blocks of " << edge;
    EXPECT_EQ(least(visits), 1);
    EXPECT_EQ(greatest(visits), 1);
  }
}

TEST(RedBlack, RefreshesBoundariesAndInterfacesBetweenTheColours) {
  const amr::Mesh<2> mesh = three_levels(8);
  for (const amr::Centring centring : {amr::cell, amr::node, amr::face(0)}) {
    Field u(mesh, "u", {.centring = centring});
    u.set_boundary(0, amr::Side::lower, amr::dirichlet(3));
    Field f(u, "f");
    Field copy(u, "copy");
    Field between(u, "between");
    Field visits(mesh, "visits");
    fill_with_noise(u, 2, 1);
    fill_with_noise(copy, 2, 1);
    fill_with_noise(f, 2, 2);
    for (int sweep = 0; sweep < 2; ++sweep) {
      relax(u, f, visits);
      relax_colour(copy, f, between, 0);
      relax_colour(between, f, copy, 1);
    }
    EXPECT_TRUE(u.to_array(2) == copy.to_array(2));
  }
}

TEST(RedBlack, TakesTheSweptFieldOnlyOnce) {
  const amr::Mesh<2> mesh = three_levels();
  Field u(mesh, "u");
  Field visits(mesh, "visits");
  expect_error({"relax", "'u' is passed twice"}, [&] { relax(u, u, visits); });
}

}  // namespace
}  // namespace unit
