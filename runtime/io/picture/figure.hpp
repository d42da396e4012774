// Lays out a picture around its plot:
//
//           title
//           time, position of the plane    → reference arrow
//          ┌─────────────────────────────┐ ┌┐
//     y  1 ┤            plot             │ │├ 1  value
//        0 ┤                             │ │├ 0
//          └┬─────────────┬─────────────┬┘ └┘
//           0             1             2
//                         x
#pragma once

#include "io/picture/plot.hpp"

namespace amr::detail::picture {

/// The image's size and the plot's place in it depend on neither the values nor the time, so that the frames of a movie
/// match. Its sides are even, as video encoders require.
Canvas draw_figure(const Plot& plot);

}  // namespace amr::detail::picture
