#pragma once

#include "io/picture/plot.hpp"

namespace amr::detail::picture {

/// Draws the marks that lie in the plot. Each label takes the first place around its mark that is within the plot and
/// covers no mark or earlier label, and is left out if there is none. `em` is the figure's font size.
void draw_marks(Canvas& canvas, const Rectangle& area, const Plot& plot, int em);

}  // namespace amr::detail::picture
