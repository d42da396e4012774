#include <cstdio>
#include <filesystem>
#include <vector>

#include <amr/files.hpp>

#include "kernels.amr.hpp"

int main() try {
  constexpr double dt = 0.05;
  amr::Mesh<2> mesh({.blocks = {32, 32}, .block_cells = 4, .levels = 3, .upper = {256, 256}});
  amr::Field<double, 2> u(mesh, "u");
  amr::Field<double, 2> next(u, "next");

  int step = 0;
  amr::Snapshots snapshots(mesh, "output/front");
  const std::vector<amr::Kept> state{u, {"step", step}, {"snapshots", snapshots}};
  if (std::filesystem::exists("output/state.h5")) {
    amr::load_checkpoint("output/state.h5", mesh, state);
  } else {
    do {
      front::ignite(u);
      front::in_front(u);
    } while (mesh.regrid({.coarsen = false}));
    amr::save_checkpoint("output/state.h5", mesh, state);
  }

  const amr::StopSignals stop(mesh);
  while (step < 2000 && !stop.received()) {
    front::step(u, next, dt);
    swap(u, next);
    if (++step % 20 == 0) {
      front::in_front(u);
      mesh.regrid();
    }
    if (step % 500 == 0) snapshots.write(step * dt, {u});
  }
  amr::save_checkpoint("output/state.h5", mesh, state);
  amr::write_png("output/front.png", amr::slice(u), {.range = {{0, 1}}, .overwrite = true});

  const double area = front::area(u);
  if (amr::rank() == 0) std::printf("step %d, area %.6f\n", step, area);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
