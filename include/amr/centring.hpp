#pragma once

#include <cstdint>

#include <amr/detail/anywhere.hpp>

namespace amr {

/// Where a field's values lie. Along each axis, a field is either cell-centred, so that value `i` is the average over
/// cell `i`, or nodal, so that value `i` lies on the lower side of cell `i`. The underlying numbers are private.
enum class Centring : std::int32_t {};

/// Cell-centred along every axis.
inline constexpr Centring cell{0};
/// Nodal along every axis.
inline constexpr Centring node{1};
/// Nodal along `axis` and cell-centred along the others: the values lie on the faces that are normal to `axis`.
AMR_DETAIL_ANYWHERE constexpr Centring face(int axis) { return Centring{(4 * axis) + 2}; }
/// Cell-centred along `axis` and nodal along the others: the values lie on the edges that are parallel to `axis`.
AMR_DETAIL_ANYWHERE constexpr Centring edge(int axis) { return Centring{(4 * axis) + 3}; }

/// The two ends of an axis.
enum class Side : std::uint8_t { lower, upper };

namespace detail {

/// The argument of `face` or `edge`, and 0 for the others.
AMR_DETAIL_ANYWHERE constexpr int named_axis(Centring centring) { return static_cast<int>(centring) >> 2; }

AMR_DETAIL_ANYWHERE constexpr bool is_nodal_along(Centring centring, int axis) {
  const bool mostly_nodal = (static_cast<int>(centring) & 1) != 0;
  const bool names_an_axis = (static_cast<int>(centring) & 2) != 0;
  return mostly_nodal != (names_an_axis && named_axis(centring) == axis);
}

}  // namespace detail
}  // namespace amr
