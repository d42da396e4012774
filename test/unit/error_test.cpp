// Misuse throws amr::Error, whose text names the field and the cause.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

using amr::Side;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <int D = 2>
void expect_bad_mesh(Phrases phrases, const amr::MeshOptions<D>& options) {
  expect_error(phrases, [&] { const amr::Mesh<D> mesh(options); });
}

TEST(BadMesh, BlockEdge) {
  for (const int edge : {12, 2, 0, -8})
    expect_bad_mesh({"block_cells", std::to_string(edge), "power of two"}, {.blocks = {2, 2}, .block_cells = edge});
}

TEST(BadMesh, BlockCount) {
  expect_bad_mesh({"blocks", "0"}, {.blocks = {2, 0}});
  expect_bad_mesh({"blocks", "-3"}, {.blocks = {-3, 2}});
}

TEST(BadMesh, Levels) {
  expect_bad_mesh({"levels", "0"}, {.blocks = {2, 2}, .levels = 0});
  expect_bad_mesh({"start_level", "3"}, {.blocks = {2, 2}, .levels = 3, .start_level = 3});
  expect_bad_mesh({"start_level", "-1"}, {.blocks = {2, 2}, .start_level = -1});
}

TEST(BadMesh, Box) {
  for (const double upper : {2.0, 1.5, not_a_number, std::numeric_limits<double>::infinity()})
    expect_bad_mesh({"lower", "upper", "axis 1"}, {.blocks = {2, 2}, .lower = {0, 2}, .upper = {1, upper}});
}

TEST(BadMesh, MoreCellsThanAnIndexCounts) {
  expect_bad_mesh({"cells"}, {.blocks = {4096, 1}, .block_cells = 1 << 20});
  expect_bad_mesh({"cells"}, {.blocks = {2, 2}, .levels = 40});
  expect_bad_mesh({"cells"}, {.blocks = {2, 2}, .levels = std::numeric_limits<int>::max()});
}

TEST(BadMesh, TooManyBlocks) {
  expect_bad_mesh<3>({"blocks"}, {.blocks = {1 << 14, 1 << 14, 1 << 14}});
  expect_bad_mesh<3>({"blocks"}, {.blocks = {1 << 22, 1 << 22, 1 << 22}});
}

TEST(BadMesh, Device) {
  const char* const setting = std::getenv("AMR_DEVICE");
  const std::string usual = setting != nullptr ? setting : "";
  setenv("AMR_DEVICE", "abacus", 1);
  expect_bad_mesh({"AMR_DEVICE", "abacus"}, {.blocks = {2, 2}});
  EXPECT_NO_THROW(amr::Mesh<2>({.blocks = {2, 2}, .device = amr::Device::cpu}));
  setenv("AMR_DEVICE", "cpu", 1);
  EXPECT_NO_THROW(amr::Mesh<2>({.blocks = {2, 2}}));
  if (usual.empty())
    unsetenv("AMR_DEVICE");
  else
    setenv("AMR_DEVICE", usual.c_str(), 1);
}

TEST(TooLarge, AFieldSaysWhatItNeeds) {
  const amr::Mesh<3> mesh({.blocks = {16, 16, 16}, .block_cells = 1024});
  expect_error({"density", "memory", "32", "TiB"}, [&] { const amr::Field<double, 3> field(mesh, "density"); });
}

TEST(TooLarge, AFieldWhoseBytesOverflow) {
  expect_error({}, [] { const Field field(amr::Mesh<2>({.blocks = {1, 1}, .block_cells = 1 << 30}), "density"); });
  expect_error({}, [] {
    const amr::Field<double, 3> field(amr::Mesh<3>({.blocks = {1, 1, 1}, .block_cells = 1 << 22}), "density");
  });
}

TEST(TooLarge, AnArraySaysWhatItNeeds) {
  const Field field(amr::Mesh<2>({.blocks = {2, 2}, .levels = 18}), "density");
  expect_error({"density", "memory", "32", "TiB"}, [&] { return field.to_array(17); });
}

/// Every error here leaves the mesh and `u` as they were.
class Misuse : public testing::Test {
 protected:
  void SetUp() override {
    fill_with_noise(u, 0, 1);
    before_ = u.to_array(1);
  }
  void TearDown() override {
    EXPECT_FALSE(mesh.regrid());
    EXPECT_EQ(u.to_array(1), before_);
  }

  amr::Mesh<2> mesh{{.blocks = {3, 2}, .block_cells = 4, .levels = 2, .periodic = {false, true}}};
  Field u{mesh, "density"};
  Field v{mesh, "pressure"};

 private:
  std::vector<double> before_;
};

TEST_F(Misuse, LevelOutOfRange) {
  for (const int level : {-1, 2}) {
    const std::string phrase = "level " + std::to_string(level);
    expect_error({phrase}, [&] { return mesh.cells(level); });
    expect_error({phrase}, [&] { return mesh.spacing(0, level); });
    expect_error({"density", phrase}, [&] { return u.to_array(level); });
    expect_error({"density", phrase}, [&] { u.from_array(std::vector<double>(96), level); });
  }
}

TEST_F(Misuse, AxisOutOfRange) {
  for (const int axis : {-1, 2}) {
    const std::string phrase = "axis " + std::to_string(axis);
    expect_error({phrase}, [&] { return mesh.spacing(axis, 0); });
    expect_error({"density", phrase}, [&] { u.set_boundary(axis, Side::lower, amr::dirichlet(1)); });
    expect_error({"flux", phrase}, [&] { const Field flux(mesh, "flux", {.centring = amr::face(axis)}); });
    expect_error({"flux", phrase}, [&] { const Field flux(mesh, "flux", {.centring = amr::edge(axis)}); });
  }
}

TEST_F(Misuse, BlockOutOfRange) {
  expect_error({"block", "3, 0"}, [&] { return mesh.level({3, 0}); });
  expect_error({"block", "0, 2"}, [&] { mesh.refine({0, 2}); });
  expect_error({"block", "-1, 0"}, [&] { mesh.coarsen({-1, 0}); });
}

TEST_F(Misuse, NegativeBuffer) {
  expect_error({"buffer", "-1"}, [&] { mesh.regrid({.buffer = -1}); });
}

TEST_F(Misuse, ArrayOfTheWrongSize) {
  expect_error({"density", "95", "96"}, [&] { u.from_array(std::vector<double>(95), 0); });
  expect_error({"density", "97", "96"}, [&] { u.from_array(std::vector<double>(97), 0); });
  expect_error({"density", "384"}, [&] { u.from_array({}, 1); });
  Field nodes(mesh, "nodes", {.centring = amr::node});
  expect_error({"nodes", "96", "104"}, [&] { nodes.from_array(std::vector<double>(96), 0); });
}

TEST_F(Misuse, BoundaryOnAPeriodicAxis) {
  expect_error({"density", "axis 1", "periodic"}, [&] { u.set_boundary(1, Side::upper, amr::dirichlet(1)); });
}

TEST_F(Misuse, ComponentOutOfRange) {
  expect_error({"density", "component 1"}, [&] { u.set_boundary(0, Side::lower, amr::dirichlet(1), 1); });
  amr::Field<Pair, 2> pair(mesh, "pair");
  expect_error({"pair", "component 2"}, [&] { pair.set_boundary(0, Side::lower, amr::neumann(1), 2); });
  expect_error({"pair", "component -1"}, [&] { pair.set_boundary(0, Side::lower, amr::neumann(1), -1); });
}

TEST_F(Misuse, BoundaryValueThatAnIntegerCannotHold) {
  amr::Field<std::int32_t, 2> small(mesh, "small");
  amr::Field<std::int64_t, 2> large(mesh, "large");
  expect_error({"small", "0.5"}, [&] { small.set_boundary(0, Side::lower, amr::dirichlet(0.5)); });
  expect_error({"small", "2147483648"}, [&] { small.set_boundary(0, Side::lower, amr::dirichlet(0x1p31)); });
  expect_error({"large", "hold"}, [&] { large.set_boundary(0, Side::lower, amr::dirichlet(0x1p63)); });
  expect_error({"large", "nan"}, [&] { large.set_boundary(0, Side::lower, amr::dirichlet(not_a_number)); });
  EXPECT_NO_THROW(small.set_boundary(0, Side::lower, amr::dirichlet(-0x1p31)));
}

TEST_F(Misuse, FieldsFromTwoMeshes) {
  Field stranger(amr::Mesh<2>(mesh.options()), "stranger");
  expect_error({"average", "density", "stranger", "mesh"}, [&] { average(stranger, u); });
  expect_error({"density", "stranger", "mesh"}, [&] { swap(u, stranger); });
}

TEST_F(Misuse, SwapBetweenCentrings) {
  Field nodes(mesh, "nodes", {.centring = amr::node});
  expect_error({"density", "nodes", "centring"}, [&] { swap(u, nodes); });
}

TEST_F(Misuse, AWrittenFieldPassedTwice) {
  Field w(mesh, "w");
  expect_error({"average", "density", "twice"}, [&] { average(u, u); });
  expect_error({"divide", "density", "twice"}, [&] { divide(v, u, w, u); });
  expect_error({"divide", "density", "twice"}, [&] { divide(v, w, u, u); });
}

TEST_F(Misuse, AReadFieldMayBePassedTwice) {
  Field launches(mesh, "launches");
  divide(u, u, v, launches);
  EXPECT_EQ(v.to_array(0), std::vector<double>(96, 1));
}

TEST_F(Misuse, AnIntegerSumThatDoesNotFit) {
  constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max() / 96;
  EXPECT_EQ(repeat_int32(mesh, most), most * 96);
  expect_error({"repeat_int32", "overflows"}, [&] { repeat_int32(mesh, most + 1); });
  expect_error({"repeat_int32", "overflows"}, [&] { repeat_int32(mesh, -most - 1); });
  expect_error({"repeat_int64", "overflows"}, [&] { repeat_int64(mesh, std::int64_t{1} << 57); });
  // This one overflows within a block, and would wrap to 0.
  expect_error({"repeat_int64", "overflows"}, [&] { repeat_int64(mesh, std::int64_t{1} << 62); });
}

TEST_F(Misuse, ATransferForAnotherType) {
  expect_error({"single", "parent"}, [&] { const amr::Field<float, 2> field(mesh, "single", {.prolong = parent}); });
  expect_error({"pair", "upper_child"},
               [&] { const amr::Field<std::array<double, 2>, 2> field(mesh, "pair", {.restrict = upper_child}); });
  const amr::Mesh<3> solid({.blocks = {1, 1, 1}});
  expect_error({"deep", "parent"}, [&] { const amr::Field<double, 3> field(solid, "deep", {.prolong = parent}); });
}

TEST_F(Misuse, ARestrictThatReadsAlongANodalAxis) {
  expect_error({"flux", "upper_child", "axis 0"},
               [&] { const Field flux(mesh, "flux", {.centring = amr::face(0), .restrict = upper_child}); });
  EXPECT_NO_THROW(Field(mesh, "flux", {.centring = amr::face(1), .restrict = upper_child}));
}

// NOLINTBEGIN(bugprone-use-after-move): that is the misuse
TEST_F(Misuse, AMovedFromField) {
  const Field heir = std::move(v);
  expect_error({"field", "moved"}, [&] { return v.name(); });
  expect_error({"field", "moved"}, [&] { return v.to_array(0); });
  expect_error({"field", "moved"}, [&] { v.from_array(std::vector<double>(96), 0); });
  expect_error({"field", "moved"}, [&] { v.set_boundary(0, Side::lower, amr::neumann(1)); });
  expect_error({"field", "moved"}, [&] { swap(u, v); });
  expect_error({"field", "moved"}, [&] { average(v, u); });
  expect_error({"field", "moved"}, [&] { const Field like(v, "like"); });
}

TEST_F(Misuse, AMovedFromMesh) {
  amr::Mesh<2> gone = three_levels();
  const amr::Mesh<2> heir = std::move(gone);
  expect_error({"mesh", "moved"}, [&] { return gone.cells(0); });
  expect_error({"mesh", "moved"}, [&] { return gone.leaf_cells(); });
  expect_error({"mesh", "moved"}, [&] { gone.refine({0, 0}); });
  expect_error({"mesh", "moved"}, [&] { gone.regrid(); });
  expect_error({"mesh", "moved"}, [&] { repeat_int64(gone, 1); });
  expect_error({"mesh", "moved"}, [&] { const Field field(gone, "orphan"); });
}
// NOLINTEND(bugprone-use-after-move)

}  // namespace
}  // namespace unit
