// What passes between ranks, as MPI's profiling interface shows it, and the errors that all ranks share.
#include <gtest/gtest.h>
#include <mpi.h>

#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "checked_kernels.amr.hpp"
#include "expect_error.hpp"
#include "field/field_state.hpp"
#include "fixtures.hpp"
#include "groups.hpp"
#include "kernels.amr.hpp"
#include "stage_kernels.amr.hpp"

namespace ranks {
namespace {

using unit::Field;

/// The bytes of each message, by the rank that it goes to.
std::multimap<int, int> sent;
std::function<void()> on_test;

}  // namespace
}  // namespace ranks

extern "C" int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                         MPI_Request* request) {
  int size = 0;
  MPI_Type_size(datatype, &size);
  // Requests, and the word of a rank that has waited long, go as plain bytes.
  if (datatype != MPI_BYTE) ranks::sent.emplace(dest, count * size);
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

extern "C" int MPI_Testall(int count, MPI_Request* requests, int* flag, MPI_Status* statuses) {
  if (ranks::on_test) ranks::on_test();
  return PMPI_Testall(count, requests, flag, statuses);
}

namespace ranks {
namespace {

/// On two ranks, they meet along one row of 64 cells.
void on_a_pair(const std::function<void(amr::Mesh<2>&, int rank)>& work) {
  in_groups_of(2, [&](MPI_Comm pair) {
    amr::Mesh<2> mesh({.blocks = {8, 8}, .block_cells = 8}, pair);
    if (amr::rank() < 6) work(mesh, amr::rank() % 2);
  });
}

TEST(Messages, AreOneAPairAndAsWideAsTheFootprint) {
  on_a_pair([](amr::Mesh<2>& mesh, int rank) {
    Field u(mesh, "u");
    Field w(mesh, "w");
    Field v(mesh, "v");
    constexpr int row = 64 * sizeof(double);
    const auto expect_rows = [&](std::vector<int> rows) {
      std::multimap<int, int> expected;
      if (rows[rank] > 0) expected.emplace(1 - rank, rows[rank] * row);
      EXPECT_EQ(sent, expected);
      sent.clear();
    };
    sent.clear();
    unit::average(u, v);
    expect_rows({1, 1});
    unit::average(u, v);
    unit::add(u, 1);
    expect_rows({0, 0});

    // Only the upper rank reads across, and also into corners beyond the boundary.
    unit::stir(u, v);
    EXPECT_EQ(sent.size(), rank == 0 ? 1 : 0);
    sent.clear();
    staged::curvature<false>(u, w, v, {0, 1});
    EXPECT_EQ(sent.size(), 1);
  });
}

TEST(Messages, TravelWhileInnerBlocksAreComputed) {
  if (!unit::runs_on_cpu()) GTEST_SKIP() << "it looks into the field's memory";
  on_a_pair([](amr::Mesh<2>& mesh, int /*rank*/) {
    Field u(mesh, "u");
    Field v(mesh, "v");
    unit::average(u, v);
    unit::add(u, 1);
    const auto* values = static_cast<const double*>(amr::detail::Internals::of(v)->values().array().first);
    std::set<std::ptrdiff_t> computed;
    on_test = [&] { computed.insert(std::count(values, values + (32 * 64), 1.0)); };
    unit::average(u, v);
    on_test = nullptr;
    EXPECT_TRUE(computed.contains(24 * 64)) << testing::PrintToString(computed);
  });
}

TEST(Blocks, MoveWhenARegridUpsetsTheBalance) {
  amr::Mesh<2> mesh({.blocks = {16, 16}, .block_cells = 4, .levels = 2});
  const Field u(mesh, "u");
  for (int y = 0; y < 8; ++y)
    for (int x = 0; x < 8; ++x) mesh.refine({x, y});
  mesh.regrid();
  EXPECT_NEAR(amr::detail::Internals::of(u)->plans().storage().size(), static_cast<double>(mesh.leaf_cells()) / 7, 64);
}

TEST(Errors, ThatAllRanksSeeCanBeCaught) {
  amr::Mesh<2> mesh = unit::three_levels();
  Field u(mesh, "u");
  amr::Field<std::array<double, 2>, 2> roots(mesh, "roots");
  unit::expect_error({"passed twice"}, [&] { unit::average(u, u); });
  unit::expect_error({"wrong size"}, [&] { u.from_array(std::vector<double>(3), 0); });
  unit::expect_error({"overflows"}, [&] { unit::repeat_int32(mesh, 1 << 30); });
  unit::expect_error({"too large for memory"},
                     [&] { Field(amr::Mesh<2>({.blocks = {1, 1}, .block_cells = 1 << 22}), "huge"); });

  std::vector<double> values(64 * 64, 1);
  values[5] = -1;
  u.from_array(values, 2);
  unit::expect_error({"NaN", "(5, 0)"}, [&] { unit::root(u, roots); });
  values[5] = NAN;
  u.from_array(values, 2);
  EXPECT_TRUE(std::isnan(unit::least(u)));
  EXPECT_EQ(unit::repeat_int32(mesh, -1), -mesh.leaf_cells());
}

}  // namespace
}  // namespace ranks
