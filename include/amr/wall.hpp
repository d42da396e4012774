#pragma once

#include <amr/field.hpp>

namespace amr {

/// Names the boundary condition that an `[[amr::boundary]]` function sets, as the first argument of its launch. `T` is
/// the function's return type. It holds a reference to the field.
template <class T, int D>
class WallOf {
 public:
  explicit WallOf(const detail::BoundaryTarget& target) : target_(target) {}

 private:
  friend struct detail::Internals;

  detail::BoundaryTarget target_;
};

/// The boundary function gives the Dirichlet values of the field, or of one component, on this side of the domain.
template <class T, int D>
WallOf<T, D> dirichlet(Field<T, D>& field, int axis, Side side) {
  return WallOf<T, D>(detail::find_boundary(*detail::Internals::of(field), axis, side, true, std::nullopt));
}
template <class T, int D>
WallOf<detail::ScalarOf<T>, D> dirichlet(Field<T, D>& field, int axis, Side side, int component) {
  return WallOf<detail::ScalarOf<T>, D>(
      detail::find_boundary(*detail::Internals::of(field), axis, side, true, component));
}

/// The boundary function gives the Neumann gradient, which is the derivative along the axis on both sides.
template <class T, int D>
WallOf<T, D> neumann(Field<T, D>& field, int axis, Side side) {
  return WallOf<T, D>(detail::find_boundary(*detail::Internals::of(field), axis, side, false, std::nullopt));
}
template <class T, int D>
WallOf<detail::ScalarOf<T>, D> neumann(Field<T, D>& field, int axis, Side side, int component) {
  return WallOf<detail::ScalarOf<T>, D>(
      detail::find_boundary(*detail::Internals::of(field), axis, side, false, component));
}

}  // namespace amr
