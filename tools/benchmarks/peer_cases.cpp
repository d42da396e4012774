// Our side of the cases in amrex/README.md. Each prints a line of the same form as the peer's.
#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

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

template <class Work>
double median_ms(int count, Work work) {
  std::vector<double> samples(count);
  for (double& sample : samples) sample = 1e3 * seconds_of(work);
  return median(samples);
}

void report(double ms, const Scalars& u) {
  fmt::print("ms={:.3f} rss_mib={} checksum={:.12e}\n", ms, peak_resident_kibibytes() / 1024, integral_of_square(u));
}

struct Shell {
  Shell() {
    do {
      meets_shell(mesh, {0.5, 0.5, 0.5});
    } while (mesh.regrid({.coarsen = false}));
    ripple(u);
  }

  void step() {
    heat(u, next, 0.1 / (256 * 256));
    swap(u, next);
  }

  /// A block drops only once its finer neighbours have, so the peer's new mesh takes two regrids.
  void move_to(double x) {
    for (int pass = 0; pass < 2; ++pass) {
      meets_shell(mesh, {x, 0.5, 0.5});
      mesh.regrid();
    }
  }

  amr::Mesh<3> mesh{{.blocks = {16, 16, 16}, .block_cells = 4, .levels = 3, .periodic = {true, true, true}}};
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
  report(median_ms(steps, step), u);
}

void shell() {
  Shell shell;
  report(median_ms(steps, [&] { shell.step(); }), shell.u);
}

void regrid() {
  Shell shell;
  std::vector<double> totals;
  std::vector<double> step_times;
  for (int round = 0; round < 11; ++round) {
    const double call = seconds_of([&] { shell.move_to(round % 2 == 0 ? 0.5 + (1.0 / 64) : 0.5); });
    const double first_step = seconds_of([&] { shell.step(); });
    step_times.push_back(seconds_of([&] { shell.step(); }));
    totals.push_back(call + first_step - step_times.back());
  }
  fmt::print("step_ms={:.3f} mean_ms={:.3f} ", 1e3 * median(step_times),
             1e3 * std::reduce(totals.begin(), totals.end()) / static_cast<double>(totals.size()));
  report(1e3 * median(totals), shell.u);
}

void poisson(int edge) {
  const int blocks = 128 / edge;
  const amr::Mesh<3> mesh({.blocks = {blocks, blocks, blocks}, .block_cells = edge});
  Scalars u(mesh, "u");
  Scalars f(mesh, "f");
  for (int axis = 0; axis < 3; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) u.set_boundary(axis, side, amr::dirichlet(0));
  forcing(f);
  amr::Poisson<double, 3> solver({.tolerance = 1e-10});
  int iterations = 0;
  const double ms = median_ms(5, [&] {
    clear(u);
    iterations = solver.solve(u, f).iterations;
  });
  // Our tolerance is for the root mean square, and the peer's for the largest residual.
  const double residual = largest_residual(u, f) / largest(f);
  if (residual > 1e-10) throw std::runtime_error(fmt::format("poisson: the largest residual is {:.2e}", residual));
  fmt::print("iterations={} residual={:.2e} ", iterations, residual);
  report(ms, u);
}

}  // namespace bench::peer
