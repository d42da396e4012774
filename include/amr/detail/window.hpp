// What an amr::In reads through.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <amr/detail/element.hpp>

namespace amr::detail {

/// Reads a value whose components lie `stride` apart. It has no loop, so unused components cost nothing.
template <class T>
constexpr T load(const ScalarOf<T>* first, std::ptrdiff_t stride) {
  return [&]<std::ptrdiff_t... C>(std::integer_sequence<std::ptrdiff_t, C...>) {
    return T{first[C * stride]...};
  }(std::make_integer_sequence<std::ptrdiff_t, Components<T>::count>{});
}

/// A strided view of the values around one point. Generated code makes it from constants and inlines all that
/// receives it, so a read at a constant offset becomes one load at a constant distance.
///
/// A slab is a row in 2D and a plane in 3D. Slabs may form a ring, which keeps a rolling buffer small.
template <class T, int D>
struct Window {
  const ScalarOf<T>* data;
  std::array<std::ptrdiff_t, D> stride;
  std::ptrdiff_t component_stride;
  std::ptrdiff_t within_slab = 0;
  int slab = 0;
  int ring = 0;  ///< the number of slabs in the ring, or 0 if they do not wrap

  [[nodiscard]] constexpr Window shifted(int dx, int dy, int dz) const {
    Window moved = *this;
    moved.within_slab += (dx * stride[0]) + (D == 3 ? dy * stride[1] : 0);
    moved.slab += D == 3 ? dz : dy;
    return moved;
  }

  [[nodiscard]] constexpr T read() const {
    const int wrapped = slab + (slab < 0 ? ring : 0) - (slab >= ring ? ring : 0);
    return load<T>(data + (wrapped * stride[D - 1]) + within_slab, component_stride);
  }
};

}  // namespace amr::detail
