#pragma once

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include <amr/amr.hpp>

namespace unit {

/// From -3 upwards, each layer thinner than the one below.
inline std::vector<double> stretched(int layers) {
  std::vector<double> faces{-3};
  for (int k = 0; k < layers; ++k) faces.push_back(faces.back() + (1.0 / (k + 2)));
  return faces;
}

/// Periodic along y. Its blocks grow once, and then split.
inline amr::MeshOptions<3> layered_options(int layers, int block_cells = 4) {
  return {.blocks = {3, 2, 1},
          .block_cells = block_cells,
          .levels = 3,
          .upper = {3, 1},
          .periodic = {false, true, false},
          .max_block_cells = 2 * block_cells,
          .layers = stretched(layers)};
}

/// Gives a mesh or a surface of those options all three levels.
inline void refine_twice(amr::Mesh<2>& mesh, double x = 2.9) {
  for (int round = 0; round < 2; ++round) {
    mesh.refine_at({x, 0.1});
    mesh.regrid();
  }
}

}  // namespace unit
