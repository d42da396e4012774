// A field between its points.
#pragma once

#include "field/field_state.hpp"

namespace amr::detail {

/// A position along one axis lies between the point `first` and the next, which has this weight.
struct Bracket {
  int first = 0;
  double weight = 0;
};

/// The block that holds the position along `axis`. Throws if it lies beyond a wall.
int block_at(const FieldState& field, int axis, double position);
/// Integers are not interpolated: they take the cell that holds the position, or the nearest sample.
Bracket bracket(const FieldState& field, int axis, int level, double position);

/// A point that has no weight does not count, even if it is NaN.
template <class T>
T blend(T lower, T upper, double weight) {
  return weight == 0 ? lower : static_cast<T>(lower + (weight * (upper - lower)));
}

}  // namespace amr::detail
