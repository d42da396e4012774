// Particles in one array that is sorted by cell, on a periodic grid with one ghost cell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/device.hpp"
#include "swarm.hpp"

namespace bench {

class FlatSwarm {
 public:
  FlatSwarm();

  void sort();
  void push();
  /// Replaces the density.
  void deposit();
  [[nodiscard]] double density(int i, int j, int k) const { return grids_[at(i, j, k)]; }

 private:
  struct Numbered {
    Body body;
    std::int64_t id;
  };

  static constexpr std::ptrdiff_t row = swarm_cells + 2;
  static constexpr std::ptrdiff_t plane = row * row;
  static constexpr std::ptrdiff_t points = row * plane;
  static constexpr std::ptrdiff_t at(int i, int j, int k) { return ((k + 1) * plane) + ((j + 1) * row) + i + 1; }

  /// On huge pages, as the product's are.
  template <class T>
  T* allocate(std::size_t count);

  std::vector<amr::detail::Buffer> memory_;
  Numbered* bodies_;
  std::array<double, 3>* acceleration_;
  double* grids_;  ///< one for each thread, and the first takes their sum
};

}  // namespace bench
