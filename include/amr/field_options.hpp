// A field's centring, its prolongation and restriction, and its constant boundary conditions.
#pragma once

#include <concepts>
#include <cstdint>

#include <amr/centring.hpp>

namespace amr {

/// The built-in prolongations, which interpolate from a coarse level to the next finer one. `limited` creates no new
/// extrema. Integer fields always use `constant`.
enum class Transfer : std::uint8_t { high_order, linear, limited, constant };

namespace detail {

struct Internals;
struct UserTransfer;
struct ProlongKey {};
struct RestrictKey {};

/// The boundary condition of one component on one side of the domain.
struct BoundaryCondition {
  bool dirichlet = false;
  double value = 0;        ///< the Dirichlet value, or the Neumann gradient
  bool is_whole = true;    ///< whether `whole` holds the value
  std::int64_t whole = 0;  ///< the value as an integer, which a double may not hold exactly
  bool varies = false;     ///< whether a boundary function has stored a value for each point

  friend constexpr bool operator==(const BoundaryCondition&, const BoundaryCondition&) = default;
};

}  // namespace detail

/// The name of an `[[amr::prolong]]` function converts to this type.
using Prolong = const detail::UserTransfer& (*)(detail::ProlongKey);
/// The name of an `[[amr::restrict]]` function converts to this type.
using Restrict = const detail::UserTransfer& (*)(detail::RestrictKey);

struct FieldOptions {
  Centring centring = cell;
  Transfer transfer = Transfer::high_order;
  Prolong prolong = nullptr;    ///< your own prolongation, in place of `transfer`
  Restrict restrict = nullptr;  ///< your own restriction, in place of the mean of the children
};

/// A constant boundary condition for `Field::set_boundary`, as `dirichlet` and `neumann` return it.
class Boundary {
 public:
  constexpr explicit Boundary(const detail::BoundaryCondition& boundary) : boundary_(boundary) {}

 private:
  friend struct detail::Internals;

  detail::BoundaryCondition boundary_;
};

/// The condition that the field equals `value` on the boundary.
constexpr Boundary dirichlet(double value) {
  const bool is_whole =
      value >= -0x1p63 && value < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(value)) == value;
  return Boundary({true, value, is_whole, is_whole ? static_cast<std::int64_t>(value) : 0});
}

template <std::signed_integral I>
constexpr Boundary dirichlet(I value) {
  return Boundary({true, static_cast<double>(value), true, value});
}

/// The condition that the field's derivative equals `gradient` on the boundary. On both sides, this is the derivative
/// along the axis, and not along the outward normal.
constexpr Boundary neumann(double gradient) { return Boundary({.dirichlet = false, .value = gradient}); }

}  // namespace amr
