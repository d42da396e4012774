// How a field is interpolated, and what lies beyond its boundaries.
#pragma once

#include <concepts>
#include <cstdint>

#include <amr/centring.hpp>

namespace amr {

/// The built-in copies from a coarse level to a fine one. Integer fields always use `constant`.
enum class Transfer : std::uint8_t { high_order, linear, limited, constant };

namespace detail {

struct UserTransfer;
struct ProlongKey {};
struct RestrictKey {};

/// A boundary's condition on one component.
struct BoundaryCondition {
  bool dirichlet = false;
  double value = 0;        ///< or the gradient
  bool is_whole = true;    ///< whether `whole` holds the value
  std::int64_t whole = 0;  ///< exact where a double is not
  bool varies = false;     ///< whether a boundary kernel has stored its values

  friend constexpr bool operator==(const BoundaryCondition&, const BoundaryCondition&) = default;
};

}  // namespace detail

/// The name of an `[[amr::prolong]]` function converts to this.
using Prolong = const detail::UserTransfer& (*)(detail::ProlongKey);
/// The name of an `[[amr::restrict]]` function converts to this.
using Restrict = const detail::UserTransfer& (*)(detail::RestrictKey);

struct FieldOptions {
  Centring centring = cell;
  Transfer transfer = Transfer::high_order;
  Prolong prolong = nullptr;    ///< replaces `transfer`
  Restrict restrict = nullptr;  ///< replaces the mean of the children
};

/// What `dirichlet` and `neumann` return.
class Boundary {
 public:
  constexpr explicit Boundary(const detail::BoundaryCondition& boundary) : boundary_(boundary) {}

 private:
  template <class T, int D>
  friend class Field;

  detail::BoundaryCondition boundary_;
};

/// The field equals `value` on the boundary.
constexpr Boundary dirichlet(double value) {
  const bool is_whole =
      value >= -0x1p63 && value < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(value)) == value;
  return Boundary({true, value, is_whole, is_whole ? static_cast<std::int64_t>(value) : 0});
}

template <std::signed_integral I>
constexpr Boundary dirichlet(I value) {
  return Boundary({true, static_cast<double>(value), true, value});
}

/// The field's derivative along the axis (not along the outward normal) equals `gradient` on the boundary.
constexpr Boundary neumann(double gradient) { return Boundary({.dirichlet = false, .value = gradient}); }

}  // namespace amr
