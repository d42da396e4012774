#pragma once

#include <array>

namespace model {

/// Of a point or a block. In 2D the last entry is 0.
using Index = std::array<int, 3>;

/// Whether a field is nodal, rather than averaged, along each axis.
using Nodal = std::array<bool, 3>;

inline Index with(Index index, int axis, int entry) {
  index[axis] = entry;
  return index;
}

inline Index plus(const Index& a, const Index& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

inline int wrap(int i, int period) { return i >= 0 && i < period ? i : ((i % period) + period) % period; }

/// Calls `visit` with each index from 0 up to but excluding `extent`, x fastest.
template <class Visit>
void for_each_index(const Index& extent, const Visit& visit) {
  for (int z = 0; z < extent[2]; ++z)
    for (int y = 0; y < extent[1]; ++y)
      for (int x = 0; x < extent[0]; ++x) visit(Index{x, y, z});
}

/// Calls `visit` with each offset of at most `reach` along every axis.
template <class Visit>
void for_each_offset(int dimensions, int reach, const Visit& visit) {
  const Index first{-reach, -reach, dimensions == 3 ? -reach : 0};
  for_each_index({1 - (2 * first[0]), 1 - (2 * first[1]), 1 - (2 * first[2])},
                 [&](const Index& step) { visit(plus(first, step)); });
}

/// The place of `index` in an array of the given extent, x fastest.
inline int flatten(const Index& index, const Index& extent) {
  return (((index[2] * extent[1]) + index[1]) * extent[0]) + index[0];
}

inline int count(const Index& extent) { return extent[0] * extent[1] * extent[2]; }

}  // namespace model
