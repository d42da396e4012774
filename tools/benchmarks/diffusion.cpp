#include <omp.h>

#include <vector>

#include <fmt/core.h>

#include "cases.hpp"
#include "flat_diffusion.hpp"
#include "race.hpp"
#include "stencils.amr.hpp"

namespace bench {
namespace {

constexpr double cube_cells = 1.0 * cube_edge * cube_edge * cube_edge;

/// With periodic images in the ghost cells.
void scramble_flat(const Cube& u) {
  constexpr int wrap = cube_edge - 1;
  for (int k = -1; k <= cube_edge; ++k)
    for (int j = -1; j <= cube_edge; ++j)
      for (int i = -1; i <= cube_edge; ++i) u(i, j, k) = rough_start(i & wrap, j & wrap, k & wrap);
}

bool equal(const Cube& flat, const std::vector<double>& values) {
  auto value = values.begin();
  for (int k = 0; k < cube_edge; ++k)
    for (int j = 0; j < cube_edge; ++j)
      for (int i = 0; i < cube_edge; ++i)
        if (flat(i, j, k) != *value++) return false;
  return true;
}

void race_blocks(int edge, const Cube& flat_u, const Cube& flat_next, const Contestant& flat) {
  const std::string title = fmt::format("3D 7-point, double, 256^3, blocks of {}^3", edge);
  const int blocks = cube_edge / edge;
  const amr::Mesh<3> mesh({.blocks = {blocks, blocks, blocks}, .block_cells = edge, .periodic = {true, true, true}});
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(mesh, "next");
  scramble(u);
  scramble_flat(flat_u);
  diffuse(u, next);
  flat();
  require_agreement(equal(flat_next, next.to_array(0)), title);

  race(
      title, edge == 32 ? 0.85 : 0, 21,
      [&] {
        diffuse(u, next);
        swap(u, next);
        return cube_cells;
      },
      flat);
}

}  // namespace

void diffusion() {
  const Cube u;
  const Cube next;
  scramble_flat(u);
  std::vector<Contestant> tunings;
  for (const int rows : {8, 16, 32, 64, cube_edge})
    for (const bool prefetch : {false, true})
      tunings.emplace_back([&u, &next, rows, prefetch] {
        flat_diffuse(u, next, rows, prefetch);
        return cube_cells;
      });

  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    const Contestant flat = fastest(tunings);
    for (const int edge : {8, 16, 32, 64}) race_blocks(edge, u, next, flat);
  }
}

}  // namespace bench
