#include <array>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "himeno/kernels.amr.hpp"

namespace {

using himeno::Four;
using himeno::Three;

constexpr int ni = 33, nj = 33, nk = 65, points = ni * nj * nk;
constexpr float omega = 0.8f;

struct Problem {
  std::vector<float> p = std::vector<float>(points);
  std::vector<Four> a = std::vector(points, Four{1, 1, 1, 1.0f / 6});
  std::vector<Three> b = std::vector(points, Three{0, 0, 0});
  std::vector<Three> c = std::vector(points, Three{1, 1, 1});
  std::vector<float> bnd = std::vector(points, 1.0f);
  std::vector<float> wrk1 = std::vector(points, 0.0f);
};

struct Result {
  std::vector<float> p;
  double gosa = 0;
};

Problem standard_problem() {
  Problem problem;
  for (int n = 0; n < points; ++n) {
    const int i = n / (nj * nk);
    problem.p[n] = static_cast<float>(i * i) / ((ni - 1) * (ni - 1));
  }
  return problem;
}

Problem random_problem() {
  std::mt19937 engine(1);
  const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(engine); };
  Problem problem;
  for (int n = 0; n < points; ++n) {
    problem.p[n] = between(0, 1);
    for (float& a : problem.a[n]) a *= between(0.8f, 1.2f);
    for (float& b : problem.b[n]) b = between(-0.2f, 0.2f);
    for (float& c : problem.c[n]) c = between(0.8f, 1.2f);
    problem.bnd[n] = between(0, 1) < 0.1f ? 0 : 1;
    problem.wrk1[n] = between(-0.1f, 0.1f);
  }
  return problem;
}

Result run_plain(Problem problem, int iterations) {
  auto& [p, a, b, c, bnd, wrk1] = problem;
  constexpr int di = nj * nk, dj = nk, dk = 1;
  std::vector<float> next = p;
  double gosa = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    gosa = 0;
    for (int i = 1; i < ni - 1; ++i)
      for (int j = 1; j < nj - 1; ++j)
        for (int k = 1; k < nk - 1; ++k) {
          const int n = i * di + j * dj + k * dk;
          float s = a[n][0] * p[n + di] + a[n][1] * p[n + dj] + a[n][2] * p[n + dk];
          s += b[n][0] * (p[n + di + dj] - p[n + di - dj] - p[n - di + dj] + p[n - di - dj]);
          s += b[n][1] * (p[n + dj + dk] - p[n - dj + dk] - p[n + dj - dk] + p[n - dj - dk]);
          s += b[n][2] * (p[n + di + dk] - p[n - di + dk] - p[n + di - dk] + p[n - di - dk]);
          s = s + c[n][0] * p[n - di] + c[n][1] * p[n - dj] + c[n][2] * p[n - dk] + wrk1[n];
          const float residual = (s * a[n][3] - p[n]) * bnd[n];
          gosa += residual * residual;
          next[n] = p[n] + omega * residual;
        }
    p.swap(next);
  }
  return {p, gosa};
}

Result run_kernels(const Problem& problem, int iterations) {
  // 64 x 32 x 32 cells between walls have 65 x 33 x 33 nodes.
  amr::Mesh<3> mesh({.blocks = {4, 2, 2}, .block_cells = 16});
  amr::Field<float, 3> p(mesh, "p", {.centring = amr::node}), next(p, "next"), bnd(p, "bnd"), wrk1(p, "wrk1");
  amr::Field<Four, 3> a(mesh, "a", {.centring = amr::node});
  amr::Field<Three, 3> b(mesh, "b", {.centring = amr::node}), c(b, "c");
  p.from_array(problem.p, 0);
  a.from_array(problem.a, 0);
  b.from_array(problem.b, 0);
  c.from_array(problem.c, 0);
  bnd.from_array(problem.bnd, 0);
  wrk1.from_array(problem.wrk1, 0);

  double gosa = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    gosa = himeno::jacobi(p, next, a, b, c, bnd, wrk1, omega);
    swap(p, next);
  }
  return {p.to_array(0), gosa};
}

void expect_same_as_plain(const Problem& problem) {
  const Result plain = run_plain(problem, 20), result = run_kernels(problem, 20);
  EXPECT_EQ(result.p, plain.p);
  // The same terms, summed in another order.
  EXPECT_NEAR(result.gosa, plain.gosa, points * 0x1p-53 * plain.gosa);
}

TEST(Himeno, StandardProblemMatchesPlainLoop) { expect_same_as_plain(standard_problem()); }

TEST(Himeno, VaryingCoefficientsMatchPlainLoop) { expect_same_as_plain(random_problem()); }

TEST(Himeno, FirstResidualMatchesClosedForm) {
  // A sixth of the parabola's second difference, at each inner point. Rounding p to float costs up to 2e-4 of it.
  const double residual = 2.0 / ((ni - 1) * (ni - 1)) / 6;
  const double gosa = (ni - 2) * (nj - 2) * (nk - 2) * residual * residual;
  EXPECT_NEAR(run_kernels(standard_problem(), 1).gosa, gosa, 4e-4 * gosa);
}

}  // namespace
