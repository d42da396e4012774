#pragma once

#include <cstddef>

#include "device/device.hpp"

namespace bench {

/// A square or a cube with ghost cells on each side and aligned rows, on the same huge pages as the product's data.
template <class T, int D, int N, int Ghosts = 1>
class FlatArray {
 public:
  static constexpr int ghosts = Ghosts;
  static constexpr std::ptrdiff_t line = 64 / sizeof(T);
  static constexpr std::ptrdiff_t row = N + line;
  static constexpr std::ptrdiff_t plane = row * (N + (2 * Ghosts));

  T& operator()(int i, int j, int k = 0) const {
    return reinterpret_cast<T*>(memory_.get())[line + i + ((j + Ghosts) * row) + (D == 3 ? (k + Ghosts) * plane : 0)];
  }

 private:
  amr::detail::Buffer memory_ = amr::detail::select_backend(amr::Device::cpu)
                                    .allocate(sizeof(T) * (plane * (D == 3 ? N + (2 * Ghosts) + 1 : 1) + (8 * row)));
};

/// Reads around one place of such an array.
template <class T, std::ptrdiff_t Row, std::ptrdiff_t Plane>
struct FlatStencil {
  const T* centre;
  T operator()(int dx, int dy, int dz = 0) const { return centre[dx + (dy * Row) + (dz * Plane)]; }
};

}  // namespace bench
