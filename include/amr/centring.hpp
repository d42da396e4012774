#pragma once

#include <cstdint>

#include <amr/detail/anywhere.hpp>

namespace amr {

/// Where a field's values lie. Along each axis, value `i` is either the average over cell `i` or a nodal value on that
/// cell's lower side. The numbers behind it are private.
enum class Centring : std::int32_t {};

/// Averaged along every axis.
inline constexpr Centring cell{0};
/// Nodal along every axis.
inline constexpr Centring node{1};
/// Nodal along `axis` only.
AMR_DETAIL_ANYWHERE constexpr Centring face(int axis) { return Centring{(4 * axis) + 2}; }
/// Averaged along `axis` only.
AMR_DETAIL_ANYWHERE constexpr Centring edge(int axis) { return Centring{(4 * axis) + 3}; }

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
