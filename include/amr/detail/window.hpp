// What an amr::In reads through, on the CPU.
#pragma once

#include <array>
#include <cstddef>

#include <amr/detail/element.hpp>
#include <amr/detail/geometry.hpp>

namespace amr::detail {

/// A row of values along x.
template <class S>
struct Line {
  const S* first;
  std::ptrdiff_t component_stride;
};

/// A star has a line for each offset along each axis. The centre's counts as one of x.
inline constexpr int star_line_count = 3 * ((2 * max_reach) + 1);
constexpr int star_line(int axis, int offset) { return (axis * ((2 * max_reach) + 1)) + max_reach + offset; }

/// In place of the stride between the components of a single number. GCC keeps a member that nothing reads in memory,
/// and in a large kernel it may then leave a store to it in the loop over points.
struct NoStride {
  constexpr NoStride(std::ptrdiff_t /*stride*/) {}         // NOLINT(google-explicit-constructor)
  constexpr operator std::ptrdiff_t() const { return 0; }  // NOLINT(google-explicit-constructor)
};

/// A view of the values around one point, either through strides or through the lines of a star. Generated code makes
/// it from constants and inlines all that receives it, so a read at a constant offset becomes one plain load.
template <class T>
struct Window {
  const ScalarOf<T>* data = nullptr;
  std::array<std::ptrdiff_t, 3> stride{};
  [[no_unique_address]] std::conditional_t<std::is_class_v<T>, std::ptrdiff_t, NoStride> component_stride = 0;
  std::ptrdiff_t centre = 0;  ///< in `data` or in a line
  /// If not 0, this many planes form a ring, and the centre lies in `plane`.
  int ring = 0;
  int plane = 0;
  int is_star = 0;  ///< not a bool, which GCC would copy through memory as a byte
  const Line<ScalarOf<T>>* star = nullptr;
  int x = 0;
  int y = 0;
  int z = 0;

  [[nodiscard]] constexpr Window shifted(int dx, int dy, int dz) const {
    Window moved = *this;
    moved.x += dx;
    moved.y += dy;
    moved.z += dz;
    return moved;
  }

  [[nodiscard]] constexpr T read() const {
    if (is_star != 0) {
      const auto& line = star[z != 0 ? star_line(2, z) : (y != 0 ? star_line(1, y) : star_line(0, x))];
      return load<T>(line.first + centre, line.component_stride);
    }
    // A comparison would be cheaper, but GCC makes it a branch and then does not lift it out of the loop over points.
    const int k = ring == 0 ? z : static_cast<int>(static_cast<unsigned>(plane + z + (max_reach * ring)) % ring);
    return load<T>(data + (k * stride[2]) + (y * stride[1]) + (centre + (x * stride[0])), component_stride);
  }
};

}  // namespace amr::detail
