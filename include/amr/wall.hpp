#pragma once

#include <amr/field.hpp>

namespace amr {

/// A boundary of a field, as the first argument of an `[[amr::boundary]]` function that returns `T`. It refers to the
/// field.
template <class T, int D>
class WallOf {
 public:
  explicit WallOf(const detail::BoundaryTarget& target) : target_(target) {}

 private:
  friend struct detail::Internals;

  detail::BoundaryTarget target_;
};

/// The function gives the field's values on this boundary.
template <class T, int D>
WallOf<T, D> dirichlet(Field<T, D>& field, int axis, Side side) {
  return WallOf<T, D>(detail::find_boundary(*detail::Internals::of(field), axis, side, true, std::nullopt));
}
template <class T, int D>
WallOf<detail::ScalarOf<T>, D> dirichlet(Field<T, D>& field, int axis, Side side, int component) {
  return WallOf<detail::ScalarOf<T>, D>(
      detail::find_boundary(*detail::Internals::of(field), axis, side, true, component));
}

/// The function gives the field's derivative along the axis.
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
