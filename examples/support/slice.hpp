// The part of a field that a picture shows.
#pragma once

#include <vector>

#include <amr/field.hpp>
#include <amr/mesh.hpp>

namespace support {

/// A square of values and the square of blocks that covers it, both with x fastest.
struct Slice {
  int cells = 0;  ///< along each axis
  std::vector<float> values;
  int blocks = 0;          ///< along each axis
  std::vector<int> depth;  ///< how many levels each block lies below the finest
};

/// The whole of a square, or the plane just above the middle of a cube, from the coarsest level that has `resolution`
/// cells. It stops short of a level with more than 256³ values in all, unless that is level 0.
/// Requires one value per cell: a field of cells, or a periodic mesh.
template <class T, int D>
Slice take_slice(const amr::Mesh<D>& mesh, const amr::Field<T, D>& field, int resolution);

}  // namespace support
