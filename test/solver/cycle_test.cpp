// What the V-cycle and the iteration ask of a device, and that no result depends on where they run.
#include <gtest/gtest.h>

#include <cstdio>
#include <deque>
#include <string_view>

#include <amr/chain.hpp>
#include <amr/poisson.hpp>

#include "sampling.hpp"
#include "solver/multigrid.hpp"

namespace solving {
namespace {

TEST(Cycle, LaunchesLittleAndWaitsOnceAnIterationOnEveryDevice) {
  const amr::Mesh<3> mesh({.blocks = {2, 2, 2}, .block_cells = 16});
  Field<3> first(mesh, "first");
  for (int axis = 0; axis < 3; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) first.set_boundary(axis, side, amr::dirichlet(0));
  Field<3> second(first, "second");
  Field<3> f(mesh, "f");
  sample<3>(mesh, f, [](Position<3> at) { return std::exp(at[0] * at[1]) + at[2]; });
  amr::Poisson<double, 3> solver({.tolerance = 1e-10});
  solver.solve(first, f);

  const amr::CudaCounters before = amr::cuda_counters();
  const int iterations = solver.solve(second, f).iterations;
  const amr::CudaCounters after = amr::cuda_counters();
  EXPECT_LE(iterations, 8);
  if (amr::ranks() > 1) return;  // messages add launches and waits
  EXPECT_LE(after.launches - before.launches, 200);
  // For the scale, the first residual and the last.
  EXPECT_LE(after.synchronizations - before.synchronizations, iterations + 3);
}

/// One cycle alone, since the sums of a whole solve differ between devices. There is a solid disc or cylinder, and a
/// Dirichlet condition on one side of the last axis.
template <int D>
std::vector<double> cycle_on(const amr::MeshOptions<D>& options, amr::Smoother smoother, bool in_chain) {
  const amr::Mesh<D> mesh(options);
  Field<D> p(mesh, "p");
  p.set_boundary(D - 1, amr::Side::upper, amr::dirichlet(0));
  Field<D> f(p, "f");
  sample<D>(mesh, f, [](Position<D> at) { return std::sin(20 * at[0] * at[1]); });
  const auto beta_at = [](Position<D> at) { return std::hypot(at[0] - 0.4, at[1] - 0.5) < 0.2 ? 0 : 1 + at[1]; };
  std::deque<Field<D>> faces;
  std::vector<const Field<D>*> beta;
  for (int axis = 0; axis < D; ++axis) {
    sample<D>(mesh, faces.emplace_back(mesh, "beta", amr::FieldOptions{.centring = amr::face(axis)}), beta_at, axis);
    beta.push_back(&faces.back());
  }
  amr::detail::Multigrid<D> multigrid(p, {.smoother = smoother});
  multigrid.set_coefficients(beta);
  const auto cycle = [&] { multigrid.cycle(f, p); };
  in_chain ? amr::chain(cycle) : cycle();
  return p.to_array(0);
}

/// same_bits.cmake compares what it prints.
template <int D>
void expect_bits_of_cpu(amr::MeshOptions<D> options, amr::Smoother smoother) {
  const std::vector<double> values = cycle_on<D>(options, smoother, true);
  EXPECT_LT(std::ranges::min(values), 0);
  options.device = amr::Device::cpu;
  EXPECT_TRUE(values == cycle_on<D>(options, smoother, false));
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  if (amr::rank() == 0) std::printf("bits %zx\n", std::hash<std::string_view>()(bytes));
}

TEST(Cycle, GivesTheSameBitsInAChainOnEveryDevice) {
  // All grids are dense.
  expect_bits_of_cpu<3>({.blocks = {3, 5, 3}, .block_cells = 4, .periodic = {true, true}}, amr::Smoother::red_black);
  // All but the finest.
  expect_bits_of_cpu<3>({.blocks = {3, 2, 2}, .block_cells = 8}, amr::Smoother::jacobi);
  // They start at 37 by 33 cells, after a mesh with unused ones.
  expect_bits_of_cpu<2>({.blocks = {37, 33}, .block_cells = 4, .periodic = {true}}, amr::Smoother::jacobi);
}

}  // namespace
}  // namespace solving
