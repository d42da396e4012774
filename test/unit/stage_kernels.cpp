// Each scheme stands twice: with a stage or a flux, and with plain calls or face fields.
#include <amr/kernel.hpp>
#include <array>
#include <cmath>

namespace staged {

struct Model {
  int unused;
  double stiffness;
};

struct Normal {
  double x;
  double y;
};

inline Normal plain_normal(amr::In<double, 2> u, amr::Point<2> p, double stiffness) {
  const double x = u(1, 0) - u(-1, 0);
  const double y = u(0, 1) - u(0, -1);
  const double length = std::sqrt((x * x) + (y * y) + stiffness + p.index(0));
  return {x / length, y / length};
}

[[amr::stage]] Normal normal(amr::In<double, 2> u, amr::Point<2> p, double stiffness) {
  return plain_normal(u, p, stiffness);
}

template <bool Staged>
[[amr::kernel]] void curvature(amr::In<double, 2> u, amr::In<double, 2> w, amr::Out<double, 2> v, amr::Point<2> p,
                               Model model) {
  const auto at = [&](amr::In<double, 2> field, int dx, int dy) {
    if constexpr (Staged)
      return normal(field.shifted(dx, dy), p.shifted(dx, dy), model.stiffness);
    else
      return plain_normal(field.shifted(dx, dy), p.shifted(dx, dy), model.stiffness);
  };
  v() = at(u, 1, 0).x - at(u, -1, 0).x + at(u, 0, 2).y - at(u, 0, -1).y + (at(w, 1, 1).x * at(w, 2, 1).y) + u(-1, -1);
}
template void curvature<false>(amr::In<double, 2>, amr::In<double, 2>, amr::Out<double, 2>, amr::Point<2>, Model);
template void curvature<true>(amr::In<double, 2>, amr::In<double, 2>, amr::Out<double, 2>, amr::Point<2>, Model);

/// Not linear, so the mean of the fine fluxes differs from the coarse one, and not periodic in the index.
template <class T, int D>
T carried(amr::In<T, D> u, amr::Point<D> p, int axis) {
  const T left = u.along(axis, -1);
  return (left * left) - (u() * u.along(axis, 1)) + (u.along(axis, -2) / 4) + (p.index(axis) == 0 ? T{1} : T{0});
}

template <class T, int D>
[[amr::flux]] T flux(amr::In<T, D> u, amr::Point<D> p, int axis) {
  return carried(u, p, axis);
}

template <class T, int D>
[[amr::kernel]] void one_pass(amr::In<T, D> u, amr::Out<T, D> next, amr::Point<D> p) {
  T change = 0;
  for (int axis = 0; axis < D; ++axis)
    change += flux(u.shifted_along(axis, 1), p.shifted_along(axis, 1), axis) - flux(u, p, axis);
  next() = u() - (change * static_cast<T>(1 << p.level()) / 64);
}
template void one_pass(amr::In<double, 2>, amr::Out<double, 2>, amr::Point<2>);
template void one_pass(amr::In<float, 3>, amr::Out<float, 3>, amr::Point<3>);

template <class T, int D>
[[amr::kernel]] void store_flux(amr::In<T, D> u, amr::Out<T, D> face, amr::Point<D> p, int axis) {
  face() = carried(u, p, axis);
}
template void store_flux(amr::In<double, 2>, amr::Out<double, 2>, amr::Point<2>, int);
template void store_flux(amr::In<float, 3>, amr::Out<float, 3>, amr::Point<3>, int);

template <class T, int D>
[[amr::kernel]] void add_change(amr::In<T, D> face, amr::InOut<T, D> change, int axis) {
  change() += face.along(axis, 1) - face();
}
template void add_change(amr::In<double, 2>, amr::InOut<double, 2>, int);
template void add_change(amr::In<float, 3>, amr::InOut<float, 3>, int);

template <class T, int D>
[[amr::kernel]] void apply_change(amr::In<T, D> u, amr::InOut<T, D> change, amr::Point<D> p) {
  change() = u() - (change() * static_cast<T>(1 << p.level()) / 64);
}
template void apply_change(amr::In<double, 2>, amr::InOut<double, 2>, amr::Point<2>);
template void apply_change(amr::In<float, 3>, amr::InOut<float, 3>, amr::Point<3>);

}  // namespace staged
