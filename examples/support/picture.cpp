#include "support/picture.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace support {
namespace {

using Colour = std::array<std::uint8_t, 3>;

// The palette holds the shades of the ramp, and then the outlines.
constexpr int shade_count = 128;
constexpr std::array<Colour, 4> ramp{{{10, 14, 36}, {32, 78, 148}, {110, 176, 222}, {250, 252, 255}}};
constexpr std::array<Colour, 4> outlines{{{226, 74, 60}, {214, 160, 50}, {52, 140, 96}, {70, 76, 94}}};

/// Below this width in pixels, a line around every block would hide the field, so only level jumps are drawn.
constexpr int narrowest_outlined_block = 4;

std::vector<Colour> palette() {
  std::vector<Colour> colours(shade_count);
  for (int shade = 0; shade < shade_count; ++shade) {
    const double along = shade * (ramp.size() - 1.0) / (shade_count - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), ramp.size() - 2);
    for (std::size_t channel = 0; channel < 3; ++channel)
      colours[shade][channel] = static_cast<std::uint8_t>(
          std::lround(std::lerp(ramp[stop][channel], ramp[stop + 1][channel], along - static_cast<double>(stop))));
  }
  colours.insert(colours.end(), outlines.begin(), outlines.end());
  return colours;
}

/// Where the centre of the pixel (x, y) lies in a square array with `count` entries along each axis.
std::size_t index_under(int x, int y, int pixels, int count) {
  const auto along = [&](int pixel) { return static_cast<std::size_t>((pixel + 0.5) * count / pixels); };
  return (along(y) * count) + along(x);
}

int shade_of(double value, Range scale) {
  if (scale.most <= scale.least) return 0;
  const double share = std::clamp((value - scale.least) / (scale.most - scale.least), 0.0, 1.0);
  return static_cast<int>(std::lround(share * (shade_count - 1)));
}

/// The depth of the finest block whose edge runs through a pixel, if any does.
std::optional<int> outline_at(const Slice& slice, int x, int y, int pixels) {
  const std::size_t own = index_under(x, y, pixels, slice.blocks);
  const int left = std::max(x - 1, 0);
  const int below = std::max(y - 1, 0);
  bool on_edge = false;
  int depth = slice.depth[own];
  for (const std::size_t other :
       {index_under(left, y, pixels, slice.blocks), index_under(x, below, pixels, slice.blocks),
        index_under(left, below, pixels, slice.blocks)}) {
    on_edge |=
        pixels >= narrowest_outlined_block * slice.blocks ? other != own : slice.depth[other] != slice.depth[own];
    depth = std::min(depth, slice.depth[other]);
  }
  // The border tells the level even of a single block.
  on_edge |= x == 0 || y == 0 || x == pixels - 1 || y == pixels - 1;
  return on_edge ? std::optional(std::min<int>(depth, outlines.size() - 1)) : std::nullopt;
}

}  // namespace

void write_picture(const std::filesystem::path& file, const Slice& slice, std::optional<Range> scale, int pixels) {
  const Range range = scale.value_or(Range{0, std::ranges::max(slice.values)});
  std::vector<std::uint8_t> indices;
  for (int y = pixels - 1; y >= 0; --y)
    for (int x = 0; x < pixels; ++x) {
      const std::optional<int> outline = outline_at(slice, x, y, pixels);
      indices.push_back(outline ? shade_count + *outline
                                : shade_of(slice.values[index_under(x, y, pixels, slice.cells)], range));
    }

  const std::vector<Colour> colours = palette();
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = image.height = pixels;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = colours.size();
  if (png_image_write_to_file(&image, file.c_str(), 0, indices.data(), 0, colours.data()) == 0)
    throw std::runtime_error(fmt::format("cannot write '{}': {}", file.string(), std::data(image.message)));
}

}  // namespace support
