// How many iterations the Poisson solver takes to 1e-8, for a right-hand side that is smooth and one that is rough.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <amr/poisson.hpp>

#include "cases.hpp"
#include "race.hpp"
#include "stencils.amr.hpp"

namespace bench {
namespace {

using Scalars = amr::Field<double, 3>;

struct PoissonCase {
  std::string title;
  amr::MeshOptions<3> mesh;
  int target;
  bool has_buildings = false;
  bool has_dirichlet = false;
};

/// `value` takes a position in the unit cube.
template <class Value>
void fill_with(const amr::Mesh<3>& mesh, Scalars& field, Value value) {
  const int level = mesh.options().levels - 1;
  const auto [nx, ny, nz] = mesh.cells(level);
  std::vector<double> values;
  for (int k = 0; k < nz; ++k)
    for (int j = 0; j < ny; ++j)
      for (int i = 0; i < nx; ++i) values.push_back(value((i + 0.5) / nx, (j + 0.5) / ny, (k + 0.5) / nz));
  field.from_array(values, level);
}

/// Seven by seven houses of unequal heights, whose boundaries lie on no coarser grid.
double open_air(double x, double y, double z) {
  const auto is_built = [](double at) { return 7 * at - std::floor(7 * at) > 0.35; };
  const double height = 0.1 + (0.04 * ((3 * static_cast<int>(7 * x) + 5 * static_cast<int>(7 * y)) % 8));
  return is_built(x) && is_built(y) && z < height ? 0 : 1;
}

void count_iterations(const PoissonCase& problem) {
  amr::Mesh<3> mesh(problem.mesh);
  do {
    near_shell(mesh, 0.5);
  } while (mesh.regrid({.coarsen = false}));
  Scalars p(mesh, "p");
  Scalars smooth(mesh, "smooth");
  Scalars rough(mesh, "rough");
  std::optional<Scalars> beta;
  if (problem.has_buildings) fill_with(mesh, beta.emplace(mesh, "beta"), open_air);
  for (int boundary = 0; problem.has_dirichlet && boundary < 6; ++boundary)
    p.set_boundary(boundary / 2, boundary % 2 == 0 ? amr::Side::lower : amr::Side::upper, amr::dirichlet(0));
  fill_with(mesh, smooth, [](double x, double y, double z) {
    return std::sin(2 * std::numbers::pi * x) + std::exp(-30 * (std::pow(y - 0.4, 2) + std::pow(z - x, 2)));
  });
  scramble(rough);

  fmt::print("{:<52}", problem.title);
  for (const amr::Smoother smoother : {amr::Smoother::jacobi, amr::Smoother::red_black}) {
    amr::Poisson<double, 3> solver({.smoother = smoother, .remove_mean = true});
    int iterations = 0;
    const auto solve = [&](const Scalars& f) {
      Scalars guess(p, "guess");
      iterations = std::max(iterations, (beta ? solver.solve(guess, f, *beta) : solver.solve(guess, f)).iterations);
      return 1.0;
    };
    solve(rough);
    const double seconds = 1 / median_speed(1, [&] { return solve(smooth); });
    fmt::print("  {} {:2} in {:6.3f} s{}", smoother == amr::Smoother::jacobi ? "Jacobi" : "red-black", iterations,
               seconds, iterations > problem.target ? " (missed)" : "");
  }
  fmt::print("  target {}\n", problem.target);
  std::fflush(stdout);
}

}  // namespace

void poisson() {
  const auto cube = [](int blocks, int block_cells) {
    return amr::MeshOptions<3>{.blocks = {blocks, blocks, blocks}, .block_cells = block_cells};
  };
  const auto flattened = [&](std::array<double, 3> upper) {
    amr::MeshOptions<3> options = cube(4, 32);
    options.upper = upper;
    return options;
  };
  std::vector<PoissonCase> problems;
  for (const int blocks : {1, 2, 4, 8})
    problems.push_back({fmt::format("Poisson, {}^3, Dirichlet", 32 * blocks), cube(blocks, 32), 12, false, true});
  problems.insert(problems.end(),
                  {{"256^3, Neumann", cube(8, 32), 12},
                   {"128^3 in 16^3 blocks", cube(16, 8), 12},
                   {"136^3 in 17^3 blocks, periodic", {.blocks = {17, 17, 17}, .periodic = {true, true, true}}, 12},
                   {"a refined shell, 256^3 at the finest of 3 levels",
                    {.blocks = {16, 16, 16}, .block_cells = 4, .levels = 3},
                    12},
                   {"128^3 among buildings", cube(4, 32), 30, true},
                   {"128^3, spacings 4:4:1", flattened({4, 4, 1}), 30},
                   {"128^3, spacings 4:1:1", flattened({4, 1, 1}), 30},
                   {"128^3, spacings 4:4:1, among buildings", flattened({4, 4, 1}), 30, true}});
  for (const PoissonCase& problem : problems) count_iterations(problem);
}

}  // namespace bench
