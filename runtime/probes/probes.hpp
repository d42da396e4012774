// A field between its points.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "fail.hpp"
#include "field/field_state.hpp"

namespace amr::detail {

/// A position along one axis lies between the point `first` and the next, which has this weight.
struct Bracket {
  int first = 0;
  double weight = 0;
};

/// How far along the axis, from 0 to 1. Beyond a boundary it throws, with `who()` at the head of the message.
template <class Who>
double share_of_axis(Who who, const Domain& domain, int axis, double position) {
  const double share = (position - domain.lower[axis]) / (domain.upper[axis] - domain.lower[axis]);
  if (domain.periodic[axis] && std::isfinite(share)) return share - std::floor(share);
  // A position that was computed as a boundary's may have been rounded past it.
  if (!(share > -1e-12 && share < 1 + 1e-12))
    fail(who(), ": the position ", std::setprecision(15), position, " along axis ", axis,
         " is outside the mesh, which runs from ", domain.lower[axis], " to ", domain.upper[axis]);
  return std::clamp(share, 0.0, 1.0);
}

/// Of the smallest nodes that the mesh may have, the one that holds the position along `axis`.
template <class Who>
int node_along(Who who, const Domain& domain, int axis, double position) {
  const int nodes = domain.nodes(axis, domain.greatest_depth());
  return std::min(static_cast<int>(share_of_axis(who, domain, axis, position) * nodes), nodes - 1);
}
int node_along(const FieldState& field, int axis, double position);

template <class Who>
Node node_at(Who who, const Domain& domain, std::span<const double> position) {
  Node node{domain.greatest_depth()};
  for (int axis = 0; axis < domain.dimensions; ++axis)
    node.position[axis] = node_along(who, domain, axis, position[axis]);
  return node;
}

/// Integers are not interpolated: they take the cell that holds the position, or the nearest nodal value.
Bracket bracket(const FieldState& field, int axis, int level, double position);

/// The points of a field around a position, at the level of the block that holds it.
struct Surrounded {
  Surrounded(const FieldState& field, std::span<const double> position);

  Node node;
  int level = 0;
  std::array<Bracket, 3> brackets{};
};

/// How to read a field at those of some positions that lie in this rank's blocks.
class Probes {
 public:
  Probes(const FieldState& field, std::span<const double> coordinates);

  /// The points around them.
  [[nodiscard]] std::span<const Excerpt> excerpts() const { return excerpts_; }
  [[nodiscard]] std::size_t corner_bytes() const { return (own_.size() << axes_) * element_.bytes(); }
  /// Uses up what the excerpts gave. `results` has room for all positions, and those of other ranks are left alone.
  void interpolate(std::byte* corners, std::byte* results) const;

 private:
  struct Probe {
    std::int64_t number;
    std::array<Bracket, 3> brackets;
  };

  int axes_;
  Element element_;
  std::vector<Probe> own_;
  std::vector<Excerpt> excerpts_;
};

/// A point that has no weight does not count, even if it is NaN.
template <class T>
T blend(T lower, T upper, double weight) {
  return weight == 0 ? lower : static_cast<T>(lower + (weight * (upper - lower)));
}

}  // namespace amr::detail
