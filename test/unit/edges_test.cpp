// A kernel with loops for some sizes of block runs on all, and the loops for 32 serve the larger ones too.
#include <gtest/gtest.h>

#include <vector>

#include "edge_kernels.amr.hpp"
#include "fixtures.hpp"

namespace unit {
namespace {

/// On a periodic square or cube of 128 cells. `expected(at)` reads the input through `at(dx, dy, dz)`.
template <class T, int D>
void expect_plain_loop(void (*kernel)(const amr::Field<T, D>&, amr::Field<T, D>&), int edge, auto expected) {
  amr::MeshOptions<D> options{.block_cells = edge};
  options.blocks.fill(128 / edge);
  options.periodic.fill(true);
  amr::Field<T, D> u(amr::Mesh<D>(options), "u");
  amr::Field<T, D> v(u, "v");
  fill_with_noise(u, 0, 1);
  kernel(u, v);
  const std::vector<T> before = u.to_array(0);
  const std::vector<T> after = v.to_array(0);
  for (int cell = 0; cell < std::ssize(after); cell += D == 2 ? 1 : 11) {
    const auto at = [&](int dx, int dy, int dz = 0) {
      return before[((cell + dx) & 127) + ((((cell >> 7) + dy) & 127) << 7) + ((((cell >> 14) + dz) & 127) << 14)];
    };
    ASSERT_EQ(after[cell], expected(at)) << "in cell " << cell << ", with blocks of " << edge;
  }
}

TEST(Edges, ThatAreNotListedGiveTheSameValues) {
  for (const int edge : {16, 32, 64, 128}) {
    expect_plain_loop<double, 2>(edges::cross, edge, [](auto u) { return u(-2, 0) + (2 * u(1, 0)) + (4 * u(0, 1)); });
    expect_plain_loop<double, 2>(edges::slant, edge, [](auto u) { return u(-1, -2) + (2 * u(1, 1)); });
  }
  if (runs_on_cpu())
    expect_plain_loop<float, 3>(edges::skew, 64, [](auto u) { return u(-1, 1, -1) + (2 * u(1, -1, 1)); });
}

}  // namespace
}  // namespace unit
