#include "io/picture/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace amr::detail::picture {
namespace {

constexpr int shade_count = 128;
constexpr std::array<Colour, 4> blues{{{10, 14, 36}, {32, 78, 148}, {110, 176, 222}, {250, 252, 255}}};
constexpr std::array<Colour, 4> embers{{{24, 16, 64}, {150, 36, 96}, {240, 126, 40}, {254, 244, 170}}};
/// From the finest level down. The last serves all coarser levels too.
constexpr std::array<Colour, 4> outline_colours{{{226, 74, 60}, {214, 160, 50}, {52, 140, 96}, {70, 76, 94}}};

/// Below this width in pixels, a line around every block would hide the field, so only coarse-fine interfaces are
/// drawn.
constexpr int narrowest_outlined_block = 4;

/// Layers that are thin beside their width are drawn this much as high as wide.
constexpr double least_share_of_layers = 0.4;

std::array<Colour, shade_count> interpolate_shades(const std::array<Colour, 4>& colour_map) {
  std::array<Colour, shade_count> shades{};
  for (int shade = 0; shade < shade_count; ++shade) {
    const double along = shade * (colour_map.size() - 1.0) / (shade_count - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), colour_map.size() - 2);
    for (std::size_t channel = 0; channel < 3; ++channel)
      shades[shade][channel] = static_cast<std::uint8_t>(std::lround(
          std::lerp(colour_map[stop][channel], colour_map[stop + 1][channel], along - static_cast<double>(stop))));
  }
  return shades;
}

std::optional<Interval> finite_range(const Slice& slice, int component) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (std::size_t at = component; at < slice.values.size(); at += slice.components)
    if (const double value = slice.values[at]; std::isfinite(value))
      range = {std::min(range[0], value), std::max(range[1], value)};
  return range[0] <= range[1] ? std::optional(range) : std::nullopt;
}

/// The colour of the finest block whose edge runs through a pixel, if any does.
std::optional<Colour> outline_at(const Plot& plot, int x, int y) {
  const auto block_under = [&](int i, int j) {
    std::array<double, 2> shares{};
    shares[plot.across.index] = (std::max(i, 0) + 0.5) / plot.across.pixels();
    shares[plot.up.index] = (std::max(j, 0) + 0.5) / plot.up.pixels();
    return plot.slice.origin.block_at(shares);
  };
  const SlicedBlock own = block_under(x, y);
  const auto has_room = [&](const PlotAxis& axis) {
    return axis.pixels() / narrowest_outlined_block >= own.per_axis[axis.index];
  };
  const bool outlines_all = has_room(plot.across) && has_room(plot.up);
  int depth = own.levels_below_finest;
  // The border tells the level even of a single block.
  bool on_edge = x == 0 || y == 0 || x + 1 == plot.across.pixels() || y + 1 == plot.up.pixels();
  for (const SlicedBlock& other : {block_under(x - 1, y), block_under(x, y - 1), block_under(x - 1, y - 1)}) {
    on_edge |= outlines_all ? other.number != own.number : other.levels_below_finest != own.levels_below_finest;
    depth = std::min(depth, other.levels_below_finest);
  }
  if (!on_edge) return std::nullopt;
  return outline_colours[std::min<std::size_t>(depth, outline_colours.size() - 1)];
}

}  // namespace

PlotAxis::PlotAxis(const Slice& slice, int slice_axis, int longer_side)
    : index(slice_axis), extent{slice.axes[index].lower, slice.axes[index].upper} {
  const auto length = [&](int axis) {
    const double own = slice.axes[axis].upper - slice.axes[axis].lower;
    const double least = least_share_of_layers * (slice.axes[0].upper - slice.axes[0].lower);
    return axis == 1 && slice.origin.shows_layers ? std::max(own, least) : own;
  };
  const int count =
      std::max(1, static_cast<int>(std::lround(longer_side * (length(index) / std::max(length(0), length(1))))));
  const std::vector<double>& positions = slice.axes[index].positions;
  const std::size_t value_stride = slice.components * (index == 0 ? 1 : slice.axes[0].positions.size());
  for (int pixel = 0; pixel < count; ++pixel) {
    const double share = (pixel + 0.5) / count;
    const double position = std::lerp(extent[0], extent[1], share);
    auto nearest = std::ranges::lower_bound(positions.begin(), positions.end() - 1, position);
    if (nearest != positions.begin() && position - nearest[-1] <= *nearest - position) --nearest;
    value_offsets.push_back(value_stride * (nearest - positions.begin()));
  }
}

Plot::Plot(const Slice& drawn, const PictureOptions& chosen)
    : slice(drawn),
      options(chosen),
      across(slice, options.transposed ? 1 : 0, options.pixels),
      up(slice, options.transposed ? 0 : 1, options.pixels),
      range(options.range ? options.range : finite_range(slice, options.component)) {}

Colour colour_of(double value, const Interval& range, Palette palette) {
  static const std::array palettes{interpolate_shades(blues), interpolate_shades(embers)};
  const std::array<Colour, shade_count>& shades = palettes[palette == Palette::warm ? 1 : 0];
  // Halves cannot overflow.
  const double half_span = (range[1] / 2) - (range[0] / 2);
  if (half_span == 0) return value > range[0] ? shades.back() : shades.front();
  const double share = ((value / 2) - (range[0] / 2)) / half_span;
  return shades[std::lround(std::clamp(share, 0.0, 1.0) * (shade_count - 1))];
}

void draw_plot(Canvas& canvas, const Rectangle& area, const Plot& plot) {
  const Interval range = plot.range.value_or(Interval{});
  for (int y = 0; y < area.height; ++y)
    for (int x = 0; x < area.width; ++x) {
      const double value = plot.value_at(x, y, plot.options.component);
      const std::optional<Colour> outline = plot.options.outline_blocks ? outline_at(plot, x, y) : std::nullopt;
      canvas.at(area.x + x, area.y + y) =
          outline.value_or(std::isnan(value) ? plot.options.nan_colour : colour_of(value, range, plot.options.palette));
    }
}

}  // namespace amr::detail::picture
