// Our side of the cases in amrex/README.md. Each prints a line of the same form as the peer's.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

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

amr::MeshOptions<3> forest_mesh(int roots, int edge, int levels) {
  return {.blocks = {roots, roots, roots},
          .block_cells = edge,
          .levels = levels,
          .periodic = {true, true, true},
          .max_block_cells = edge};
}

void tag_shell(amr::Mesh<3>& mesh) { meets_shell(mesh, {0.5, 0.5, 0.5}); }

void tag_centre(amr::Mesh<3>& mesh) { is_central(mesh, 32); }

struct Heat {
  Heat(const amr::MeshOptions<3>& options, void (*tag)(amr::Mesh<3>&),
       amr::Transfer transfer = amr::Transfer::high_order)
      : mesh(options),
        dt(0.1 * std::pow(mesh.spacing(0, options.levels - 1), 2)),
        u(mesh, "u", {.transfer = transfer}) {
    do {
      tag(mesh);
    } while (mesh.regrid({.coarsen = false}));
    ripple(u);
  }

  void step() {
    amr::chain([&] {
      heat(u, next, dt);
      swap(u, next);
    });
  }

  void carry(double step) {
    advect(u, next, step);
    swap(u, next);
  }

  amr::Mesh<3> mesh;
  double dt;
  Scalars u;
  Scalars next{u, "next"};
};

/// A block drops only once its finer neighbours have, so the peer's new mesh takes a regrid for each finer level.
void time_regrids(Heat& shell, int warm_up) {
  std::vector<double> totals;
  std::vector<double> tag_times;
  std::vector<double> step_times;
  for (int round = 0; round < warm_up + 11; ++round) {
    double tags = 0;
    double calls = 0;
    for (int pass = 1; pass < shell.mesh.options().levels; ++pass) {
      tags += ms_of(shell.mesh, [&] { meets_shell(shell.mesh, {round % 2 == 0 ? 0.5 + (1.0 / 64) : 0.5, 0.5, 0.5}); });
      calls += ms_of(shell.mesh, [&] { shell.mesh.regrid(); });
    }
    const double first_step = ms_of(shell.mesh, [&] { shell.step(); });
    const double second_step = ms_of(shell.mesh, [&] { shell.step(); });
    if (round < warm_up) continue;
    tag_times.push_back(tags);
    step_times.push_back(second_step);
    totals.push_back(tags + calls + first_step - second_step);
  }
  fmt::print("blocks={} tag_ms={:.3f} step_ms={:.3f} mean_ms={:.3f} ", shell.mesh.block_count(), median(tag_times),
             median(step_times), std::reduce(totals.begin(), totals.end()) / static_cast<double>(totals.size()));
  report(median(totals), shell.u);
}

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
  Heat shell(shell_mesh(size.cells), tag_shell);
  report(median_ms(shell.mesh, size.warm_up, steps, [&] { shell.step(); }), shell.u);
}

void regrid(Size size) {
  Heat shell(shell_mesh(size.cells), tag_shell);
  time_regrids(shell, size.warm_up);
}

void nested() {
  Heat nest(forest_mesh(8, 16, 8), tag_centre);
  report(median_ms(nest.mesh, 0, steps, [&] { nest.step(); }), nest.u);
}

void subcycled(amr::Transfer transfer) {
  Heat nest(forest_mesh(8, 16, 8), tag_centre, transfer);
  const auto step = [&] { amr::subcycle({nest.u}, 0, 0.5 / 128, [&](double, double dt) { nest.carry(dt); }); };
  report(median_ms(nest.mesh, 1, 1, step), nest.u);
}

void subcycling() {
  Heat nest(forest_mesh(8, 16, 8), tag_centre);
  const auto race_steps = [&](const std::string& title, double finest_dt,
                              const std::function<void(double, double)>& step) {
    const Contestant subcycled = [&] {
      amr::subcycle({nest.u}, 0, 128 * finest_dt, step);
      return 128.0 * static_cast<double>(nest.mesh.leaf_cells());
    };
    const Contestant together = [&] {
      for (int count = 0; count < 32; ++count) step(0, finest_dt);
      return 32.0 * static_cast<double>(nest.mesh.leaf_cells());
    };
    subcycled(), together();
    race("8 nested levels, subcycled, " + title, 3, 7, subcycled, together, "one step for all");
  };
  race_steps("7-point", nest.dt, [&](double, double dt) {
    heat(nest.u, nest.next, dt);
    swap(nest.u, nest.next);
  });
  race_steps("conserved advection", nest.mesh.spacing(0, 7) / 2, [&](double, double dt) { nest.carry(dt); });
}

void forest_regrid(int edge) {
  Heat shell(forest_mesh(16, edge, 2), tag_shell);
  time_regrids(shell, 0);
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

void per_cell() {
  const auto stepper = [](Heat& heat) -> Contestant {
    for (int trial = 0; trial < 6; ++trial) heat.step();  // of the two kinds of store
    return [&heat] {
      for (int step = 0; step < 3; ++step) heat.step();
      return 3.0 * static_cast<double>(heat.mesh.leaf_cells());
    };
  };
  Heat even(forest_mesh(16, 16, 1), [](amr::Mesh<3>&) {});
  Heat shell(shell_mesh(256), tag_shell);
  Heat nest(forest_mesh(8, 16, 8), tag_centre);
  race("the shell, per cell", 0.65, steps, stepper(shell), stepper(even), "uniform");
  race("8 nested levels of 16^3 blocks, per cell", 0.5, steps, stepper(nest), stepper(even), "uniform");
}

}  // namespace bench::peer
