// Our side of the cases in amrex/README.md. Each prints a line of the same form as the peer's.
#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include <amr/app.hpp>
#include <amr/poisson.hpp>

#include "cases.hpp"
#include "peer_kernels.amr.hpp"
#include "race.hpp"
#include "resident.hpp"
#include "stencils.amr.hpp"

namespace bench::peer {
namespace {

using Scalars = amr::Field<double, 3>;

constexpr int steps = 21;

/// Until the device has finished.
template <class Work>
double ms_of(const amr::Mesh<3>& mesh, Work work) {
  mesh.synchronize();
  return 1e3 * seconds_of([&] {
           work();
           mesh.synchronize();
         });
}

template <class Work>
double median_ms(const amr::Mesh<3>& mesh, int warm_up, int count, Work work) {
  for (int n = 0; n < warm_up; ++n) work();
  std::vector<double> samples(count);
  for (double& sample : samples) sample = ms_of(mesh, work);
  return median(samples);
}

void report(double ms, const Scalars& u) {
  fmt::print("ms={:.3f} rss_mib={} checksum={:.12e}\n", ms, peak_resident_kibibytes() / 1024, integral_of_square(u));
}

/// Sixteen blocks along each axis, or fewer where those would have less than four cells.
amr::MeshOptions<3> shell_mesh(int cells) {
  if (cells % 16 != 0 || !std::has_single_bit(static_cast<unsigned>(cells)))
    throw std::runtime_error(fmt::format("the shell's cells must be a power of two from 16, not {}", cells));
  const int blocks = std::min(16, cells / 16);
  return {.blocks = {blocks, blocks, blocks},
          .block_cells = cells / blocks / 4,
          .levels = 3,
          .periodic = {true, true, true}};
}

struct Shell {
  explicit Shell(int cells) : mesh(shell_mesh(cells)), dt(0.1 / cells / cells) {
    do {
      meets_shell(mesh, {0.5, 0.5, 0.5});
    } while (mesh.regrid({.coarsen = false}));
    ripple(u);
  }

  void step() {
    amr::app::time_step(mesh, [&] {
      heat(u, next, dt);
      swap(u, next);
    });
  }

  /// A block drops only once its finer neighbours have, so the peer's new mesh takes two regrids.
  void move_to(double x) {
    for (int pass = 0; pass < 2; ++pass) {
      meets_shell(mesh, {x, 0.5, 0.5});
      mesh.regrid();
    }
  }

  amr::Mesh<3> mesh;
  double dt;
  Scalars u{mesh, "u"};
  Scalars next{mesh, "next"};
};

}  // namespace

void uniform(int edge) {
  const int blocks = 256 / edge;
  const amr::Mesh<3> mesh({.blocks = {blocks, blocks, blocks}, .block_cells = edge, .periodic = {true, true, true}});
  Scalars u(mesh, "u");
  Scalars next(mesh, "next");
  scramble(u);
  const auto step = [&] {
    diffuse(u, next);
    swap(u, next);
  };
  report(median_ms(mesh, 0, steps, step), u);
}

void shell(Size size) {
  Shell shell(size.cells);
  report(median_ms(shell.mesh, size.warm_up, steps, [&] { shell.step(); }), shell.u);
}

void regrid(Size size) {
  Shell shell(size.cells);
  std::vector<double> totals;
  std::vector<double> step_times;
  for (int round = 0; round < size.warm_up + 11; ++round) {
    const double call = ms_of(shell.mesh, [&] { shell.move_to(round % 2 == 0 ? 0.5 + (1.0 / 64) : 0.5); });
    const double first_step = ms_of(shell.mesh, [&] { shell.step(); });
    const double second_step = ms_of(shell.mesh, [&] { shell.step(); });
    if (round < size.warm_up) continue;
    step_times.push_back(second_step);
    totals.push_back(call + first_step - second_step);
  }
  fmt::print("step_ms={:.3f} mean_ms={:.3f} ", median(step_times),
             std::reduce(totals.begin(), totals.end()) / static_cast<double>(totals.size()));
  report(median(totals), shell.u);
}

void poisson(Size size, int edge) {
  if (size.cells % edge != 0)
    throw std::runtime_error(fmt::format("blocks of {}^3 do not tile {}^3", edge, size.cells));
  const int blocks = size.cells / edge;
  const amr::Mesh<3> mesh({.blocks = {blocks, blocks, blocks}, .block_cells = edge});
  Scalars u(mesh, "u");
  Scalars f(mesh, "f");
  for (int axis = 0; axis < 3; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) u.set_boundary(axis, side, amr::dirichlet(0));
  forcing(f);
  std::optional<amr::Poisson<double, 3>> solver;
  int iterations = 0;
  const auto solve = [&] {
    clear(u);
    iterations = solver->solve(u, f).iterations;
  };
  // Our tolerance is for the root mean square, and the peer's for the largest residual. Ours shrinks until both hold.
  constexpr double wanted = 1e-10;
  double residual = 1;
  for (int halvings = 0; !(residual <= wanted); ++halvings) {
    if (halvings == 8) throw std::runtime_error(fmt::format("poisson: the largest residual is {:.2e}", residual));
    solver = amr::Poisson<double, 3>({.tolerance = wanted / (1 << halvings)});
    solve();
    residual = largest_residual(u, f) / largest(f);
  }
  const double ms = median_ms(mesh, size.warm_up, 5, solve);
  fmt::print("iterations={} residual={:.2e} ", iterations, residual);
  report(ms, u);
}

}  // namespace bench::peer
