// Meshes and fields survive moves, and destruction in any order.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

template <class T>
constexpr bool moves_only = std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T> &&
                            !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;
static_assert(moves_only<amr::Mesh<2>> && moves_only<Field>);

Field constant_field(const amr::Mesh<2>& mesh, const std::string& name, double value) {
  Field field(mesh, name);
  add(field, value);
  return field;
}

/// A field that missed a regrid would sum over the old cells.
void expect_constant(const Field& field, const amr::Mesh<2>& mesh, double value) {
  Field smooth(field, "smooth");
  average(field, smooth);
  EXPECT_EQ(total(smooth), value * static_cast<double>(mesh.leaf_cells())) << field.name();
}

void change(amr::Mesh<2>& mesh, int column = 3) {
  mesh.refine({column, 3});
  ASSERT_TRUE(mesh.regrid());
}

TEST(Lifetime, AMovedFieldKeepsItsNameDataAndBoundaries) {
  amr::Mesh<2> mesh = three_levels();
  Field original(mesh, "u", {.centring = amr::node});
  original.set_boundary(0, amr::Side::lower, amr::dirichlet(7));
  add(original, 2);
  const std::vector<double> before = original.to_array(0);

  Field moved = std::move(original);
  change(mesh);
  EXPECT_EQ(moved.name(), "u");
  EXPECT_EQ(moved.to_array(0), before);
  add(moved, 1);
  EXPECT_EQ(moved.to_array(2).front(), 7);
}

TEST(Lifetime, FieldsInAGrowingVectorFollowRegrids) {
  amr::Mesh<2> mesh = three_levels();
  std::vector<Field> fields;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): the reallocations are under test
  for (int k = 0; k < 9; ++k) fields.push_back(constant_field(mesh, "f" + std::to_string(k), k));
  fields.erase(fields.begin());
  change(mesh);
  for (int k = 1; k < 9; ++k) expect_constant(fields[k - 1], mesh, k);
}

TEST(Lifetime, AssignmentTakesAFieldToAnotherMesh) {
  amr::Mesh<2> first = three_levels();
  amr::Mesh<2> second = three_levels(8);
  Field field = constant_field(first, "old", 1);
  field = constant_field(second, "new", 2);
  change(first, 0);
  change(second);
  expect_constant(field, second, 2);
}

TEST(Lifetime, AMovedFromFieldCanBeAssigned) {
  amr::Mesh<2> mesh = three_levels();
  Field field = constant_field(mesh, "first", 1);
  const Field first = std::move(field);
  field = constant_field(mesh, "second", 2);
  change(mesh);
  expect_constant(first, mesh, 1);
  expect_constant(field, mesh, 2);
}

TEST(Lifetime, AMovedMeshKeepsItsFieldsAndMarks) {
  amr::Mesh<2> original = three_levels();
  const Field field = constant_field(original, "u", 3);
  original.refine({3, 3});
  amr::Mesh<2> moved = std::move(original);
  EXPECT_TRUE(moved.regrid());
  expect_constant(field, moved, 3);
}

TEST(Lifetime, AssigningToAMeshLeavesItsFieldsOnTheOldOne) {
  amr::Mesh<2> mesh = three_levels();
  const Field field = constant_field(mesh, "u", 3);
  mesh = three_levels(8);
  change(mesh);
  expect_constant(field, three_levels(), 3);
}

TEST(Lifetime, AnyOrderOfDestruction) {
  constexpr int the_mesh = 3;
  std::array order{0, 1, 2, the_mesh};
  do {
    std::optional mesh = three_levels();
    amr::Mesh<2> same_levels = three_levels();
    std::array<std::optional<Field>, 3> fields;
    for (int k = 0; k < 3; ++k) fields[k] = constant_field(*mesh, "f" + std::to_string(k), k + 1);

    int column = 0;
    for (const int victim : order) {
      if (victim == the_mesh)
        mesh.reset();
      else
        fields[victim].reset();
      if (mesh) {
        change(*mesh, column);
        change(same_levels, column++);
      }
      for (int k = 0; k < 3; ++k)
        if (const std::optional<Field>& field = fields[k]) expect_constant(*field, same_levels, k + 1);
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST(Lifetime, AMeshMayBeAMemberWithAnInitializer) {
  struct Run {
    amr::Mesh<3> mesh{{.blocks = {1, 2, 1}, .periodic = {true, true, true}}};
  };
  EXPECT_EQ(Run().mesh.options().upper, (std::array{1.0, 1.0, 1.0}));
}

}  // namespace
}  // namespace unit
