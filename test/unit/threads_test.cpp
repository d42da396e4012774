// Results have the same bits on any number of threads.
#include <gtest/gtest.h>
#include <omp.h>

#include <bit>
#include <cstdint>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

using Bits = std::vector<std::uint64_t>;

/// Smaller launches may stay on one thread.
constexpr std::int64_t enough_cells = 100'000;

template <class T>
void append(Bits& bits, const std::vector<T>& values) {
  for (const double value : values) bits.push_back(std::bit_cast<std::uint64_t>(value));
}

Bits run_2d(int blocks, int block_cells) {
  amr::Mesh<2> mesh(
      {.blocks = {blocks, blocks - 1}, .block_cells = block_cells, .levels = 2, .periodic = {true, false}});
  Field u(mesh, "u");
  Field v(mesh, "v", {.centring = amr::node});
  v.set_boundary(1, amr::Side::upper, amr::dirichlet(0.3));
  fill_with_noise(u, 0, 1);
  // About one value in four blocks passes it.
  const double limit = 1 - (0.25 / (block_cells * block_cells));
  extreme(u, limit);

  Bits bits;
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(mesh.regrid());
    EXPECT_GT(mesh.leaf_cells(), enough_cells);
    stir(u, v);
    stir(v, u);
    append(bits, std::vector{total(u), total(v), least(u), greatest(v)});
    append(bits, levels_of(mesh));
    for (int y = 0; y < blocks - 1; ++y) {
      mesh.refine({round, y});
      mesh.coarsen({round + 1, y});
    }
  }
  append(bits, u.to_array(1));
  append(bits, v.to_array(0));
  return bits;
}

Bits run_3d() {
  amr::Mesh<3> mesh({.blocks = {4, 3, 3}, .block_cells = 16, .levels = 2, .periodic = {false, true, false}});
  amr::Field<float, 3> u(mesh, "u", {.centring = amr::face(2)});
  amr::Field<float, 3> v(mesh, "v", {.centring = amr::edge(0), .transfer = amr::Transfer::limited});
  fill_with_noise(u, 0, 2);

  Bits bits;
  for (int round = 0; round < 2; ++round) {
    mesh.refine({round, 2 * round, 1});
    mesh.regrid();
    append(bits, std::vector{smoulder(u, v), smoulder(v, u)});
  }
  append(bits, u.to_array(0));
  append(bits, v.to_array(1));
  return bits;
}

void expect_same_bits_on_any_threads(Bits (*run)()) {
  if (!runs_on_cpu()) GTEST_SKIP() << "a GPU does not use the host's threads";
  const int usual = omp_get_max_threads();
  omp_set_num_threads(1);
  const Bits alone = run();
  for (const int count : {2, 5}) {
    omp_set_num_threads(count);
    EXPECT_TRUE(run() == alone) << "on " << count << " threads";
  }
  omp_set_num_threads(usual);
}

TEST(Threads, AgreeOnSmallBlocks) {
  expect_same_bits_on_any_threads([] { return run_2d(71, 4); });
}

TEST(Threads, AgreeOnTiledBlocks) {
  expect_same_bits_on_any_threads([] { return run_2d(6, 64); });
}

TEST(Threads, AgreeIn3D) { expect_same_bits_on_any_threads(run_3d); }

}  // namespace
}  // namespace unit
