#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "lattice_boltzmann/kernels.amr.hpp"

namespace {

using lattice_boltzmann::Populations;

constexpr int nx = 24, ny = 16;
constexpr double force = 1e-5;

using Direction = std::array<int, 2>;
constexpr std::array<Direction, 9> directions{
    {{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

double weight(Direction c) { return (c[0] == 0 ? 4.0 : 1.0) * (c[1] == 0 ? 4.0 : 1.0) / 36; }

std::vector<Populations> at_rest() {
  Populations f;
  std::ranges::transform(directions, f.begin(), weight);
  return std::vector(nx * ny, f);
}

// Collides and pushes in one pass, where the kernels pull.
std::vector<Populations> step_plain(const std::vector<Populations>& now, double tau) {
  std::vector<Populations> next(now.size());
  for (int j = 0; j < ny; ++j)
    for (int i = 0; i < nx; ++i) {
      const Populations& f = now[j * nx + i];
      const double rho = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
      const double u = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7] + force / 2) / rho;
      const double v = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / rho;
      for (int q = 0; q < 9; ++q) {
        const auto [x, y] = directions[q];
        const double w = weight(directions[q]), along = 3 * (x * u + y * v);
        const double equilibrium = w * rho * (1 + along + (along * along - 3 * (u * u + v * v)) / 2);
        const double source = 3 * w * force * (x * (1 + along) - u);
        const double value = ((tau - 1) * f[q] + equilibrium + (tau - 0.5) * source) / tau;
        if (j + y < 0 || j + y >= ny)
          next[j * nx + i][std::ranges::find(directions, Direction{-x, -y}) - directions.begin()] = value;
        else
          next[(j + y) * nx + (i + x + nx) % nx][q] = value;
      }
    }
  return next;
}

struct Channel {
  explicit Channel(const std::vector<Populations>& start) { f.from_array(start, 0); }

  void advance(int steps, double tau) {
    for (int step = 0; step < steps; ++step) {
      lattice_boltzmann::collide(f, collided, tau, force);
      lattice_boltzmann::stream(collided, f);
    }
  }

  amr::Mesh<2> mesh{{.blocks = {nx / 8, ny / 8}, .block_cells = 8, .periodic = {true, false}}};
  amr::Field<Populations, 2> f{mesh, "f"}, collided{mesh, "collided"};
};

TEST(LatticeBoltzmann, DisturbedFlowMatchesPlainLoop) {
  constexpr int steps = 100;
  constexpr double tau = 0.6;
  std::mt19937 engine(1);
  std::vector<Populations> plain = at_rest();
  for (Populations& f : plain)
    for (double& value : f) value *= std::uniform_real_distribution(0.9, 1.1)(engine);

  Channel channel(plain);
  channel.advance(steps, tau);
  for (int step = 0; step < steps; ++step) plain = step_plain(plain, tau);

  // The two group their terms differently, which costs about one rounding a step.
  const std::vector<Populations> f = channel.f.to_array(0);
  for (int cell = 0; cell < nx * ny; ++cell)
    for (int q = 0; q < 9; ++q) ASSERT_NEAR(f[cell][q], plain[cell][q], steps * 1e-16) << cell << ", " << q;
}

TEST(LatticeBoltzmann, SteadyFlowIsPoiseuilles) {
  // At this relaxation time bounce-back has no slip, so the parabola is exact.
  const double tau = 0.5 + std::sqrt(3.0) / 4, viscosity = (tau - 0.5) / 3;
  Channel channel(at_rest());
  channel.advance(4000, tau);  // the slowest mode decays by exp(-22)

  amr::Field<double, 2> ux(channel.mesh, "ux");
  lattice_boltzmann::velocity(channel.f, ux, force);
  const std::vector<double> values = ux.to_array(0);
  for (int cell = 0; cell < nx * ny; ++cell) {
    const int row = cell / nx;
    const double y = row + 0.5, exact = force * y * (ny - y) / (2 * viscosity);
    ASSERT_NEAR(values[cell], exact, 1e-8 * exact) << "at y = " << y;
  }
}

}  // namespace
