// Probes, slices and averages of a linear field, which every transfer keeps exactly.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include <amr/files.hpp>

#include "expect_error.hpp"
#include "fixtures.hpp"

namespace files {
namespace {

using Position = std::array<double, 3>;
using Pair = std::array<double, 2>;

constexpr Position slopes{1, -2, 4};
constexpr Position lower{-1, 0, 2};
constexpr Position upper{2, 1, 4};
constexpr double rounding = 1e-13;

double linear(const Position& at) { return (slopes[0] * at[0]) + (slopes[1] * at[1]) + (slopes[2] * at[2]); }

struct Placement {
  amr::Centring centring;
  std::array<int, 3> nodal;
};

class Linear : public testing::TestWithParam<Placement> {
 protected:
  /// Its second component is a constant.
  Linear() {
    for (int round = 0; round < 2; ++round) {
      mesh.refine({0, 1, 0});
      mesh.regrid();
    }
    for (int axis = 0; axis < 3; ++axis)
      for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
        u.set_boundary(axis, side, amr::neumann(slopes[axis]), 0);
    const auto cells = mesh.cells(0);
    const auto nodal = GetParam().nodal;
    const auto along = [&](int axis, int at) {
      return lower[axis] + ((at + (nodal[axis] != 0 ? 0 : 0.5)) * mesh.spacing(axis, 0));
    };
    std::vector<Pair> values;
    for (int k = 0; k < cells[2] + nodal[2]; ++k)
      for (int j = 0; j < cells[1] + nodal[1]; ++j)
        for (int i = 0; i < cells[0] + nodal[0]; ++i)
          values.push_back({linear({along(0, i), along(1, j), along(2, k)}), 7});
    u.from_array(values, 0);
  }

  amr::Mesh<3> mesh{{.blocks = {3, 2, 2}, .block_cells = 4, .levels = 3, .lower = lower, .upper = upper}};
  amr::Field<Pair, 3> u{mesh, "u", {.centring = GetParam().centring}};
};

TEST_P(Linear, ProbesAreExact) {
  std::mt19937 engine(1);
  std::vector<Position> positions{lower, upper, {0, 0.5, 3}};
  while (positions.size() < 200) {
    Position& at = positions.emplace_back();
    for (int axis = 0; axis < 3; ++axis)
      at[axis] = std::lerp(lower[axis], upper[axis], static_cast<double>(engine()) * 0x1p-32);
  }
  const std::vector<Pair> values = u.at(positions);
  for (std::size_t at = 0; at < positions.size(); ++at) {
    EXPECT_NEAR(values[at][0], linear(positions[at]), rounding);
    EXPECT_EQ(values[at][1], 7);
  }
  EXPECT_EQ(u.at(positions[9]), values[9]);
}

TEST_P(Linear, SlicesAndAveragesAreExact) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> cuts{lower[axis], lower[axis] + 0.37, upper[axis]};
    const amr::Slice profile = amr::plane_averages(u, axis, cuts);
    for (std::size_t cut = 0; cut < cuts.size(); ++cut) {
      Position at{0.5, 0.5, 3};
      at[axis] = cuts[cut];
      EXPECT_NEAR(profile.values[2 * cut], linear(at), rounding);
      EXPECT_NEAR(profile.values[(2 * cut) + 1], 7, rounding);

      const amr::Slice plane = amr::slice(u, axis, cuts[cut], static_cast<int>(cut));
      const double* value = plane.values.data();
      for (const double second : plane.axes[1].positions)
        for (const double first : plane.axes[0].positions) {
          at[plane.axes[0].number] = first;
          at[plane.axes[1].number] = second;
          ASSERT_NEAR(*value, linear(at), rounding);
          value += 2;
        }
      EXPECT_EQ(value, plane.values.data() + plane.values.size());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Centrings, Linear,
                         testing::Values(Placement{amr::cell, {0, 0, 0}}, Placement{amr::node, {1, 1, 1}},
                                         Placement{amr::face(1), {0, 1, 0}}, Placement{amr::edge(1), {1, 0, 1}}));

TEST(Probe, WrapsTakesIntegersWholeAndRefusesWhatIsOutside) {
  const amr::Mesh<2> mesh({.blocks = {1, 1}, .block_cells = 4, .periodic = {true, false}});
  unit::Field u(mesh, "u");
  unit::fill_with_noise(u, 0, 1);
  const std::vector<double> cells = u.to_array(0);
  EXPECT_EQ(u.at({-2.625, 0.625}), cells[9]);
  EXPECT_DOUBLE_EQ(u.at({0, 0.125}), (cells[0] + cells[3]) / 2);
  unit::expect_error({"field 'u'", "1.001 along axis 1", "from 0 to 1"}, [&] { static_cast<void>(u.at({0, 1.001})); });
  unit::expect_error({"nan along axis 0"}, [&] { static_cast<void>(u.at({NAN, 0})); });
  unit::expect_error({"outside"}, [&] { amr::plane_averages(u, 1, {0.5, -1}); });
  unit::expect_error({"axis 2"}, [&] { amr::slice(u, 2, 0.5); });

  amr::Field<std::int64_t, 2> large(mesh, "large");
  std::vector<std::int64_t> numbers(16);
  for (int at = 0; at < 16; ++at) numbers[at] = (std::int64_t{1} << 60) + at;
  large.from_array(numbers, 0);
  EXPECT_EQ(large.at({0.49, 1}), numbers[13]);
}

}  // namespace
}  // namespace files
