#include <array>
#include <cmath>

#include "fail.hpp"
#include "io/picture/figure.hpp"
#include "io/slices.hpp"

namespace amr {

void write_png(const std::filesystem::path& file, const Slice& slice, const PictureOptions& options) {
  constexpr int most_pixels = 16384;
  const auto refuse = [&](const auto&... cause) { detail::fail("cannot draw '", file.string(), "': ", cause...); };
  if (slice.axes.size() != 2 || !slice.origin.block_at || slice.values.empty())
    refuse("a picture needs a plane, but the slice of '", slice.name, "' is a line");
  if (options.pixels < 1 || options.pixels > most_pixels)
    refuse("pixels is ", options.pixels, ", but must be from 1 to ", most_pixels);
  const auto [along_x, along_y] = options.arrows.value_or(std::array{0, 0});
  for (const int component : {options.component, along_x, along_y})
    if (component < 0 || component >= slice.components)
      refuse("component ", component, " is out of range: '", slice.name, "' has components 0 to ",
             slice.components - 1);
  const auto runs_upwards = [](double lower, double upper) { return lower < upper && std::isfinite(upper - lower); };
  if (const auto range = options.range; range && !runs_upwards((*range)[0], (*range)[1]))
    refuse("its range must run upwards and be finite, but is from ", (*range)[0], " to ", (*range)[1]);
  for (const Slice::Axis& axis : slice.axes)
    if (!runs_upwards(axis.lower, axis.upper))
      refuse("an axis must run upwards and be finite, but one is from ", axis.lower, " to ", axis.upper);
  if (options.time && !std::isfinite(*options.time)) refuse("its time is ", *options.time);
  detail::write_slice(file, slice, {options.overwrite},
                      [&] { return detail::picture::draw_figure({slice, options}).as_png(); });
}

}  // namespace amr
