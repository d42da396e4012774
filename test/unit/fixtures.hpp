#pragma once

#include <amr/amr.hpp>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace unit {

using Field = amr::Field<double, 2>;

/// The unit square in 4 by 4 blocks, with boundaries, and one corner refined twice. Its spacings are powers of two.
inline amr::Mesh<2> three_levels(int block_cells = 4) {
  amr::Mesh<2> mesh({.blocks = {4, 4}, .block_cells = block_cells, .levels = 3});
  for (int round = 0; round < 2; ++round) {
    mesh.refine({0, 0});
    mesh.regrid();
  }
  return mesh;
}

inline bool runs_on_cpu() { return amr::Mesh<2>({.blocks = {1, 1}}).device() == amr::Device::cpu; }

inline std::vector<int> levels_of(const amr::Mesh<2>& mesh) {
  std::vector<int> levels;
  for (int y = 0; y < mesh.options().blocks[1]; ++y)
    for (int x = 0; x < mesh.options().blocks[0]; ++x) levels.push_back(mesh.level({x, y}));
  return levels;
}

/// Gives a field values between 0 and 1 that use every digit, the same on each run.
template <class T, int D>
void fill_with_noise(amr::Field<T, D>& field, int level, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<T> values = field.to_array(level);
  for (T& value : values) value = static_cast<T>(static_cast<double>(engine() >> 11U) * 0x1p-53);
  field.from_array(values, level);
}

}  // namespace unit
