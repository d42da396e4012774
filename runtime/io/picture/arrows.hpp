// A vector field as arrows on a regular grid.
#pragma once

#include <optional>

#include "io/picture/plot.hpp"

namespace amr::detail::picture {

/// An arrow of a round magnitude, at the scale of those in the plot.
struct ReferenceArrow {
  double magnitude;
  Mask mask;  ///< it points to the right, and is centred on its origin
};

constexpr Colour arrow_colour{255, 128, 0};

/// The longest spans the grid's spacing. There is no reference if no vector is finite and other than zero.
/// Requires `plot.options.arrows`.
std::optional<ReferenceArrow> draw_arrows(Canvas& canvas, const Rectangle& area, const Plot& plot);

}  // namespace amr::detail::picture
