#pragma once

#include <array>
#include <compare>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <amr/detail/kernel_info.hpp>
#include <amr/field_options.hpp>

#include "mesh/selection.hpp"

namespace amr::detail {

/// Cells, each with its level, whose children take their value unchanged. The values around them are too unlike
/// theirs to interpolate from, as they are across a solid.
using SharpCells = std::set<std::pair<int, Index>>;

/// What differs in a face field of another axis, with which a field keeps its divergence.
struct TiedScheme {
  Transfer transfer;
  unsigned varying_boundaries;

  friend auto operator<=>(const TiedScheme&, const TiedScheme&) = default;
};

/// All that a plan depends on, of a field. Its boundaries' values are looked up when the plan runs, so they may change
/// freely.
struct Scheme {
  Axes nodal = 0;
  Transfer transfer = Transfer::high_order;
  bool takes_lower_child = false;
  const UserTransfer* prolong = nullptr;
  const UserTransfer* restrict = nullptr;
  unsigned varying_boundaries = 0;  ///< a bit for each that holds values of a boundary kernel
  int boundary = -1;                ///< if these are such values, their boundary. They are mirrored at its own ends.
  const BlockSet* region = nullptr;
  std::shared_ptr<const SharpCells> sharp{};  ///< only of a cell field
  bool on_gpu = false;
  /// The axes that follow its own, in a ring. The second is unused in 2D.
  std::optional<std::array<TiedScheme, 2>> tied{};

  [[nodiscard]] bool lies_on_boundary() const { return boundary >= 0; }
  /// A user's transfer computes all components of a point together.
  [[nodiscard]] bool couples_components() const { return prolong != nullptr || restrict != nullptr; }

  friend auto operator<=>(const Scheme&, const Scheme&) = default;
};

}  // namespace amr::detail
