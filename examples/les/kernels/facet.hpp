// The things that radiation meets. Each is a point of a 2D mesh of their own, whose layers are their rays.
//
// A facet is a face of a solid cell, or the leaves in a cell, or a small globe at the height of a pedestrian. Leaves
// face all ways alike, so those of a cell act as a sphere with the area of both their sides. A globe has no area.
#pragma once

#include <array>
#include <cstdint>

#include <amr/kernel.hpp>

namespace les {

/// The points along x of that mesh.
inline constexpr int facets_in_row = 16;

/// The kinds of facet. A wall's kind says where the solid is: along `-x`, `+x`, `-y` or `+y` from its cell of air.
inline constexpr int top_facet = 4;
inline constexpr int leaf_facet = 5;
inline constexpr int globe_facet = 6;
inline constexpr int no_facet = 7;

/// A facet's cell of air along each axis, and then these.
using Place = std::array<std::int32_t, 6>;
inline constexpr int kind_of = 3;
inline constexpr int material_of = 4;
inline constexpr int is_on_building = 5;

/// Heights are counted in cells. The top of a column is the facet with the column's own number.
struct Column {
  int height = 0;
  int first_leaves = 0;
  int crown_bottom = 0;
  int crown_top = 0;
  double foliage = 0;  ///< the area of the leaves in a unit of the crown's volume

  [[nodiscard]] bool has_leaves(int k) const { return k >= crown_bottom && k < crown_top; }
};

using Vector = std::array<double, 3>;

/// An index that is chosen as it runs would keep the array out of a GPU's registers.
inline double along(const Vector& vector, int axis) {
  return axis == 0 ? vector[0] : (axis == 1 ? vector[1] : vector[2]);
}

struct Scene {
  std::array<int, 2> cells{};
  std::array<bool, 2> periodic{};
  Vector spacing{};
  int highest = 0;          ///< cell that has no obstacle at or above it
  double globe_height = 0;  ///< within its cell, from 0 to 1
  int sky = 0;              ///< the number after the last facet's. The next one is the land beyond the domain.
};

/// In the short and the long waves, in W/m2.
using Light = std::array<double, 2>;

struct Material {
  double albedo = 0;
  double emissivity = 0;
  double conductivity = 0;
  double capacity = 0;  ///< of a unit of volume
  double thickness = 0;
  double roughness = 0;   ///< or the width of a leaf
  double resistance = 0;  ///< to evaporation, in s/m. It is negative if nothing evaporates.
  bool has_stomata = false;
};

inline constexpr int leaf_material = 5;
using Materials = std::array<Material, 6>;

template <class T>
using OnFacet = amr::In<T, 2>;

}  // namespace les
