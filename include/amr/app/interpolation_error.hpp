// The criterion of amr::app::tag_by_interpolation_error at one point, for an [[amr::tag]] of your own.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include <amr/kernel.hpp>

namespace amr::app {

namespace detail {

template <class T, int D>
AMR_DETAIL_ANYWHERE AMR_DETAIL_INLINED constexpr auto component_along(In<T, D> u, int component, int axis, int k) {
  if constexpr (std::is_class_v<T>)
    return u.along(axis, k)[component];
  else
    return u.along(axis, k);
}

/// Over the axes up to `Axis`. It has no loop, because amrcc unrolls only the loops of a kernel file.
template <int Axis, class T, int D>
AMR_DETAIL_ANYWHERE AMR_DETAIL_INLINED constexpr auto largest_second_difference(In<T, D> u, int component) {
  const auto difference = component_along(u, component, Axis, -1) + component_along(u, component, Axis, 1) -
                          (2 * component_along(u, component, Axis, 0));
  const auto size = difference < 0 ? -difference : difference;
  if constexpr (Axis == 0) {
    return size;
  } else {
    const auto others = largest_second_difference<Axis - 1>(u, component);
    return others < size ? size : others;
  }
}

/// The error of the interpolation is half of the second difference. Coarsening multiplies a smooth field's error by 4,
/// so a block that is coarsened below an eighth of the tolerance is not refined again by the next regrid.
template <class T>
AMR_DETAIL_ANYWHERE AMR_DETAIL_INLINED constexpr Tag judge(T second_difference, T tolerance) {
  if (second_difference > 2 * tolerance) return Tag::refine;
  return second_difference < tolerance / 4 ? Tag::coarsen : Tag::keep;
}

}  // namespace detail

/// Compares the value with its linear interpolation from the two neighbours along each axis, which are points of a
/// grid twice as coarse. Asks for refinement if one such error exceeds `tolerance`, and for coarsening if all are below
/// an eighth of it.
template <std::floating_point T, int D>
AMR_DETAIL_ANYWHERE AMR_DETAIL_INLINED constexpr Tag tag_by_interpolation_error(In<T, D> u,
                                                                                std::type_identity_t<T> tolerance) {
  return detail::judge(detail::largest_second_difference<D - 1>(u, 0), tolerance);
}

/// The same for one component of a field that has several.
template <std::floating_point T, std::size_t N, int D>
AMR_DETAIL_ANYWHERE AMR_DETAIL_INLINED constexpr Tag tag_by_interpolation_error(In<std::array<T, N>, D> q,
                                                                                std::type_identity_t<T> tolerance,
                                                                                int component) {
  return detail::judge(detail::largest_second_difference<D - 1>(q, component), tolerance);
}

}  // namespace amr::app
