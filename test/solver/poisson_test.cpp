#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <random>
#include <string_view>

#include <amr/poisson.hpp>

#include "kernels.amr.hpp"
#include "sampling.hpp"

namespace solving {
namespace {

using amr::Side;
using std::numbers::pi;

template <int D>
amr::Poisson<double, D>::Faces faces_of(const std::vector<Field<D>>& beta) {
  if constexpr (D == 2)
    return {beta[0], beta[1]};
  else
    return {beta[0], beta[1], beta[2]};
}

/// p = exp(x) cos(2 pi y) [cos(pi z)] with beta = 1 + x, on a mesh with coarse-fine interfaces that stay in place.
/// Along x the boundaries would vary, so p has the factor x (1 - x) too.
template <int D>
double error_of_manufactured_solution(int block_cells) {
  amr::MeshOptions<D> options{.block_cells = block_cells, .levels = D == 2 ? 3 : 2, .periodic = {false, true}};
  options.blocks.fill(D == 2 ? 4 : 3);
  amr::Mesh<D> mesh(options);
  for (int round = 0; round < 2; ++round) {
    mesh.refine({0, 1});
    mesh.regrid();
  }
  const auto across = [](Position<D> at) { return std::cos(2 * pi * at[1]) * (D == 3 ? std::cos(pi * at[D - 1]) : 1); };
  const auto along = [](double x) { return x * (1 - x) * std::exp(x); };
  Field<D> exact(mesh, "exact");
  for (const Side side : {Side::lower, Side::upper}) exact.set_boundary(0, side, amr::dirichlet(0));
  sample<D>(mesh, exact, [&](Position<D> at) { return along(at[0]) * across(at); });
  Field<D> f(mesh, "f");
  sample<D>(mesh, f, [&](Position<D> at) {
    const double x = at[0];
    const double slope = (1 - x - (x * x)) * std::exp(x);
    const double curvature = -x * (3 + x) * std::exp(x);
    return (slope + ((1 + x) * (curvature - ((D == 2 ? 4 : 5) * pi * pi * along(x))))) * across(at);
  });
  Field<D> beta(mesh, "beta");
  for (const Side side : {Side::lower, Side::upper}) beta.set_boundary(0, side, amr::neumann(1));
  sample<D>(mesh, beta, [](Position<D> at) { return 1 + at[0]; });

  Field<D> p(exact, "p");
  EXPECT_LE((amr::Poisson<double, D>().solve(p, f, beta).iterations), 12);
  return largest_difference(p, exact, options.levels - 1);
}

TEST(Poisson, IsOfSecondOrderAcrossInterfaces) {
  EXPECT_GT(std::log2(error_of_manufactured_solution<2>(16) / error_of_manufactured_solution<2>(32)), 1.9);
  EXPECT_GT(std::log2(error_of_manufactured_solution<3>(8) / error_of_manufactured_solution<3>(16)), 1.9);
}

TEST(Poisson, FollowsBoundariesRegridsAndBetaBetweenSolves) {
  amr::Mesh<2> mesh({.blocks = {3, 2}, .levels = 2});
  Field<2> p(mesh, "p");
  Field<2> exact(mesh, "exact");
  const Field<2> f(mesh, "f");
  amr::Poisson<double, 2> solver({.tolerance = 1e-12});
  const auto expect = [&](auto value) {
    sample<2>(mesh, exact, value);
    EXPECT_LT(largest_difference(p, exact, 0), 1e-9);
  };
  for (const Side side : {Side::lower, Side::upper}) p.set_boundary(0, side, amr::neumann(3));
  solver.solve(p, f);
  expect([](Position<2> at) { return (3 * at[0]) - 1.5; });

  p.set_boundary(0, Side::lower, amr::dirichlet(1));
  mesh.refine({2, 0});
  mesh.regrid();
  solver.solve(p, f);
  expect([](Position<2> at) { return 1 + (3 * at[0]); });

  // Two layers in series.
  mesh.coarsen({2, 0});
  mesh.regrid();
  p.set_boundary(0, Side::upper, amr::dirichlet(2));
  Field<2> beta(mesh, "beta");
  for (const double ratio : {1000.0, 0.25}) {
    sample<2>(mesh, beta, [&](Position<2> at) { return at[0] < 0.5 ? 1 : ratio; });
    solver.solve(p, f, beta);
    expect([&](Position<2> at) {
      return 1 + (2 * (std::min(at[0], 0.5) + (std::max(at[0] - 0.5, 0.0) / ratio)) / (1 + (1 / ratio)));
    });
  }
}

TEST(Poisson, TakesBoundariesThatVary) {
  const amr::Mesh<2> mesh({.blocks = {2, 3}});
  Field<2> p(mesh, "p");
  rising(amr::dirichlet(p, 1, Side::lower), 0, 0, 1);
  rising(amr::dirichlet(p, 1, Side::upper), 0, 0, 2);
  p.set_boundary(0, Side::lower, amr::dirichlet(0));
  Field<2> exact(mesh, "exact");
  sample<2>(mesh, exact, [](Position<2> at) { return at[0] * (at[1] + 1); });
  rising(amr::neumann(p, 0, Side::upper), 1, 1, 1);
  amr::Poisson<double, 2>({.tolerance = 1e-12}).solve(p, Field<2>(mesh, "f"));
  EXPECT_LT(largest_difference(p, exact, 0), 1e-9);
}

/// Any counts of blocks, spacings up to 4 to 1, any boundaries, coarse-fine interfaces, and a beta that is 1, is
/// smooth, has a solid or has a drop.
template <int D>
class RandomProblem {
 public:
  RandomProblem(unsigned seed, int most_blocks) : chance_(seed), mesh_(random_mesh(most_blocks)) {
    for (int boundary = 0; boundary < 2 * D && seed % 2 == 0; ++boundary)
      if (!mesh_.options().periodic[boundary / 2] && below(3) == 0)
        p_.set_boundary(boundary / 2, boundary % 2 == 0 ? Side::lower : Side::upper, amr::dirichlet(0));
    Position<D> centre{};
    for (int axis = 0; axis < D; ++axis) centre[axis] = mesh_.options().upper[axis] * below(100) / 100;
    const auto beta_at = [&](Position<D> at) {
      double squared = 0;
      for (int axis = 0; axis < D; ++axis)
        squared += std::pow((at[axis] - centre[axis]) / mesh_.options().upper[axis], 2);
      const std::array kinds{1.0, std::exp(3 * std::cos(9 * squared)), squared < 0.1 ? 0.0 : 1,
                             squared < 0.1 ? 1e3 : 1};
      return kinds.at(kind_);
    };
    // A projection: f is the divergence of a flow that passes no closed face.
    for (int axis = 0; axis < D; ++axis)
      sample<D>(mesh_, beta_.emplace_back(mesh_, "beta", amr::FieldOptions{.centring = amr::face(axis)}), beta_at,
                axis);
    Field<D> potential(p_, "potential");
    const double noise = below(2) * 0.01;
    sample<D>(mesh_, potential,
              [&](Position<D> at) { return std::cos(2 * pi * at[0] / mesh_.options().upper[0]) + (noise * below(9)); });
    size_ = take_image(potential, f_);
  }

  /// Returns the iterations.
  int solve(amr::Smoother smoother) {
    amr::Poisson<double, D> solver({.smoother = smoother});
    const auto [iterations, residual] = kind_ == 0 ? solver.solve(p_, f_) : solver.solve(p_, f_, faces_of(beta_));
    EXPECT_LE(residual, 1e-8);
    EXPECT_NEAR(take_image(p_, f_) / size_, residual, 1e-11);
    return iterations;
  }

  [[nodiscard]] std::size_t hash_of_solution() const {
    const std::vector<double> values = p_.to_array(mesh_.options().levels - 1);
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  }

 private:
  int below(int end) { return static_cast<int>(chance_() % end); }

  amr::Mesh<D> random_mesh(int most_blocks) {
    amr::MeshOptions<D> options{.block_cells = 4 << below(2), .levels = 1 + below(D == 2 ? 4 : 2)};
    const bool is_stretched = below(2) == 0;
    for (int axis = 0; axis < D; ++axis) {
      options.blocks[axis] = 1 + below(below(3) == 0 ? 2 : most_blocks);
      options.upper[axis] = options.blocks[axis] * (is_stretched ? 1 + below(4) : 1);
      options.periodic[axis] = below(3) == 0;
    }
    amr::Mesh<D> mesh(options);
    std::array<int, D> block{};
    for (int axis = 0; axis < D; ++axis) block[axis] = below(options.blocks[axis]);
    do mesh.refine(block);
    while (mesh.regrid());
    return mesh;
  }

  /// Takes the operator's image of `p` off `left`, and returns the size of what is left.
  double take_image(const Field<D>& p, Field<D>& left) {
    double square = 0;
    for (int axis = 0; axis < D; ++axis) {
      Field<D> faces(mesh_, "faces", {.centring = amr::face(axis)});
      flux<D>(p, beta_[axis], faces, axis);
      square = take_divergence<D>(faces, left, axis);
    }
    return std::sqrt(square);
  }

  std::mt19937 chance_;
  amr::Mesh<D> mesh_;
  int kind_ = below(4);
  Field<D> p_{mesh_, "p"};
  Field<D> f_{mesh_, "f"};
  std::vector<Field<D>> beta_;
  double size_ = 0;
};

TEST(Poisson, ProjectsExactlyOnRandomMeshes) {
  const char* scale = std::getenv("AMR_TEST_SCALE");
  for (unsigned seed = 0; seed < 40 * (scale != nullptr ? std::atof(scale) : 1); ++seed) {
    SCOPED_TRACE(seed);
    const amr::Smoother smoother = seed % 3 == 0 ? amr::Smoother::red_black : amr::Smoother::jacobi;
    EXPECT_LE(RandomProblem<2>(seed, 19).solve(smoother), 30);
    EXPECT_LE(RandomProblem<3>(seed, 5).solve(smoother), 30);
  }
}

/// same_bits.cmake compares what it prints.
TEST(Poisson, ProjectsExactlyOnEveryDevice) {
  const auto solve = [](auto problem) {
    problem.solve(amr::Smoother::jacobi);
    const std::size_t hash = problem.hash_of_solution();
    if (amr::rank() == 0) std::printf("bits %zx\n", hash);
  };
  for (unsigned seed = 0; seed < 4; ++seed) solve(RandomProblem<2>(seed, 5));
  for (unsigned seed = 0; seed < 2; ++seed) solve(RandomProblem<3>(seed, 3));
}

}  // namespace
}  // namespace solving
