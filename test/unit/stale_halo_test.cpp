// Whatever changes a field, the next read sees the change in every halo.
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

constexpr int finest = 2;
constexpr int cells = 64;

/// `x + offset` at the finest level.
std::vector<double> ramp_array(double offset) {
  std::vector<double> values(std::size_t{cells} * cells);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = ((static_cast<double>(k % cells) + 0.5) / cells) + offset;
  return values;
}

Field sloped_field(const amr::Mesh<2>& mesh) {
  Field field(mesh, "u");
  field.set_boundary(0, amr::Side::lower, amr::neumann(1));
  field.set_boundary(0, amr::Side::upper, amr::neumann(1));
  return field;
}

// Boundaries, transfers and `average` all keep a ramp exact. Each test starts with the halos of `u` filled.
class StaleHalo : public testing::Test {
 protected:
  void SetUp() override {
    ramp(u, 0);
    ASSERT_EQ(averaged(u), ramp_array(0));
  }

  std::vector<double> averaged(const Field& field) {
    average(field, result);
    return result.to_array(finest);
  }

  amr::Mesh<2> mesh = three_levels();
  Field u = sloped_field(mesh);
  Field result{u, "result"};
};

TEST_F(StaleHalo, AfterAWrite) {
  ramp(u, 3);
  EXPECT_EQ(averaged(u), ramp_array(3));
}

TEST_F(StaleHalo, AfterAnUpdateInPlace) {
  add(u, 5);
  EXPECT_EQ(averaged(u), ramp_array(5));
}

TEST_F(StaleHalo, AfterFromArray) {
  u.from_array(ramp_array(7), finest);
  EXPECT_EQ(averaged(u), ramp_array(7));
}

TEST_F(StaleHalo, AfterSwap) {
  Field other(u, "other");
  ramp(other, 2);
  swap(u, other);
  EXPECT_EQ(averaged(u), ramp_array(2));
  EXPECT_EQ(averaged(other), ramp_array(0));
  swap(u, other);
  EXPECT_EQ(averaged(u), ramp_array(0));
  EXPECT_EQ(averaged(other), ramp_array(2));
}

TEST_F(StaleHalo, AfterSwapWithOtherBoundaries) {
  Field flat(mesh, "flat");
  ramp(flat, 0);
  const std::vector<double> with_flat_boundaries = averaged(flat);
  ASSERT_NE(with_flat_boundaries, ramp_array(0));
  swap(u, flat);
  EXPECT_EQ(averaged(u), ramp_array(0));
  EXPECT_EQ(averaged(flat), with_flat_boundaries);
}

TEST_F(StaleHalo, AfterSwapWithAnotherTransfer) {
  Field stepped(mesh, "stepped", {.transfer = amr::Transfer::constant});
  stepped.set_boundary(0, amr::Side::lower, amr::neumann(1));
  stepped.set_boundary(0, amr::Side::upper, amr::neumann(1));
  ramp(stepped, 0);
  const std::vector<double> with_steps = averaged(stepped);
  ASSERT_NE(with_steps, ramp_array(0));
  swap(u, stepped);
  EXPECT_EQ(averaged(u), ramp_array(0));
  EXPECT_EQ(averaged(stepped), with_steps);
}

TEST_F(StaleHalo, AfterSetBoundary) {
  // The ramp is 0 on this boundary, so a value of 2 raises the point beyond it by 4.
  u.set_boundary(0, amr::Side::lower, amr::dirichlet(2));
  EXPECT_EQ(averaged(u)[0], ramp_array(1)[0]);
  u.set_boundary(0, amr::Side::lower, amr::dirichlet(0));
  EXPECT_EQ(averaged(u), ramp_array(0));
}

TEST_F(StaleHalo, AfterRegrid) {
  mesh.refine({3, 2});
  mesh.coarsen({0, 0});
  ASSERT_TRUE(mesh.regrid());
  EXPECT_EQ(averaged(u), ramp_array(0));
}

}  // namespace
}  // namespace unit
