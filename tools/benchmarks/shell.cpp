// Adaptive 3D diffusion, as one contestant of ranks.py.
#include <chrono>

#include <fmt/format.h>

#include "cases.hpp"
#include "resident.hpp"
#include "stencils.amr.hpp"

namespace bench {

void drifting_shells(int cubes) {
  amr::Mesh<3> mesh({.blocks = {16 * cubes, 16, 16},
                     .block_cells = 8,
                     .levels = 3,
                     .upper = {1.0 * cubes, 1, 1},
                     .periodic = {true, false, false}});
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(mesh, "next");
  // Each shell lies across two cubes, so that ranks cannot avoid cutting it.
  double centre = 0;
  do {
    scramble(u);
    near_shell(mesh, centre);
  } while (mesh.regrid({.coarsen = false}));

  double cells = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int step = 1; step <= 60; ++step) {
    diffuse(u, next);
    swap(u, next);
    cells += static_cast<double>(mesh.leaf_cells());
    if (step % 20 != 0) continue;
    near_shell(mesh, centre += 0.01);
    mesh.regrid();
  }
  const double probe = u.at({0.01, 0.5, 0.8});
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  fmt::print("{} {} {} {:a}\n", cells, seconds.count(), peak_resident_kibibytes(), probe);
}

}  // namespace bench
