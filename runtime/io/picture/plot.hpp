// The plotted area: a slice's values as colours, and the outlines of its blocks.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <amr/files/slice.hpp>

#include "io/picture/canvas.hpp"
#include "io/picture/ticks.hpp"

namespace amr::detail::picture {

/// One of the slice's axes as it is drawn, and what lies under each pixel along it.
struct PlotAxis {
  PlotAxis(const Slice& slice, int slice_axis, int longer_side);

  [[nodiscard]] int pixels() const { return static_cast<int>(value_offsets.size()); }

  int index;  ///< among the slice's axes
  Interval extent;
  // The offsets of a pixel's column and of its row add up to an index.
  std::vector<std::size_t> value_offsets{};  ///< into the slice's values, of the nearest point
};

/// It refers to its arguments, which `write_png` has checked.
struct Plot {
  Plot(const Slice& drawn, const PictureOptions& chosen);

  [[nodiscard]] double value_at(int x, int y, int component) const {
    return slice.values[across.value_offsets[x] + up.value_offsets[y] + component];
  }

  const Slice& slice;
  const PictureOptions& options;
  PlotAxis across;
  PlotAxis up;
  std::optional<Interval> range;  ///< of the colours; absent if none was given and no value is finite
};

/// Values outside the range take the colour of its nearer end. Requires that `value` is not NaN.
Colour colour_of(double value, const Interval& range, Palette palette);

/// `area` has the plot's size.
void draw_plot(Canvas& canvas, const Rectangle& area, const Plot& plot);

}  // namespace amr::detail::picture
