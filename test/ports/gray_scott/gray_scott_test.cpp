#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "gray_scott/kernels.amr.hpp"

namespace {

constexpr int n = 40, cells = n * n * n, steps = 60;
constexpr double length = 40, dt = 0.75;
constexpr gray_scott::Model model{.diffusion_u = 0.16, .diffusion_v = 0.08, .feed = 0.04, .kill = 0.06};

struct State {
  std::vector<double> u, v;
};

// An ellipsoid of v that lies across all three periodic sides.
State seed() {
  State state;
  for (int cell = 0; cell < cells; ++cell) {
    const double x = std::remainder(cell % n - 2, n) / 6;
    const double y = std::remainder(cell / n % n - 3, n) / 5;
    const double z = std::remainder(cell / (n * n) + 2, n) / 4;
    const double bump = std::exp(-std::pow(x * x + y * y + z * z, 2));
    state.u.push_back(1 - bump / 2);
    state.v.push_back(bump < 1e-12 ? 0 : bump / 4);
  }
  return state;
}

State run_plain() {
  State now = seed(), next = now;
  const double h = length / n;
  const auto index = [](int i, int j, int k) { return ((k + n) % n * n + (j + n) % n) * n + (i + n) % n; };
  for (int step = 0; step < steps; ++step) {
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j)
        for (int i = 0; i < n; ++i) {
          double around_u = 0, around_v = 0;
          for (const int other : {index(i - 1, j, k), index(i + 1, j, k), index(i, j - 1, k), index(i, j + 1, k),
                                  index(i, j, k - 1), index(i, j, k + 1)}) {
            around_u += now.u[other];
            around_v += now.v[other];
          }
          const int cell = index(i, j, k);
          const double u = now.u[cell], v = now.v[cell];
          const double spread_u = model.diffusion_u * ((around_u - 6 * u) / (h * h));
          const double spread_v = model.diffusion_v * ((around_v - 6 * v) / (h * h));
          next.u[cell] = u + dt * (spread_u - u * v * v + model.feed * (1 - u));
          next.v[cell] = v + dt * (spread_v + u * v * v - (model.feed + model.kill) * v);
        }
    std::swap(now, next);
  }
  return now;
}

// Level 1 has n cells along each axis.
struct Simulation {
  explicit Simulation(int start_level)
      : mesh({.blocks = {n / 8, n / 8, n / 8},
              .block_cells = 4,
              .levels = 2,
              .start_level = start_level,
              .upper = {length, length, length},
              .periodic = {true, true, true}}) {
    sow();
  }

  void sow() {
    const State state = seed();
    u.from_array(state.u, 1);
    v.from_array(state.v, 1);
  }

  void advance(int count) {
    for (int step = 0; step < count; ++step) {
      gray_scott::step(u, v, next_u, next_v, model, dt);
      swap(u, next_u);
      swap(v, next_v);
    }
  }

  bool regrid() {
    gray_scott::in_pattern(v, 1e-5);
    return mesh.regrid();
  }

  amr::Mesh<3> mesh;
  amr::Field<double, 3> u{mesh, "u"}, v{mesh, "v"}, next_u{mesh, "next_u"}, next_v{mesh, "next_v"};
};

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (int cell = 0; cell < cells; ++cell) {
    const double difference = std::abs(a[cell] - b[cell]);
    if (std::isnan(difference)) return difference;
    largest = std::max(largest, difference);
  }
  return largest;
}

TEST(GrayScott, UniformMeshMatchesPlainLoop) {
  Simulation uniform(1);
  uniform.advance(steps);
  const State plain = run_plain();
  EXPECT_GT(std::ranges::max(plain.v), 0.2) << "the pattern has died out";
  EXPECT_EQ(uniform.u.to_array(1), plain.u);
  EXPECT_EQ(uniform.v.to_array(1), plain.v);
}

TEST(GrayScott, ChainGivesTheSameBits) {
  Simulation single(1), chained(1);
  single.advance(steps);
  // The four fields take 2 MiB.
  amr::chain([&] { chained.advance(steps); }, {.cache_bytes = 512 << 10});
  EXPECT_EQ(chained.u.to_array(1), single.u.to_array(1));
  EXPECT_EQ(chained.v.to_array(1), single.v.to_array(1));
}

TEST(GrayScott, AdaptiveMeshFollowsUniformMesh) {
  Simulation uniform(1), coarse(0), adaptive(1);
  uniform.advance(steps);
  coarse.advance(steps);

  adaptive.regrid();
  const std::int64_t first_cells = adaptive.mesh.leaf_cells();
  for (int step = 0; step < steps; step += 10) {
    adaptive.advance(10);
    adaptive.regrid();
  }
  EXPECT_GT(adaptive.mesh.leaf_cells(), first_cells);
  EXPECT_LT(adaptive.mesh.leaf_cells(), cells / 2);

  // At second order, the fine mesh's own error is a third of its distance from the coarse one.
  // Adaptivity may add 1% to that.
  for (const auto field : {&Simulation::u, &Simulation::v}) {
    const std::vector<double> fine = (uniform.*field).to_array(1);
    const double own_error = largest_difference((coarse.*field).to_array(1), fine) / 3;
    EXPECT_LT(largest_difference((adaptive.*field).to_array(1), fine), 0.01 * own_error);
  }
}

}  // namespace
