// The arithmetic of boundaries and of the built-in transfers, for one point.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <amr/detail/jobs.hpp>

namespace amr::detail {

template <class T>
AMR_DETAIL_ANYWHERE constexpr T boundary_value(const BoundaryCondition& boundary) {
  if constexpr (std::integral<T>)
    return static_cast<T>(boundary.whole);
  else
    return static_cast<T>(boundary.value);
}

template <class T>
AMR_DETAIL_ANYWHERE constexpr T added(T value, T amount, double density) {
  return static_cast<T>(value + (amount * density));
}

/// The value beyond a boundary, `distance` along the axis from its mirror image.
template <class T>
AMR_DETAIL_ANYWHERE constexpr T reflected(const BoundaryCondition& boundary, T mirror, double distance) {
  if constexpr (std::integral<T>)
    return boundary.dirichlet ? boundary_value<T>(boundary) : mirror;
  else
    return boundary.dirichlet ? (2 * boundary_value<T>(boundary)) - mirror
                              : mirror + static_cast<T>(boundary.value * distance);
}

/// The same for a boundary that varies, and has `value` there.
template <class T>
AMR_DETAIL_ANYWHERE constexpr T reflected(const BoundaryCondition& boundary, T value, T mirror, double distance) {
  return reflected({.dirichlet = boundary.dirichlet,
                    .value = static_cast<double>(value),
                    .whole = std::integral<T> ? static_cast<std::int64_t>(value) : 0},
                   mirror, distance);
}

/// The mean over `Axes` axes, along which the children lie `steps` apart. A `Pointer` may give a vector of points.
template <int Axes, class Pointer>
AMR_DETAIL_ANYWHERE constexpr auto averaged(Pointer child, const Index& steps) {
  if constexpr (Axes == 0)
    return child[0];
  else
    return (averaged<Axes - 1>(child, steps) + averaged<Axes - 1>(child + steps[Axes - 1], steps)) / 2;
}

/// Where the faces of axis b let more out of the upper children along axis a than of the lower ones, the faces between
/// those children must bring the difference. `face` is the lowest face of b in this face's layer of children. `steps`
/// lead along a, to the opposite face of b, and to the other layer. The rule is that of Tóth and Roe (2002), with equal
/// weights for the two axes that can take the cross term.
template <class T>
AMR_DETAIL_ANYWHERE constexpr T divergence_share(const T* face, const Index& steps) {
  const auto twist = [&](const T* at) { return (at[steps[0] + steps[1]] - at[steps[0]]) - (at[steps[1]] - at[0]); };
  return ((3 * twist(face)) + twist(face + steps[2])) / 16;
}

/// A NaN gives NaN.
template <class T>
AMR_DETAIL_ANYWHERE constexpr T minmod(T a, T b) {
  const T least = a < b ? a : b;
  const T greatest = a < b ? b : a;
  const T limited = least > 0 ? least : (greatest < 0 ? greatest : T{});
  return a != a || b != b ? a + b : limited;
}

/// The odd or even child of `*u`, whose neighbours lie `s` apart.
template <Operation Rule, class Pointer, class T = std::remove_cvref_t<decltype(Pointer{}[0])>>
AMR_DETAIL_ANYWHERE constexpr T prolonged(Pointer u, std::ptrdiff_t s, bool odd) {
  if constexpr (Rule == Operation::prolong_constant) {
    return u[0];
  } else if constexpr (Rule == Operation::prolong_midpoint) {
    return odd ? (u[0] + u[s]) / 2 : u[0];
  } else if constexpr (Rule == Operation::prolong_cubic) {
    return odd ? ((9 * (u[0] + u[s])) - (u[-s] + u[2 * s])) / 16 : u[0];
  } else {
    T change{};
    if constexpr (Rule == Operation::prolong_linear) change = (u[s] - u[-s]) / 8;
    if constexpr (Rule == Operation::prolong_limited) change = minmod(u[0] - u[-s], u[s] - u[0]) / 4;
    if constexpr (Rule == Operation::prolong_quartic)
      change = ((22 * (u[s] - u[-s])) - (3 * (u[2 * s] - u[-2 * s]))) / 128;
    return odd ? u[0] + change : u[0] - change;
  }
}

}  // namespace amr::detail
