// A checked build names the kernel, the field, the block and the point.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "checked_kernels.amr.hpp"
#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

class Checked : public testing::Test {
 protected:
  amr::Mesh<2> mesh{{.blocks = {4, 4}, .block_cells = 4}};
  Field u{mesh, "height"};
  std::vector<Layer> layers{{0, 1}, {0, 100}};
};

TEST_F(Checked, StopsAReadBeyondTheReachAndThenGoesOn) {
  expect_error({"probe", "'height'", "offset (2, 1)", "point (5, 9) of level 0", "block (1, 2)"},
               [&] { probe(u, 2, layers, 0); });
  expect_error({"offset (-1000000, 1)"}, [&] { probe(u, -1000000, layers, 0); });
  add(u, 1);
  EXPECT_EQ(probe(u, -1, layers, 1), (2 * 256) + 99);
}

TEST_F(Checked, StopsAReadBeyondATable) {
  expect_error({"probe", "table 'layers'", "index 2", "2 entries", "point (5, 9)"}, [&] { probe(u, 0, layers, 2); });
  expect_error({"index -1"}, [&] { probe(u, 0, layers, -1); });
}

TEST_F(Checked, NamesTheFirstNewNaN) {
  using Two = std::array<double, 2>;
  amr::Field<Two, 2> roots(mesh, "roots");
  roots.from_array(std::vector(256, Two{std::nan(""), 0}), 0);
  EXPECT_NO_THROW(root(u, roots));

  std::vector<double> values(256);
  values[(6 * 16) + 13] = values[(15 * 16) + 2] = -1;
  u.from_array(values, 0);
  expect_error({"root", "NaN", "component 1 of field 'roots'", "point (13, 6) of level 0", "block (3, 1)"},
               [&] { root(u, roots); });
}

TEST_F(Checked, SeesANaNOnAnUpperSideButNotWhereABoundaryOverrulesIt) {
  Field samples(mesh, "samples", {.centring = amr::node});
  amr::Field<std::array<double, 2>, 2> roots(mesh, "roots", {.centring = amr::node});
  samples.set_boundary(0, amr::Side::upper, amr::dirichlet(-1));
  roots.set_boundary(0, amr::Side::upper, amr::dirichlet(0));
  EXPECT_NO_THROW(root(samples, roots));
  roots.set_boundary(0, amr::Side::upper, amr::neumann(0));
  expect_error({"point (16, 0)", "block (3, 0)"}, [&] { root(samples, roots); });
}

}  // namespace
}  // namespace unit
