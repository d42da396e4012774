// twin FROM TO: starts anew if FROM is "-" and otherwise from that checkpoint, takes ten steps, and saves them.
#include <cstdio>
#include <string>
#include <vector>

#include <amr/files.hpp>
#include <amr/poisson.hpp>

#include "physics.amr.hpp"

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape)
  using amr::Side;
  amr::Mesh<2> mesh({.blocks = {8, 8}, .block_cells = 4, .levels = 3, .periodic = {true, false}});
  amr::Field<double, 2> u(mesh, "u"), next(mesh, "next"), wet(mesh, "wet"), p(mesh, "p");
  amr::Particles<physics::Drop> drops(mesh, "drops");
  drops.set_boundary(1, Side::lower, amr::reflecting(&physics::Drop::velocity));
  drops.set_boundary(1, Side::upper, amr::absorbing());
  p.set_boundary(1, Side::lower, amr::dirichlet(0.5));
  int step = 0;
  double time = 0;
  const std::vector<amr::Kept> state{u, wet, p, drops, {"step", step}, {"time", time}};

  if (std::string(argv[1]) != "-") {
    amr::load_checkpoint(argv[1], mesh, state);
  } else {
    do {
      physics::spot(u, {0.4, 0.3});
      physics::hot(u, 0.1);
    } while (mesh.regrid({.coarsen = false}));
    physics::ramp(amr::neumann(p, 1, Side::upper), std::vector{1.0, -2.0});
  }
  for (const int last = step + 10; step < last; ++step, time += 2e-4) {
    const auto advance = [&](double /*t*/, double dt) {
      physics::step(u, next, dt);
      swap(u, next);
    };
    amr::subcycle({u}, time, 2e-4, advance, {.ratio = 4});
    drops.add({.position = {0.0625 * step, 0.125}, .velocity = {1, step % 2 == 0 ? -4.0F : 8.0F}});
    physics::fall(drops, u, wet, 0.02);
    physics::hot(u, 0.1);
    mesh.regrid({.buffer = step % 2});
  }
  amr::Poisson<double, 2>().solve(p, wet);
  physics::relax(p);
  amr::save_checkpoint(argv[2], mesh, state);
  const double total = physics::total(p);
  if (amr::rank() == 0) std::printf("%.17g %s\n", total, amr::device_name(mesh.device()));
}
