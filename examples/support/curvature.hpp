// The examples' rule for refinement, for use in kernel files.
#pragma once

#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

namespace support {

/// Refines where a second difference of `u` exceeds `tolerance`. Coarsening multiplies it by about 4, so a block
/// drops only below an eighth, and does not rise again at once.
template <class T, int D>
amr::Tag tag_by_curvature(amr::In<T, D> u, T tolerance) {
  T curvature = 0;
  for (int axis = 0; axis < D; ++axis)
    curvature = std::max(curvature, std::abs(u.along(axis, -1) + u.along(axis, 1) - 2 * u()));
  if (curvature > tolerance) return amr::Tag::refine;
  return curvature < tolerance / 8 ? amr::Tag::coarsen : amr::Tag::keep;
}

}  // namespace support
